//! What the config's `enforceGates` and `preapprove` add to Claude Code's settings.

use taskflow_schema::{Config, Harness, HarnessSet, Hook, Value};

use crate::output::Output;
use crate::paths::CLAUDE_SETTINGS;
use crate::shared::{Shape, Slot};

/// The subcommands that `preapprove` allows. `verify` is left out because it runs commands, and
/// `task start` and `task stop` because they take `--force`.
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
            CLAUDE_SETTINGS,
            Slot::new(Shape::Element, &["permissions", "allow"], &rule),
            rule.into(),
        );
    }
}

/// Whether `command` belongs to one of the hooks of `enforceGates`.
pub(crate) fn is_gate_command(command: &str) -> bool {
    gate_hooks().iter().any(|hook| hook.command.as_deref() == Some(command))
}

/// Returns the hooks of `enforceGates`. If `taskflow gate` fails, the hook before a `Skill` call
/// asks the user, so no agent starts unchecked. The others pass, so a person's own work is not
/// blocked.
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
