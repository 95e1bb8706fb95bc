//! What the config's `enforceGates` and `preapprove` add to Claude Code's settings.

use taskflow_schema::{Config, Harness, HarnessSet, Hook, Value};

use crate::harness::claude;
use crate::output::Output;
use crate::shared::{Shape, Slot};

/// Not `verify`, which runs commands, nor `task start` and `task stop`, which take `--force`.
const PREAPPROVED: [&str; 7] =
    ["advance", "task new", "task list", "task show", "task doc", "task note", "task next"];

pub(crate) fn settings(config: &Config, out: &mut Output<'_>) {
    if !config.harnesses.contains(Harness::Claude) {
        return;
    }
    let mut out = out.for_harness(Harness::Claude);
    for hook in gate_hooks().iter().filter(|_| config.enforce_gates) {
        super::claude::register(hook, HarnessSet::NONE, &mut out);
    }
    let rules = ["Bash", "PowerShell"]
        .map(|shell| PREAPPROVED.map(|command| format!("{shell}(taskflow {command}:*)")));
    for rule in rules.into_iter().flatten().filter(|_| config.preapprove) {
        out.entry(
            claude::SETTINGS,
            Slot::new(Shape::Element, &["permissions", "allow"], &rule),
            rule.into(),
        );
    }
}

/// Whether `command` is that of one of the hooks that keep gates.
pub(crate) fn is_gate_command(command: &str) -> bool {
    gate_hooks().iter().any(|hook| hook.command.as_deref() == Some(command))
}

/// A gate that fails must not let a command through, and must not block a person's own work.
fn gate_hooks() -> [Hook; 5] {
    let ask = Value::object([
        ("hookEventName", "PreToolUse".into()),
        ("permissionDecision", "ask".into()),
        (
            "permissionDecisionReason",
            "taskflow is missing or failed, so this call was not checked against the gates.".into(),
        ),
    ]);
    let or_ask =
        format!("taskflow gate || echo '{}'", Value::object([("hookSpecificOutput", ask)]));
    let or_pass = "taskflow gate || true";
    [
        ("PreToolUse", Some("Skill"), or_ask.as_str()),
        ("PreToolUse", Some("Bash"), or_pass),
        ("PreToolUse", Some("PowerShell"), or_pass),
        ("PostToolUse", Some("Skill"), or_pass),
        ("UserPromptExpansion", None, or_pass),
    ]
    .map(|(event, matcher, command)| {
        let mut hook = Hook::new(event, command);
        hook.matcher = matcher.map(str::to_owned);
        hook
    })
}
