- id: taskflow-check
  name: taskflow check
  description: Validate the agent definitions, and fail if the installed files have drifted from them.
  entry: taskflow check
  language: system
  pass_filenames: false
  # An include can name any file, so no list of paths would be complete.
  always_run: true
