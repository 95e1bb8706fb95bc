//! Decides on events from Claude Code's hooks. The answer is never `allow`: it is `ask`, or
//! nothing.

use std::time::SystemTime;

use serde::{Deserialize, Serialize, Serializer};
use taskflow_schema::{Code, Diagnostic, Value};
use taskflow_tasks::{Access, Command, TaskError, Tasks};

use crate::reserved::reserved_command;

/// An event that may concern the gates. Reading one needs no project.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct HookEvent {
    folder: Option<String>,
    trigger: Trigger,
}

#[derive(Debug, Clone, PartialEq, Eq)]
enum Trigger {
    /// The model is about to run a command that is for people.
    Reserved(&'static str),
    /// The model is about to invoke a command.
    Invoking(Call),
    /// A person has started a command. The text says how, and becomes the note of the `gate-opened`
    /// event.
    Started(Call, &'static str),
}

#[derive(Debug, Clone, PartialEq, Eq)]
struct Call {
    command: String,
    task: String,
}

/// The decision that a person must be asked. It serialises as Claude Code's hook output.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ask {
    /// What the person is shown.
    pub reason: String,
}

impl HookEvent {
    /// Reads a hook's input. Gives `None` for an event that does not concern the gates.
    pub fn parse(json: &str) -> Result<Option<Self>, Diagnostic> {
        #[derive(Deserialize)]
        struct Input {
            hook_event_name: String,
            cwd: Option<String>,
            tool_name: Option<String>,
            #[serde(default)]
            tool_input: serde_json::Value,
            command_name: Option<String>,
            command_args: Option<String>,
        }

        let input: Input = serde_json::from_str(json).map_err(|error| {
            Diagnostic::error(
                Code::Syntax,
                format!(
                    "the input is not a hook event (line {}, column {})",
                    error.line(),
                    error.column()
                ),
            )
            .help("`taskflow gate` is run by the hooks that `enforceGates` installs.")
        })?;
        let field = |key: &str| input.tool_input.get(key).and_then(serde_json::Value::as_str);
        let skill = || Call::new(field("skill"), field("args"));
        let trigger = match (input.hook_event_name.as_str(), input.tool_name.as_deref()) {
            ("PreToolUse", Some("Bash" | "PowerShell")) => {
                field("command").and_then(reserved_command).map(Trigger::Reserved)
            }
            ("PreToolUse", Some("Skill")) => Some(Trigger::Invoking(skill())),
            ("PostToolUse", Some("Skill")) => {
                Some(Trigger::Started(skill(), "accepted in Claude Code"))
            }
            ("UserPromptExpansion", _) => Some(Trigger::Started(
                Call::new(input.command_name.as_deref(), input.command_args.as_deref()),
                "typed in Claude Code",
            )),
            _ => None,
        };
        Ok(trigger.map(|trigger| Self { folder: input.cwd, trigger }))
    }

    /// The folder that the agent is working in.
    pub fn folder(&self) -> Option<&str> {
        self.folder.as_deref()
    }

    /// The decision for a command that is reserved for people. It needs no project, so it holds
    /// even when the project cannot be read.
    pub fn ask_regardless(&self) -> Option<Ask> {
        let Trigger::Reserved(command) = self.trigger else { return None };
        Some(Ask {
            reason: format!(
                "`taskflow {command}` stands for a person's decision. Allow it only if that \
                 decision is yours."
            ),
        })
    }
}

impl Call {
    fn new(command: Option<&str>, arguments: Option<&str>) -> Self {
        let first =
            arguments.and_then(|arguments| arguments.split_whitespace().next()).unwrap_or_default();
        Self {
            command: command.unwrap_or_default().trim().trim_start_matches('/').to_owned(),
            task: first.trim_matches(|c: char| c.is_ascii_punctuation() && c != '-').to_owned(),
        }
    }
}

impl HookEvent {
    /// Decides on the event, and opens the gate of a command that a person has started.
    pub fn decide(&self, tasks: Tasks<'_>, now: SystemTime) -> Result<Option<Ask>, TaskError> {
        let (Call { command, task: id }, started) = match &self.trigger {
            Trigger::Reserved(_) => return Ok(self.ask_regardless()),
            Trigger::Invoking(call) => (call, None),
            Trigger::Started(call, how) => (call, Some(how)),
        };
        let Some(agent) = tasks.agent_started_by(command)? else { return Ok(None) };
        let cause = match (tasks.access(&agent, id), started) {
            (Access::Gated, Some(how)) => {
                let approve = Command::Approve { id, agent: Some(agent.as_str()), how };
                return match tasks.apply(&approve, now) {
                    Err(error) if !error.is_refusal() => Err(error),
                    _ => Ok(None),
                };
            }
            (Access::HandedOver, _) | (_, Some(_)) => return Ok(None),
            (Access::NoTask, _) => "with no task that has been handed to it".to_owned(),
            (Access::Gated, _) => format!("on task `{id}`, and that handover is gated"),
            (Access::NotHandedOver, _) => {
                format!("on task `{id}`, which has not been handed to it")
            }
        };
        let reason =
            format!("The model wants to start `{agent}` {cause}. It needs a person's go-ahead.");
        Ok(Some(Ask { reason }))
    }
}

impl Serialize for Ask {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let decision = Value::object([
            ("hookEventName", "PreToolUse".into()),
            ("permissionDecision", "ask".into()),
            ("permissionDecisionReason", self.reason.as_str().into()),
        ]);
        Value::object([("hookSpecificOutput", decision)]).serialize(serializer)
    }
}
