//! Reads each harness's tool calls into Claude Code's words, in which rules are written.

use camino::Utf8Path;
use serde_json::Value;
use taskflow_policy::{Call, Flaw, Subject};
use taskflow_schema::Harness;

use crate::input::Input;

/// Each of Claude Code's tools, with the other harnesses' names for it.
const TOOLS: [(&str, &[&str]); 10] = [
    ("Bash", &["bash", "Shell", "run_shell_command", "powershell", "write_bash", "write_stdin"]),
    ("Read", &["read", "view", "read_file", "read_many_files", "view_image"]),
    ("Write", &["write", "create", "write_file"]),
    ("Edit", &["edit", "replace", "multiedit", "apply_patch", "patch", "Delete", "StrReplace"]),
    ("Grep", &["grep", "rg", "grep_search", "search_file_content"]),
    ("Glob", &["glob", "list", "list_directory"]),
    ("WebFetch", &["webfetch", "web_fetch"]),
    ("WebSearch", &["websearch", "web_search", "google_web_search"]),
    ("Agent", &["task", "Task", "invoke_agent", "spawn_agent"]),
    ("Skill", &["skill", "activate_skill"]),
];

const FILE_KEYS: &[&str] = &["file_path", "filePath", "notebook_path", "path", "absolute_path"];
const FOLDER_KEYS: &[&str] = &["path", "paths", "dir_path", "file_path", "target_directory"];
const PATCH_KEYS: &[&str] = &["command", "input", "patch", "patchText"];

/// A tool call that is about to run.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Attempt {
    /// What it comes to: a patch, for one, is a call for each file.
    pub(crate) calls: Vec<Call>,
    /// Where its shell starts, from the agent's folder.
    pub(crate) folder: Option<String>,
    pub(crate) asking: Asking,
}

/// Who can put a question about a call to a person.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Asking {
    Hook,
    /// A hook, at an event that is yet to come.
    LaterHook,
    /// Only a rule of the harness's own that matches the call.
    OwnRule,
    Nobody,
}

impl Input {
    /// The call that the event announces. If `is_cut`, its arguments could not be read.
    pub(crate) fn attempt(&self, harness: Harness, is_cut: bool) -> Option<Attempt> {
        let name = match self.hook_event_name.as_str() {
            "beforeShellExecution" => {
                let calls = vec![Call::new("Bash", Subject::Command(self.command.clone()?))];
                return Some(Attempt { calls, folder: None, asking: Asking::Hook });
            }
            "PreToolUse" | "preToolUse" | "BeforeTool" | "tool.execute.before" => {
                self.tool_name.as_deref()?
            }
            _ => return None,
        };
        let own = name.rsplit('.').next().unwrap_or(name).trim_start_matches("multi_agent_v1");
        let known = TOOLS.iter().find(|(tool, names)| *tool == own || names.contains(&own));
        let tool = known.map_or(name, |(tool, _)| tool);
        let mut calls = match known.is_none().then(|| self.of_server(name, harness)).flatten() {
            Some(call) => vec![call],
            None if is_cut => vec![Call::new(tool, Subject::Unknown(Flaw::Input))],
            None => self.calls(tool, harness),
        };
        calls.extend(calls.is_empty().then(|| Call::new(tool, Subject::None)));
        let asking = match harness {
            Harness::Claude | Harness::Copilot => Asking::Hook,
            Harness::Cursor if tool == "Bash" => Asking::LaterHook,
            Harness::Cursor => Asking::Nobody,
            // Gemini CLI lets a hook ask, and then ends a headless run in mid-turn.
            _ => Asking::OwnRule,
        };
        let folders = self.texts(&["workdir", "dir_path", "working_directory"]);
        let folder = folders.first().filter(|_| tool == "Bash").map(ToString::to_string);
        Some(Attempt { calls, folder, asking })
    }

    fn of_server(&self, name: &str, harness: Harness) -> Option<Call> {
        let context = |key| self.mcp_context.get(key).and_then(Value::as_str);
        Some(match harness {
            Harness::Gemini => {
                let name = format!("mcp__{}__{}", context("server_name")?, context("tool_name")?);
                Call::new(&name, Subject::None)
            }
            Harness::Cursor => Call::new(name.strip_prefix("MCP:")?, Subject::ToolOfSomeServer),
            Harness::Copilot if name.contains(['-', '/']) => Call::new(name, Subject::ToolOfServer),
            Harness::OpenCode if name.contains('_') => Call::new(name, Subject::ToolOfServer),
            _ => return None,
        })
    }

    fn calls(&self, tool: &str, harness: Harness) -> Vec<Call> {
        let each = |keys: &[&str], subject: fn(String) -> Subject| -> Vec<_> {
            self.texts(keys).into_iter().map(|text| Call::new(tool, subject(text.into()))).collect()
        };
        match tool {
            "Bash" => each(&["command", "cmd", "input", "chars"], Subject::Command),
            "Read" => [each(FILE_KEYS, Subject::Path), each(&["include"], Subject::Glob)].concat(),
            "Edit" if harness == Harness::Gemini && self.names_no_file() => {
                vec![Call::new(tool, Subject::Unknown(Flaw::PartOfPath))]
            }
            "Write" | "Edit" | "MultiEdit" | "NotebookEdit" => {
                let patches = self.texts(PATCH_KEYS).into_iter().chain(self.tool_input.as_str());
                each(FILE_KEYS, Subject::Path)
                    .into_iter()
                    .chain(patches.flat_map(Call::of_patch))
                    .collect()
            }
            // Claude Code leaves denied files out of what it finds.
            "Grep" | "Glob" if harness == Harness::Claude => each(FOLDER_KEYS, Subject::Path),
            "Grep" | "Glob" => [each(FOLDER_KEYS, Subject::Path), self.searched(tool)].concat(),
            "WebFetch" if harness == Harness::Gemini => {
                let words =
                    self.texts(&["prompt", "url"]).into_iter().flat_map(str::split_whitespace);
                let urls = words.filter(|word| word.to_lowercase().contains("http"));
                let bare = |url: &str| url.trim_matches(|c| "<>()\"',;".contains(c)).to_owned();
                urls.map(|url| Call::new(tool, Subject::Url(bare(url)))).collect()
            }
            "WebFetch" => each(&["url"], Subject::Url),
            "Agent" => each(&["subagent_type", "agent_type", "agent_name"], Subject::Name),
            "Skill" => each(&["skill", "name"], Subject::Name),
            _ => Vec::new(),
        }
    }

    /// The files that a search names by a glob.
    fn searched(&self, tool: &str) -> Vec<Call> {
        let keys =
            if tool == "Glob" { &["pattern"][..] } else { &["glob", "include", "include_pattern"] };
        let mut folders = self.texts(FOLDER_KEYS);
        folders.extend(folders.is_empty().then_some(""));
        let globs = self.texts(keys).into_iter().filter(|glob| !glob.starts_with('!'));
        let globs =
            globs.flat_map(|glob| folders.iter().map(move |it| Utf8Path::new(it).join(glob)));
        globs.map(|glob| Call::new(tool, Subject::Glob(glob.into()))).collect()
    }

    /// Whether Gemini CLI would look for the file to change in every folder.
    #[expect(clippy::disallowed_methods, reason = "a call may name any path")]
    fn names_no_file(&self) -> bool {
        let path = Utf8Path::new(self.argument("file_path").unwrap_or_default());
        let is_new = self.argument("old_string").is_some_and(str::is_empty);
        let from = Utf8Path::new(self.cwd.as_deref().unwrap_or("."));
        !is_new && path.is_relative() && !from.join(path).exists()
    }

    /// The strings among the arguments at `keys`, each of which may be a list.
    fn texts(&self, keys: &[&str]) -> Vec<&str> {
        let values = keys.iter().filter_map(|key| self.tool_input.get(key));
        let lists =
            values.flat_map(|it| it.as_array().map_or(std::slice::from_ref(it), Vec::as_slice));
        lists.filter_map(Value::as_str).collect()
    }
}
