//! Permissions in OpenCode, where the last rule that matches wins.
//!
//! No `allow` is written: it would outrank the user's own denials, and OpenCode allows by default.

use std::collections::BTreeMap;

use taskflow_schema::{Object, Value};

use super::patterns::covers;
use super::rule::{Effect, Rule, Uses};
use super::rule_set::{Gap, KEEP_SECRETS_OUTSIDE, NOT_ENFORCED, RuleSet};
use crate::harness::opencode::{SERVER_TOOLS, TOOLS};
use crate::output::Output;
use crate::shared::{Shape, Slot};

/// The suffix of taskflow's keys under `permission`. `bash *` names the same tool as `bash`. Under
/// the plain name, taskflow's rules would replace a `"bash": "ask"` in the user's own config, and
/// might not come last.
pub(super) const KEY_SUFFIX: &str = " *";

const NAMED_SEARCH_NOT_BLOCKED: Gap = Gap {
    loss: "does not stop a search that names the file, or most commands, from showing the text",
    remedy: KEEP_SECRETS_OUTSIDE,
};

pub(super) fn write(sets: &[RuleSet<'_>], out: &mut Output<'_>) {
    // Each tool's patterns, with the first module that has one.
    let mut tools: BTreeMap<String, (&RuleSet<'_>, BTreeMap<String, Effect>)> = BTreeMap::new();
    for set in sets {
        // OpenCode searches with ripgrep, which reads this file.
        set.ignore_in(".ignore", out);
        set.enforce_each(out, &mut |rule, _| {
            for (tool, pattern) in patterns(rule).ok_or(NOT_ENFORCED)? {
                let (_, patterns) = tools.entry(tool).or_insert((set, BTreeMap::new()));
                // OpenCode would fill in `{env:NAME}` and `{file:path}`.
                let effect = patterns.entry(pattern.replace('{', "?")).or_insert(rule.effect);
                *effect = rule.effect.max(*effect);
            }
            rule.read_restricted_files().map_or(Ok(()), |_| Err(NAMED_SEARCH_NOT_BLOCKED))
        });
    }
    // Drop the rules of tools that a wider key denies completely. They are not needed, and a later
    // `ask` would override the denial.
    let denied = tools.iter().filter(|(_, (_, patterns))| patterns.get("*") == Some(&Effect::Deny));
    let denied: Vec<_> = denied.map(|(tool, _)| tool.clone()).collect();
    tools.retain(|tool, _| !denied.iter().any(|wide| wide != tool && covers(wide, tool)));
    for (tool, (owner, patterns)) in tools {
        // The strictest come last, since the last rule that matches wins.
        let mut rules = Vec::from_iter(patterns);
        rules.sort_by_key(|(_, effect)| *effect);
        let rules = rules.into_iter().map(|(pattern, effect)| (pattern, effect.key().into()));
        let slot = Slot::new(Shape::Member, &["permission"], &format!("{tool}{KEY_SUFFIX}"));
        owner.attribute(out);
        let file = out.wanted.disk.opencode_config();
        out.entry(file, slot, Value::from(rules.collect::<Object>()));
    }
}

/// Pairs of a tool and a pattern of its input.
fn patterns(rule: &Rule<'_>) -> Option<Vec<(String, String)>> {
    let inputs = match &rule.uses {
        Uses::All => vec!["*".to_owned()],
        Uses::Commands(_) => Vec::new(),
        Uses::Files(files) => files.wildcards(),
        Uses::Host(host) => vec![format!("*://{host}*")],
        Uses::Named(name) => vec![(*name).to_owned()],
        Uses::Other => return None,
    };
    let commands = rule.commands().into_iter();
    let mut pairs: Vec<_> = commands.map(|one| ("bash".into(), one.as_str().into())).collect();
    if let Uses::Commands(commands) = &rule.uses {
        pairs.extend(commands.wrapped_wildcards().map(|pattern| ("bash".into(), pattern)));
    }
    for tool in rule.tools() {
        let names = match tool {
            "*" => vec!["*".to_owned()],
            "mcp__*" => vec![SERVER_TOOLS.to_owned()],
            _ => TOOLS.names(tool)?,
        };
        for name in names {
            pairs.extend(inputs.iter().map(|input| (name.clone(), input.clone())));
        }
    }
    Some(pairs)
}
