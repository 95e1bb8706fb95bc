//! Hooks for GitHub Copilot, which runs Claude Code's as well as its own.

use taskflow_schema::{Harness, Hook, Value};

use super::translated::Translated;
use crate::harness::dialect::Names;
use crate::harness::dialect::tools::Tools;
use crate::output::Output;
use crate::shared::Shape;

/// Claude Code's spelling of an event asks Copilot for Claude Code's payload too.
const EVENTS: Names = &[
    ("SessionStart", "SessionStart"),
    ("SessionEnd", "SessionEnd"),
    ("UserPromptSubmit", "UserPromptSubmit"),
    ("PreToolUse", "PreToolUse"),
    ("PostToolUse", "PostToolUse"),
    ("PostToolUseFailure", "PostToolUseFailure"),
    ("PermissionRequest", "PermissionRequest"),
    ("Stop", "Stop"),
    ("SubagentStart", "subagentStart"),
    ("SubagentStop", "SubagentStop"),
    ("PreCompact", "PreCompact"),
    ("Notification", "notification"),
];

/// A matcher sees Claude Code's name of a tool at some events, and Copilot's at others.
const MATCHED_TOOLS: Tools = Tools {
    built_in: &[
        ("Bash", "Bash|bash"),
        ("Read", "Read|view"),
        ("Write", "Write|create"),
        ("Edit", "Edit|edit"),
        ("MultiEdit", "Edit|edit"),
        ("Grep", "Grep|grep"),
        ("Glob", "Glob|glob"),
        ("WebFetch", "WebFetch|web_fetch"),
        ("Agent", "Agent|task"),
        ("Task", "Agent|task"),
    ],
    of_server: |_, _| None,
};

pub(super) fn register(hook: &Hook, out: &mut Output<'_>) {
    let translated = Translated::new(hook, EVENTS, &MATCHED_TOOLS, out);
    // Copilot runs Claude Code's hooks, so a second copy would fire twice.
    let Some(translated) = translated.filter(|_| !out.reaches(Harness::Claude)) else { return };
    let handler = Value::object([
        ("type", "command".into()),
        ("matcher", translated.matcher.clone().into()),
        ("bash", translated.finding_the_project(hook).into()),
        ("timeoutSec", hook.timeout.into()),
    ]);
    let Translated { event, matcher, .. } = translated;
    out.hook(".github/hooks/taskflow.json", Shape::FlatHook, event, matcher.as_deref(), handler);
}
