//! Reads the input of each harness's hooks into one kind of event.

use serde_json::Value;
use taskflow_schema::Harness;
use taskflow_sessions::Activity;

use crate::calls::Attempt;
use crate::input::Input;
use crate::plain::Shell;

/// Something that a harness tells its hooks. Reading one needs no project.
#[derive(Debug, Clone, PartialEq)]
pub struct HookEvent {
    pub(crate) harness: Harness,
    pub(crate) session: String,
    pub(crate) subagent: Option<String>,
    folder: Option<String>,
    pub(crate) moment: Moment,
    pub(crate) attempt: Option<Attempt>,
    pub(crate) activity: Option<Activity>,
    /// Whether the model starts with an empty context.
    pub(crate) is_fresh: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Moment {
    /// The model is about to get a prompt, which may be a command.
    Prompt { text: String, call: Option<Call> },
    /// The model has ended its turn, and a hook may yet force another.
    TurnEnd { transcript: String },
    /// The model is about to run a command line. `input` is all that it gave the tool.
    Shell { shell: Shell, input: Value },
    /// The model is about to invoke a command, in the tool call `id`.
    Invoking { call: Call, id: String },
    /// The model has invoked a command.
    Invoked { call: Call, id: String },
    /// The model is about to have a command sent later, which will then pass for typed.
    Scheduling(Call),
    /// Nothing that concerns the gates.
    Other,
}

/// A command such as `/task-review x`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Call {
    pub(crate) command: String,
    /// Its first argument, which may be empty.
    pub(crate) task: String,
}

impl HookEvent {
    /// The size of the largest input that is worth reading.
    pub const MAX_BYTES: u64 = 8 << 20;

    /// Reads a hook's input. Gives `None` for what is not one.
    pub fn parse(json: &[u8]) -> Option<Self> {
        // PowerShell puts a byte order mark before what it pipes.
        let json = json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(json);
        let whole: Option<Input> = serde_json::from_slice(json).ok();
        let is_cut = whole.is_none();
        let mut input = whole.or_else(|| before_arguments(json))?;
        let harness = input.harness();
        let attempt = input.attempt(harness, is_cut);
        let (activity, is_fresh) = input.activity(harness).unzip();
        let moment = input.moment(harness).unwrap_or(Moment::Other);
        let session = input.conversation_id.or(input.session_id).or(input.copilots_session_id);
        Some(Self {
            harness,
            session: session.unwrap_or_default(),
            subagent: input.agent_id,
            folder: input.cwd.or_else(|| input.workspace_roots?.into_iter().next()),
            moment,
            attempt,
            activity,
            is_fresh: is_fresh == Some(true),
        })
    }

    /// The folder that the agent is working in.
    pub fn folder(&self) -> Option<&str> {
        self.folder.as_deref().filter(|folder| !folder.is_empty())
    }
}

/// What comes before a call's arguments. Only those are the model's, and so can be huge or malformed.
fn before_arguments(json: &[u8]) -> Option<Input> {
    const KEY: &[u8] = br#""tool_input""#;
    let end = json.windows(KEY.len()).take(1 << 16).position(|window| window == KEY)?;
    serde_json::from_slice(&[&json[..end], KEY, b":null}"].concat()).ok()
}

impl Input {
    fn moment(&mut self, harness: Harness) -> Option<Moment> {
        let text = self.prompt.take().unwrap_or_default();
        let call = match (harness, self.hook_event_name.as_str()) {
            (Harness::Claude, "PreToolUse") => return self.before_claudes_tool(),
            (Harness::Claude, "PostToolUse") => {
                return self.skill().map(|(call, id)| Moment::Invoked { call, id });
            }
            (Harness::Copilot, "Stop") => {
                return Some(Moment::TurnEnd { transcript: self.transcript_path.take()? });
            }
            (Harness::Claude, "UserPromptExpansion")
            | (Harness::OpenCode, "command.execute.before") => {
                Call::new(self.command_name.as_deref(), self.command_args.as_deref())
            }
            (Harness::Codex, "UserPromptSubmit") => Call::typed(&text, '$'),
            (Harness::Cursor, "beforeSubmitPrompt") => Call::typed(&text, '/'),
            (Harness::Copilot, "UserPromptSubmit") => {
                Call::typed(&text, '/').or_else(|| Call::expanded_by_copilot(&text))
            }
            // Gemini CLI shows the command's text, which ends its line, a blank line, and what was
            // typed. It does not expand a forced continuation.
            (Harness::Gemini, "BeforeAgent") => {
                text.find("\n\n\n/").and_then(|at| Call::typed(&text[at..], '/'))
            }
            _ => return None,
        };
        Some(Moment::Prompt { text, call })
    }

    fn before_claudes_tool(&mut self) -> Option<Moment> {
        let shell = match self.tool_name.as_deref()? {
            "Bash" => Shell::Posix,
            "PowerShell" => Shell::PowerShell,
            "CronCreate" | "ScheduleWakeup" => {
                return Call::typed(self.argument("prompt")?, '/').map(Moment::Scheduling);
            }
            _ => return self.skill().map(|(call, id)| Moment::Invoking { call, id }),
        };
        Some(Moment::Shell { shell, input: self.tool_input.take() })
    }

    fn skill(&self) -> Option<(Call, String)> {
        let call = Call::new(self.argument("skill"), self.argument("args"))?;
        let is_skill = self.tool_name.as_deref() == Some("Skill");
        is_skill.then(|| (call, self.tool_use_id.clone().unwrap_or_default()))
    }
}

impl Call {
    fn new(command: Option<&str>, arguments: Option<&str>) -> Option<Self> {
        let first = arguments.and_then(|text| text.split_whitespace().next()).unwrap_or_default();
        Some(Self {
            command: command?.trim().trim_start_matches('/').to_owned(),
            task: first.trim_matches(|c: char| c.is_ascii_punctuation() && c != '-').to_owned(),
        })
    }

    /// The command with which `prompt` begins. One in mid-sentence is only talk.
    fn typed(prompt: &str, sign: char) -> Option<Self> {
        let line = prompt.trim_start().strip_prefix(sign)?;
        let (command, arguments) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        Self::new(Some(command), Some(arguments))
    }

    /// In a terminal, Copilot shows a typed command as the skill's text between these words.
    fn expanded_by_copilot(prompt: &str) -> Option<Self> {
        let (command, rest) =
            prompt.strip_prefix("The user explicitly invoked the \"")?.split_once('"')?;
        Self::new(Some(command), Some(rest.rsplit_once("\nARGUMENTS: ")?.1))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use Harness::{Claude, Codex, Copilot, Cursor, Gemini, OpenCode};

    fn read(name: &str, mut input: Value) -> HookEvent {
        input["hook_event_name"] = name.into();
        HookEvent::parse(input.to_string().as_bytes()).unwrap()
    }

    #[test]
    fn each_harness_shows_a_typed_command_in_its_own_way() {
        let named = json!({"command_name": "review", "command_args": " `x`, please"});
        let codex = |prompt| json!({"turn_id": "t", "prompt": prompt});
        let timed = |prompt| json!({"timestamp": "2026", "prompt": prompt});
        let cursor = json!({"cursor_version": "2", "prompt": "/review x"});
        let skill = "The user explicitly invoked the \"/review\" skill. Follow its instructions \
            now.\n\n<skill-context name=\"review\">\nReview.\n\n\nARGUMENTS: x\n</skill-context>";
        for (name, input, harness, is_typed) in [
            ("UserPromptExpansion", named.clone(), Claude, true),
            ("UserPromptSubmit", json!({"prompt_id": "p", "prompt": "/review x"}), Claude, false),
            ("UserPromptSubmit", codex("$review x"), Codex, true),
            ("UserPromptSubmit", codex("/review x"), Codex, false),
            ("UserPromptSubmit", codex("Do not run $review x"), Codex, false),
            ("BeforeAgent", timed("Review.\n\n\n/review x now\nplease"), Gemini, true),
            ("BeforeAgent", timed("/review x"), Gemini, false),
            ("BeforeAgent", timed("Go on with\n\n/review x"), Gemini, false),
            ("AfterAgent", timed("Review.\n\n\n/review x"), Gemini, false),
            ("UserPromptSubmit", timed(" /review\tx"), Copilot, true),
            ("UserPromptSubmit", timed(skill), Copilot, true),
            ("beforeSubmitPrompt", cursor.clone(), Cursor, true),
            ("afterAgentThought", cursor, Cursor, false),
            ("command.execute.before", named, OpenCode, true),
        ] {
            let event = read(name, input.clone());
            let call = match event.moment {
                Moment::Prompt { call, .. } => call,
                _ => None,
            };
            let expected = is_typed.then(|| Call { command: "review".into(), task: "x".into() });
            assert_eq!((event.harness, call), (harness, expected), "{name} {input}");
        }
    }

    #[test]
    fn only_claude_codes_tool_calls_are_judged() {
        for (key, is_judged) in [
            ("prompt_id", true),
            ("turn_id", false),
            ("timestamp", false),
            ("cursor_version", false),
        ] {
            let input = json!({key: "1", "tool_name": "Bash", "tool_input": {"command": "ls"}});
            assert_eq!(read("PreToolUse", input).moment != Moment::Other, is_judged, "{key}");
        }
    }

    #[test]
    fn what_is_no_event_is_not_read() {
        let nested = format!(r#"{{"hook_event_name": "x", "mcp_context": {}"#, "[".repeat(100_000));
        let inputs: [&[u8]; 6] =
            [b"", b"{}", b"[1]", b"\xff\xfe", br#"{"hook_event_name": 1}"#, nested.as_bytes()];
        for input in inputs {
            assert_eq!(HookEvent::parse(input), None);
        }
    }
}
