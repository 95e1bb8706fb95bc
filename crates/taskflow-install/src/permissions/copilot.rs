//! Permissions in GitHub Copilot, where a project has no rules, but its hooks can deny and ask.
//!
//! No `allow` is written, since a hook's would outrank the user's own denials.

use taskflow_policy::Uses;
use taskflow_schema::Value;

use super::gap::Gap;
use super::patterns::{CommandForms, PathForms, host_regex};
use super::rule::Rule;
use super::rule_set::RuleSet;
use crate::harness::copilot::HOOKS;
use crate::harness::dialect::shell_word;
use crate::output::Output;
use crate::shared::Shape;

pub(super) fn write(sets: &[RuleSet<'_>], out: &mut Output<'_>) {
    sets.iter().for_each(|set| set.enforce_each(out, &mut enforce));
}

fn enforce(rule: &Rule<'_>, out: &mut Output<'_>) -> Result<(), Gap> {
    let input = match &rule.uses {
        Uses::All => None,
        // A patch names each of its files after `File: `.
        Uses::Files(files) => {
            Some(format!(r#"(path": ?"|File: )([^"]*[/\\])?{}"#, files.regex_in_json()))
        }
        Uses::Host(host) => Some(format!(r#""url": ?"[^"]*{}"#, host_regex(host))),
        Uses::Commands(_) => return guard_commands(rule, out),
        Uses::Named(_) | Uses::Other => return Err(Gap::NoRule),
    };
    guard(rule, &HOOKS.any_of(&rule.tools()).ok_or(Gap::NoRule)?, input, out);
    rule.read_restricted_files().map_or(Ok(()), |_| guard_commands(rule, out).and(Err(Gap::Search)))
}

fn guard_commands(rule: &Rule<'_>, out: &mut Output<'_>) -> Result<(), Gap> {
    let commands: Vec<_> = rule.commands().iter().map(|one| one.regex_in_json_line()).collect();
    let input = format!(r#""command": ?({})"#, commands.join("|"));
    guard(rule, &HOOKS.any_of(&["Bash"]).ok_or(Gap::NoRule)?, Some(input), out);
    Ok(())
}

/// Writes a hook that answers `ask` or `deny` to each call of `tools` whose payload matches
/// `input`.
fn guard(rule: &Rule<'_>, tools: &str, input: Option<String>, out: &mut Output<'_>) {
    let answer = Value::object([
        ("permissionDecision", rule.effect.key().into()),
        ("permissionDecisionReason", rule.reason().into()),
    ])
    .to_string();
    let (mut bash, mut powershell) =
        (format!("printf %s {}", shell_word(&answer)), powershell_text(&answer));
    if let Some(input) = input {
        // Only exit code 1 means "no match". If `grep` itself fails, the rule applies.
        bash = format!("grep -E {} >/dev/null; [ $? = 1 ] || {bash}", shell_word(&input));
        let input = powershell_text(&input);
        powershell = format!("if ([Console]::In.ReadToEnd() -match {input}) {{ {powershell} }}");
    }
    let handler = Value::object([
        ("type", "command".into()),
        ("matcher", tools.into()),
        ("bash", bash.into()),
        ("powershell", powershell.into()),
    ]);
    out.hook(HOOKS.file, Shape::FlatHook, "PreToolUse", Some(tools), handler);
}

/// Quotes `text` for PowerShell. Typographic quotes are doubled too, because they also end a
/// string.
fn powershell_text(text: &str) -> String {
    let doubled =
        text.chars().flat_map(|c| "'‘’‚‛".contains(c).then_some(c).into_iter().chain([c]));
    format!("'{}'", doubled.collect::<String>())
}
