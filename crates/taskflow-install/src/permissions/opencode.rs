//! Permissions in OpenCode, where the last rule that matches wins.
//!
//! No `allow` is written: it would outrank the user's own denials, and OpenCode allows by default.
//! An `ask` would outrank them too, so the plugin puts each where it cannot.

use std::collections::{BTreeMap, BTreeSet};

use taskflow_policy::{Effect, Uses};
use taskflow_schema::Value;

use super::gap::Gap;
use super::patterns::{PathForms, wrapper_wildcards};
use super::rule::Rule;
use super::rule_set::RuleSet;
use crate::harness::opencode::{HOOKS, SERVER_TOOLS, TOOLS};
use crate::output::Output;
use crate::shared::{Shape, Slot};

/// The suffix of taskflow's keys under `permission`. `bash *` names the same tool as `bash`. Under
/// the plain name, taskflow's rules would replace a `"bash": "ask"` in the user's own config, and
/// might not come last.
pub(super) const KEY_SUFFIX: &str = " *";

pub(super) fn write(sets: &[RuleSet<'_>], out: &mut Output<'_>) {
    // The patterns of each effect and tool, with the first module that has one.
    let mut tools = BTreeMap::new();
    for set in sets {
        // OpenCode searches with ripgrep, which reads this file.
        set.ignore_in(".ignore", out);
        set.enforce_each(out, &mut |rule, _| {
            for (tool, pattern) in patterns(rule).ok_or(Gap::NoRule)? {
                let (_, all) = tools.entry((rule.effect, tool)).or_insert((set, BTreeSet::new()));
                // OpenCode would fill in `{env:NAME}` and `{file:path}`.
                all.insert(pattern.replace('{', "?"));
            }
            rule.read_restricted_files().map_or(Ok(()), |_| Err(Gap::SomeCalls))
        });
    }
    for ((effect, tool), (owner, patterns)) in tools {
        owner.attribute(out);
        if effect == Effect::Ask {
            out.entry(
                HOOKS.file,
                Slot::new(Shape::Member, &["ask"], &tool),
                Value::from_iter(patterns),
            );
            continue;
        }
        let rules = patterns.iter().map(|pattern| (pattern.as_str(), effect.key().into()));
        let slot = Slot::new(Shape::Member, &["permission"], &format!("{tool}{KEY_SUFFIX}"));
        let file = out.wanted.disk.opencode_config();
        out.entry(file, slot, Value::object(rules));
    }
}

/// Pairs of a tool and a pattern of its input.
fn patterns(rule: &Rule<'_>) -> Option<Vec<(String, String)>> {
    let inputs = match &rule.uses {
        Uses::All => vec!["*".to_owned()],
        Uses::Commands(_) => Vec::new(),
        Uses::Files(files) => files.wildcards(),
        Uses::Host(host) => vec![format!("*://{host}*")],
        Uses::Named(name) => vec![name.clone()],
        Uses::Other => return None,
    };
    let commands = rule.commands().into_iter();
    let mut pairs: Vec<_> = commands.map(|one| ("bash".into(), one.as_str().into())).collect();
    if let (Uses::Commands(commands), Effect::Deny) = (&rule.uses, rule.effect) {
        pairs.extend(wrapper_wildcards().map(|start| ("bash".into(), start + commands.as_str())));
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
