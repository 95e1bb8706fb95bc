//! Hooks for Codex.

use taskflow_schema::{Harness, Hook, Value};

use super::Scope;
use super::adapter::StartsIn;
use super::dialect::{Dialect, Translated};
use crate::output::Output;
use crate::shared::Shape;

const HOOKS: Dialect = Dialect {
    harness: Harness::Codex,
    file: ".codex/hooks.json",
    events: &[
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
    ],
    tools: &[("Bash", "Bash"), ("Write", "Write"), ("Edit", "Edit"), ("MultiEdit", "Edit")],
    server_tool: |server, tool| match (server, tool) {
        (".*", ".*") => Some("mcp__.*".to_owned()),
        _ => Some(format!("mcp__{server}__{tool}").replace('-', "_")),
    },
    never_occurs: &[],
    starts_in: StartsIn::AnyFolder,
    has_short_timeout: false,
};

pub(super) fn register(hook: &Hook, scope: Scope, out: &mut Output<'_>) -> bool {
    let Some(Translated { event, matcher, command, timeout, .. }) =
        HOOKS.translate(hook, scope, out)
    else {
        return false;
    };
    let handler = Value::object([
        ("type", "command".into()),
        ("command", command.into()),
        ("timeout", timeout.into()),
    ]);
    out.hook(HOOKS.file, Shape::GroupedHook, event, matcher.as_deref(), handler);
    true
}
