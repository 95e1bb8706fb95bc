//! Starting `git`, and what can go wrong with it.

use std::ffi::OsStr;
use std::io::{self, Write};
use std::process::{Command, Output, Stdio};

use camino::Utf8Path;
use taskflow_schema::{ProjectPath, secrets};

/// Git sets these variables for its hooks. They are unset, or they would point taskflow's commands
/// at another repository.
const REPOSITORY_VARIABLES: [&str; 5] =
    ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR"];

/// Why git gave no answer.
#[derive(Debug, thiserror::Error)]
pub enum GitError {
    /// Git is not installed, or a file of its own could not be used.
    #[error("could not run `git`: {0}")]
    Io(#[from] io::Error),
    /// Git failed. This is its error output on one line, with secrets masked.
    #[error("{0}")]
    Failed(String),
    /// The remote gave no answer in time.
    #[error("it took too long to answer")]
    TimedOut,
    /// Git is too old for branches and landing. This is its version.
    #[error("this needs git 2.39 or later, and `git` is {0}")]
    TooOld(String),
    /// The repository has no such branch, tag or commit.
    #[error("there is no revision `{}`", .0.escape_debug())]
    UnknownRevision(String),
    /// A link in a commit leads to no file of that commit.
    #[error("`{0}` is a link that leads to no file of the repository")]
    BadLink(ProjectPath),
    /// A file in a commit has a name that some systems refuse.
    #[error("`{}` has a name that is not portable", .0.escape_debug())]
    BadName(String),
}

impl GitError {
    /// Whether a ref could not be updated because another process had locked it.
    pub fn is_about_a_lock(&self) -> bool {
        matches!(self, Self::Failed(text) if text.contains("cannot lock ref"))
    }
}

/// One run of `git`.
pub(crate) struct Git(pub(crate) Command);

impl Git {
    /// Prepares a run in `folder`. In `args`, a user's text must come after `--` or
    /// `--end-of-options`.
    ///
    /// No hook runs, since one may run taskflow, which may wait for a lock that the caller holds.
    pub(crate) fn new(folder: &Utf8Path, args: &[&str]) -> Self {
        Self::with_hooks(folder, &[&["-c", "core.hooksPath=/dev/null"], args].concat())
    }

    /// Like [`new`](Self::new), for a checkout or a push, at which users expect their hooks to run.
    pub(crate) fn with_hooks(folder: &Utf8Path, args: &[&str]) -> Self {
        let mut command = Command::new("git");
        // A URL must not name a program to run.
        command.args(["-c", "protocol.ext.allow=never"]).args(args).current_dir(folder);
        REPOSITORY_VARIABLES.iter().for_each(|name| _ = command.env_remove(name));
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        Self(command)
    }

    pub(crate) fn stdin(mut self, stdin: impl Into<Stdio>) -> Self {
        self.0.stdin(stdin);
        self
    }

    pub(crate) fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.0.env(name, value);
        self
    }

    /// Uses the index at `path` in the place of the worktree's own.
    pub(crate) fn index(mut self, path: &std::path::Path) -> Self {
        self.0.env("GIT_INDEX_FILE", path);
        self
    }

    /// Keeps a partial clone from fetching the objects that it lacks.
    pub(crate) fn offline(mut self) -> Self {
        self.0.env("GIT_NO_LAZY_FETCH", "1");
        self
    }

    /// What git prints.
    pub(crate) fn output(mut self) -> Result<Vec<u8>, GitError> {
        stdout_of(self.0.output()?)
    }

    /// What git prints, as text.
    pub(crate) fn text(self) -> Result<String, GitError> {
        Ok(String::from_utf8_lossy(&self.output()?).into_owned())
    }

    /// The first line that git prints.
    pub(crate) fn line(self) -> Result<String, GitError> {
        Ok(self.text()?.lines().next().unwrap_or_default().to_owned())
    }

    /// What git prints, as text, for a command that exits 1 to say no.
    pub(crate) fn answer(mut self) -> Result<Option<String>, GitError> {
        match self.0.output()? {
            output if output.status.code() == Some(1) => Ok(None),
            output => Ok(Some(String::from_utf8_lossy(&stdout_of(output)?).into_owned())),
        }
    }

    /// What git prints, as text, when it is given `input`.
    pub(crate) fn text_for(self, input: &str) -> Result<String, GitError> {
        Ok(String::from_utf8_lossy(&self.output_for(input.as_bytes())?).into_owned())
    }

    /// What git prints when it is given `input`.
    pub(crate) fn output_for(mut self, input: &[u8]) -> Result<Vec<u8>, GitError> {
        let mut child = self.0.stdin(Stdio::piped()).spawn()?;
        let mut stdin = child.stdin.take().expect("stdin is a pipe");
        // Git stops reading its input when its output pipe is full, so another thread writes the
        // input.
        let output = std::thread::scope(|scope| {
            scope.spawn(move || stdin.write_all(input));
            child.wait_with_output()
        });
        stdout_of(output?)
    }
}

pub(crate) fn stdout_of(output: Output) -> Result<Vec<u8>, GitError> {
    if output.status.success() {
        return Ok(output.stdout);
    }
    let stderr = String::from_utf8_lossy(&output.stderr);
    let mut message = String::new();
    for line in stderr.lines().map(str::trim).filter(|it| !it.starts_with("hint:")) {
        let line = line.trim_start_matches("fatal: ").trim_start_matches("error: ");
        if !message.is_empty() && !line.is_empty() {
            message += if message.ends_with([':', '.']) { " " } else { "; " };
        }
        message += line;
    }
    Err(GitError::Failed(secrets::mask_remote(message.trim_end_matches('.'))))
}
