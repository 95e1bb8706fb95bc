//! The JSON that hooks are given, and which harness has sent it.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;
use taskflow_schema::Harness;
use taskflow_sessions::Activity;

/// The tools whose path is a file's, in lower case. Any other tool's arguments stay out of the log.
const FILE_TOOLS: [&str; 10] = [
    "read",
    "write",
    "edit",
    "multiedit",
    "notebookedit",
    "read_file",
    "write_file",
    "replace",
    "view",
    "create",
];

/// The fields of all harnesses, which agree wherever they share a name.
#[derive(Deserialize)]
pub(crate) struct Input {
    pub(crate) hook_event_name: String,
    pub(crate) session_id: Option<String>,
    /// Copilot's spelling at some events.
    #[serde(rename = "sessionId")]
    pub(crate) copilots_session_id: Option<String>,
    pub(crate) conversation_id: Option<String>,
    pub(crate) agent_id: Option<String>,
    pub(crate) cwd: Option<String>,
    pub(crate) workspace_roots: Option<Vec<String>>,
    pub(crate) transcript_path: Option<String>,
    pub(crate) prompt: Option<String>,
    pub(crate) command_name: Option<String>,
    pub(crate) command_args: Option<String>,
    pub(crate) tool_name: Option<String>,
    pub(crate) tool_use_id: Option<String>,
    #[serde(default)]
    pub(crate) tool_input: Value,
    /// The line that Cursor is about to run.
    pub(crate) command: Option<String>,
    #[serde(default)]
    pub(crate) mcp_context: Value,
    source: Option<String>,
    reason: Option<String>,
    notification_type: Option<String>,
    parent_agent_id: Option<IgnoredAny>,
    cursor_version: Option<IgnoredAny>,
    prompt_id: Option<IgnoredAny>,
    turn_id: Option<IgnoredAny>,
    timestamp: Option<IgnoredAny>,
}

impl Input {
    /// No flag could say this, since Copilot and Cursor also run Claude Code's entries.
    pub(crate) fn harness(&self) -> Harness {
        let transcript = self.transcript_path.as_deref();
        let file = transcript.and_then(|path| path.rsplit(['/', '\\']).next());
        match self.hook_event_name.as_str() {
            name if name.contains('.') => Harness::OpenCode,
            "BeforeAgent" | "AfterAgent" | "BeforeTool" | "AfterTool" => Harness::Gemini,
            "beforeSubmitPrompt" | "beforeShellExecution" | "preToolUse" => Harness::Cursor,
            _ if self.cursor_version.is_some() => Harness::Cursor,
            _ if self.prompt_id.is_some() => Harness::Claude,
            _ if self.turn_id.is_some() => Harness::Codex,
            // Of the two that send a time, only Gemini CLI names a transcript at these events.
            "SessionStart" | "SessionEnd" | "Notification"
                if self.timestamp.is_some() && transcript.is_some() =>
            {
                Harness::Gemini
            }
            _ if self.timestamp.is_some() => Harness::Copilot,
            _ if file.is_some_and(|name| name.starts_with("rollout-")) => Harness::Codex,
            _ => Harness::Claude,
        }
    }

    /// What the event shows of its session, and whether the model starts with an empty context.
    pub(crate) fn activity(&self, harness: Harness) -> Option<(Activity, bool)> {
        let is_asking = matches!(
            self.notification_type.as_deref(),
            Some("permission_prompt" | "ToolPermission")
        );
        let activity = match self.hook_event_name.as_str() {
            "SessionStart" | "sessionStart" | "session.created" => {
                let activity = match self.source.as_deref() {
                    Some("compact") => Activity::Working,
                    Some("clear" | "resume") if harness == Harness::Claude => Activity::Replaced,
                    // Copilot sends this after the first prompt.
                    _ if harness == Harness::Copilot => Activity::Working,
                    _ => Activity::Started,
                };
                return Some((activity, true));
            }
            "session.compacted" => return Some((Activity::Working, true)),
            "UserPromptSubmit" | "BeforeAgent" | "beforeSubmitPrompt" | "chat.message"
            | "permission.replied" => Activity::Working,
            "PreToolUse"
            | "PostToolUse"
            | "PostToolUseFailure"
            | "BeforeTool"
            | "AfterTool"
            | "postToolUse"
            | "tool.execute.before" => self.tool()?,
            // Copilot sends this for every call, and a notification when it asks.
            "PermissionRequest" if harness != Harness::Copilot => Activity::Waiting,
            "Notification" | "notification" if is_asking => Activity::Waiting,
            "permission.asked" => Activity::Waiting,
            // In Copilot a subagent has a session of its own, which ends with its turn.
            "Stop" if self.parent_agent_id.is_some() => Activity::Ended,
            "Stop" | "AfterAgent" | "stop" | "session.idle" => Activity::Idle,
            // The next session ends this one, so that its claim is never without either.
            "SessionEnd"
                if harness == Harness::Claude
                    && matches!(self.reason.as_deref(), Some("clear" | "resume")) =>
            {
                Activity::Idle
            }
            "SessionEnd" | "sessionEnd" | "session.ended" => Activity::Ended,
            _ => return None,
        };
        Some((activity, false))
    }

    pub(crate) fn argument(&self, key: &str) -> Option<&str> {
        self.tool_input.get(key)?.as_str()
    }

    fn tool(&self) -> Option<Activity> {
        let name = self.tool_name.clone()?;
        let keys = ["file_path", "filePath", "notebook_path", "path"];
        let file = keys.iter().find_map(|key| self.argument(key));
        let file = file.filter(|_| FILE_TOOLS.iter().any(|it| name.eq_ignore_ascii_case(it)));
        Some(Activity::Tool { file: file.map(str::to_owned), name })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use Activity::{Ended, Idle, Replaced, Started, Waiting, Working};
    use Harness::{Claude, Codex, Copilot, Cursor, Gemini, OpenCode};

    #[test]
    fn each_harness_shows_what_its_session_does() {
        let tool = |name: &str, file: Option<&str>| {
            Some(Activity::Tool { name: name.into(), file: file.map(String::from) })
        };
        let (path, timed) = (json!({"path": "a.rs"}), json!({"timestamp": 1}));
        let asks = json!({"timestamp": 1, "notification_type": "permission_prompt"});
        for (name, mut input, harness, activity) in [
            ("SessionStart", json!({"transcript_path": "/c/s.jsonl"}), Claude, Some(Started)),
            ("SessionStart", json!({"source": "compact"}), Claude, Some(Working)),
            ("SessionStart", json!({"source": "clear"}), Claude, Some(Replaced)),
            ("SessionEnd", json!({"reason": "clear"}), Claude, Some(Idle)),
            ("SubagentStop", json!({}), Claude, None),
            ("SessionStart", json!({"transcript_path": "/c/rollout-1"}), Codex, Some(Started)),
            ("PermissionRequest", json!({"turn_id": "t"}), Codex, Some(Waiting)),
            ("SessionEnd", json!({"timestamp": 1, "transcript_path": ""}), Gemini, Some(Ended)),
            ("SessionEnd", timed.clone(), Copilot, Some(Ended)),
            ("PermissionRequest", timed.clone(), Copilot, None),
            ("Notification", asks, Copilot, Some(Waiting)),
            ("Stop", timed, Copilot, Some(Idle)),
            ("Stop", json!({"timestamp": 1, "parent_agent_id": "p"}), Copilot, Some(Ended)),
            ("stop", json!({"cursor_version": "2"}), Cursor, Some(Idle)),
            ("session.idle", json!({}), OpenCode, Some(Idle)),
            (
                "PreToolUse",
                json!({"tool_name": "Read", "tool_input": path}),
                Claude,
                tool("Read", Some("a.rs")),
            ),
            (
                "PreToolUse",
                json!({"tool_name": "mcp__a__get", "tool_input": path}),
                Claude,
                tool("mcp__a__get", None),
            ),
        ] {
            input["hook_event_name"] = name.into();
            let read: Input = serde_json::from_value(input.clone()).unwrap();
            let found = read.activity(read.harness()).map(|(activity, _)| activity);
            assert_eq!((read.harness(), found), (harness, activity), "{input}");
        }
    }
}
