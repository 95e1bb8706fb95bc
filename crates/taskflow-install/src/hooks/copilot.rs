//! Hooks for GitHub Copilot. Its command line runs Claude Code's as well as its own, and its cloud
//! agent only its own.

use taskflow_schema::{Harness, Hook, Value};

use super::Scope;
use super::adapter::StartsIn;
use super::command::{handler_type, has_args};
use super::dialect::{Dialect, Translated, is_about_a_tool};
use crate::output::Output;
use crate::shared::Shape;

const HOOKS: Dialect = Dialect {
    harness: Harness::Copilot,
    file: ".github/hooks/taskflow.json",
    // Claude Code's spelling of an event asks Copilot for most of Claude Code's payload too.
    events: &[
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
    ],
    // A matcher sees Claude Code's name of a tool at some events, and Copilot's at others.
    tools: &[
        ("Bash", "Bash|bash"),
        ("Read", "Read|view"),
        ("Write", "Write|create|apply_patch"),
        ("Edit", "Edit|edit|apply_patch"),
        ("MultiEdit", "Edit|edit|apply_patch"),
        ("Grep", "Grep|grep"),
        ("Glob", "Glob|glob"),
        ("WebFetch", "WebFetch|web_fetch"),
        ("WebSearch", "WebSearch|web_search"),
        ("Agent", "Agent|task"),
        ("Task", "Agent|task"),
        ("Skill", "skill"),
    ],
    // Nothing but the server's name tells its tools from Copilot's own.
    server_tool: |server, tool| (server != ".*").then(|| format!("{server}[-/]{tool}")),
    never_occurs: &[
        ("SessionStart", "clear"),
        ("SessionStart", "compact"),
        ("SessionStart", "fork"),
        ("SessionEnd", "clear"),
        ("SessionEnd", "logout"),
        ("SessionEnd", "resume"),
        ("Notification", "idle_prompt"),
        ("Notification", "auth_success"),
        ("PermissionRequest", "Read"),
        ("PermissionRequest", "Write"),
    ],
    starts_in: StartsIn::AnyFolder,
    has_short_timeout: true,
};

pub(super) fn register(hook: &Hook, scope: Scope, out: &mut Output<'_>) -> bool {
    let Some(Translated { event, matcher, command, timeout, .. }) =
        HOOKS.translate(hook, scope, out)
    else {
        return false;
    };
    let handler = Value::object([
        ("type", "command".into()),
        ("matcher", matcher.clone().into()),
        ("bash", command.into()),
        ("timeoutSec", timeout.into()),
    ]);
    out.hook(HOOKS.file, Shape::FlatHook, event, matcher.as_deref(), handler);
    true
}

/// Whether Copilot must skip the hook in Claude Code's settings even with no entry of its own.
/// Warns of a hook that it cannot be made to skip, and that makes it refuse that file.
pub(super) fn must_skip(hook: &Hook, scope: Scope, out: &mut Output<'_>) -> bool {
    let url = hook.extra.get("url").and_then(Value::as_str).unwrap_or_default();
    let refused = match handler_type(hook) {
        "command" => {
            // Copilot drops `args`, and ignores most matchers that are not about a tool.
            let would_misfire = has_args(hook) || !is_about_a_tool(hook);
            return HOOKS.has_event(hook)
                && (would_misfire || !scope.target.contains(Harness::Copilot));
        }
        "http" if url.starts_with("https://") => return false,
        "http" => "has a `url` without `https`".to_owned(),
        other => format!("has the type `{other}`"),
    };
    out.warn(
        "not-expressible",
        "extra/type",
        &format!(
            "{refused}, so GitHub Copilot rejects every hook in `.claude/settings.json`: your own, \
             and those of `enforceGates`"
        ),
        "Write it as a `command`. Or run `taskflow import`, since Copilot gets the hooks of \
         definitions from a file of its own.",
    );
    false
}
