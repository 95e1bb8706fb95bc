//! Hooks for Cursor, which runs most of Claude Code's as well as its own.

use taskflow_schema::{Harness, Hook, Value};

use super::translated::{Translated, command_of};
use crate::harness::dialect::tools::Tools;
use crate::harness::dialect::{self, Names};
use crate::output::Output;
use crate::shared::Shape;

const EVENTS: Names = &[
    ("SessionStart", "sessionStart"),
    ("SessionEnd", "sessionEnd"),
    ("UserPromptSubmit", "beforeSubmitPrompt"),
    ("PreToolUse", "preToolUse"),
    ("PostToolUse", "postToolUse"),
    ("PostToolUseFailure", "postToolUseFailure"),
    ("SubagentStart", "subagentStart"),
    ("SubagentStop", "subagentStop"),
    ("PreCompact", "preCompact"),
    ("Stop", "stop"),
];

/// Cursor has these events, but does not take them from Claude Code's settings.
const NOT_IMPORTED: [&str; 2] = ["PostToolUseFailure", "SubagentStart"];

const TOOLS: Tools = Tools {
    built_in: &[
        ("Bash", "Shell"),
        ("Read", "Read"),
        ("Write", "Write"),
        ("Edit", "Write"),
        ("MultiEdit", "Write"),
        ("NotebookEdit", "Write"),
        ("Grep", "Grep"),
        ("Agent", "Task"),
        ("Task", "Task"),
    ],
    of_server: |_, tool| Some(format!("MCP:{}", tool?)),
};

pub(super) fn register(hook: &Hook, out: &mut Output<'_>) {
    // An event in Cursor's own spelling marks a hook that was written for Cursor.
    let is_native = hook.event.starts_with(char::is_lowercase) && !out.reaches(Harness::Claude);
    let (event, matcher, handler) = if is_native {
        let members = [
            ("command", command_of(hook).into()),
            ("matcher", hook.matcher.clone().into()),
            ("timeout", hook.timeout.into()),
        ];
        (hook.event.as_str(), hook.matcher.clone(), dialect::object(members, &hook.extra).into())
    } else {
        let Some(translated) = Translated::new(hook, EVENTS, &TOOLS, out) else {
            return;
        };
        if out.reaches(Harness::Claude) && !NOT_IMPORTED.contains(&hook.event.as_str()) {
            return;
        }
        let members = [
            ("command", translated.command.into()),
            ("matcher", translated.matcher.clone().into()),
            ("timeout", hook.timeout.into()),
        ];
        (translated.event, translated.matcher, Value::object(members))
    };
    out.hook(".cursor/hooks.json", Shape::FlatHook, event, matcher.as_deref(), handler);
}
