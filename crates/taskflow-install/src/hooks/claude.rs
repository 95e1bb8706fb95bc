//! Hooks for Claude Code, in whose dialect they are written.

use taskflow_schema::{Code, Harness, HarnessSet, Hook, did_you_mean};

use super::command::command_of;
use crate::harness::dialect::object;
use crate::output::Output;
use crate::paths::CLAUDE_SETTINGS;
use crate::shared::{Shape, mark_as_skipped};

const EVENTS: [&str; 33] = [
    "PreToolUse",
    "PostToolUse",
    "PostToolUseFailure",
    "PostToolBatch",
    "PermissionRequest",
    "PermissionDenied",
    "SessionStart",
    "SessionEnd",
    "Setup",
    "SubagentStart",
    "SubagentStop",
    "PreCompact",
    "PostCompact",
    "Elicitation",
    "ElicitationResult",
    "Notification",
    "ConfigChange",
    "DirectoryAdded",
    "FileChanged",
    "CwdChanged",
    "InstructionsLoaded",
    "UserPromptSubmit",
    "UserPromptExpansion",
    "Stop",
    "StopFailure",
    "TeammateIdle",
    "TaskCreated",
    "TaskCompleted",
    "WorktreeCreate",
    "WorktreeRemove",
    "MessageDisplay",
    "PreModelSwitch",
    "PostModelSwitch",
];

/// Writes the hook's entry in Claude Code's settings, marked so that the harnesses in `skipped_by`
/// do not run it when they read that file.
pub(super) fn register(hook: &Hook, skipped_by: HarnessSet, out: &mut Output<'_>) {
    if !EVENTS.contains(&hook.event.as_str()) {
        let help = did_you_mean(
            &hook.event,
            EVENTS,
            "Check it against Claude Code's list of hook events.",
        );
        let problem = format!("has the unknown event `{}`", hook.event);
        out.warn(Code::UnknownEvent, "event", &problem, help);
    }
    let members = [
        ("type", "command".into()),
        ("command", command_of(hook).into()),
        ("timeout", hook.timeout.into()),
    ];
    let mut handler = out.merged(object(&members, &hook.extra), &hook.harness_keys);
    let own_matcher = hook.harness_keys.get(Harness::Claude).and_then(|keys| keys.get("matcher"));
    let matcher = own_matcher.map_or(hook.matcher.as_deref(), |matcher| {
        handler.shift_remove("matcher");
        matcher.as_str()
    });
    mark_as_skipped(&mut handler, skipped_by);
    out.hook(CLAUDE_SETTINGS, Shape::GroupedHook, &hook.event, matcher, handler.into());
}
