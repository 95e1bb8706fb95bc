//! Permissions in Cursor: `.cursorignore` for paths, and hooks for commands and tools.
//!
//! `.cursor/cli.json` is left alone, since the editor does not read it and it has no `ask`.

use taskflow_policy::{Effect, Uses};
use taskflow_schema::Value;

use super::gap::Gap;
use super::patterns::{CommandForms, PathForms};
use super::rule::Rule;
use super::rule_set::RuleSet;
use crate::harness::cursor::HOOKS;
use crate::output::Output;
use crate::shared::Shape;

pub(super) fn write(sets: &[RuleSet<'_>], out: &mut Output<'_>) {
    for set in sets {
        set.ignore_in(".cursorignore", out);
        set.enforce_each(out, &mut enforce);
    }
}

fn enforce(rule: &Rule<'_>, out: &mut Output<'_>) -> Result<(), Gap> {
    let commands: Vec<_> = rule.commands().iter().map(|one| one.regex_in_line()).collect();
    if !commands.is_empty() {
        answer(rule, "beforeShellExecution", Some(&commands.join("|")), out);
    }
    let is_ignored = rule.read_restricted_files().and_then(PathForms::ignore_line).is_some();
    match (&rule.uses, rule.effect) {
        (Uses::Commands(_), _) => {}
        (Uses::All, _) if rule.text.tool() == "Bash" => {
            answer(rule, "beforeShellExecution", None, out);
        }
        // Cursor does not enforce `ask` at this event.
        (Uses::All, Effect::Deny) => {
            let tools = HOOKS.any_of(&rule.tools()).ok_or(Gap::NoRule)?;
            answer(rule, "preToolUse", Some(&format!("^({tools})$")), out);
        }
        (Uses::Files(_), Effect::Deny) if is_ignored => return Err(Gap::SomeCalls),
        _ => return Err(Gap::NoRule),
    }
    Ok(())
}

/// Writes a hook that prints the rule's answer. Its command has no text from the user, so every
/// shell reads it alike.
fn answer(rule: &Rule<'_>, event: &str, matcher: Option<&str>, out: &mut Output<'_>) {
    let answer = Value::object([("permission", rule.effect.key().into())]);
    let handler = Value::object([
        ("command", format!("echo '{answer}'").into()),
        ("matcher", matcher.into()),
        ("failClosed", true.into()),
    ]);
    out.hook(HOOKS.file, Shape::FlatHook, event, matcher, handler);
}
