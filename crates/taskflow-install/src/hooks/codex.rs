//! Hooks for Codex.

use taskflow_schema::{Hook, Value};

use super::translated::Translated;
use crate::harness::dialect::Names;
use crate::harness::dialect::tools::Tools;
use crate::output::Output;
use crate::shared::Shape;

const EVENTS: Names = &[
    ("SessionStart", "SessionStart"),
    ("SessionEnd", "SessionEnd"),
    ("UserPromptSubmit", "UserPromptSubmit"),
    ("PreToolUse", "PreToolUse"),
    ("PermissionRequest", "PermissionRequest"),
    ("PostToolUse", "PostToolUse"),
    ("PreCompact", "PreCompact"),
    ("PostCompact", "PostCompact"),
    ("SubagentStart", "SubagentStart"),
    ("SubagentStop", "SubagentStop"),
    ("Stop", "Stop"),
];

const TOOLS: Tools = Tools {
    built_in: &[("Bash", "Bash"), ("Write", "Write"), ("Edit", "Edit"), ("MultiEdit", "Edit")],
    of_server: |server, tool| Some(format!("mcp__{server}__{}", tool.unwrap_or("*"))),
};

pub(super) fn register(hook: &Hook, out: &mut Output<'_>) {
    let Some(translated) = Translated::new(hook, EVENTS, &TOOLS, out) else { return };
    let handler = Value::object([
        ("type", "command".into()),
        ("command", translated.finding_the_project(hook).into()),
        ("timeout", hook.timeout.into()),
    ]);
    let Translated { event, matcher, .. } = translated;
    out.hook(".codex/hooks.json", Shape::GroupedHook, event, matcher.as_deref(), handler);
}
