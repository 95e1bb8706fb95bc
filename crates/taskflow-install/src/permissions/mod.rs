//! Writes permission rules for each harness.
//!
//! Claude Code gets each rule as it was written. Other harnesses get the nearest rules that they
//! have, which are never looser on purpose, and `taskflow gate` judges what those miss. A `deny` or
//! `ask` that neither can enforce gives a warning.

mod codex;
mod copilot;
mod cursor;
mod gap;
mod gemini;
mod judged;
mod opencode;
mod opencode_order;
mod patterns;
mod preapprove;
mod rule;
mod rule_set;

use taskflow_resolve::Registry;
use taskflow_schema::{Diagnostic, Harness, Module, ModuleKind, PerHarness, ProjectPath};

pub(crate) use self::preapprove::preapprove;
use self::rule::Rule;
use self::rule_set::RuleSet;
use crate::output::Output;
use crate::paths::CLAUDE_SETTINGS;
use crate::shared::{Shape, Slot};

pub(crate) use self::judged::list_for_gate;

/// Writes the permissions of `modules` for `harness`.
pub(crate) fn install(
    modules: &[&Module],
    harness: Harness,
    registry: &Registry,
    out: &mut Output<'_>,
) {
    let sets = modules.iter().filter_map(|module| {
        let ModuleKind::Permissions(permissions) = &module.kind else { return None };
        let (origin, rules) = (registry.origin(module.id.clone()), Rule::all(permissions));
        Some(RuleSet { id: &module.id, origin, permissions, rules })
    });
    let mut sets: Vec<_> = sets.collect();
    // Sorted, so that the order of the config's `install` list does not change the output.
    sets.sort_unstable_by_key(|set| set.id);
    let write = PerHarness::<fn(&[RuleSet<'_>], &mut Output<'_>)> {
        claude: as_written,
        cursor: cursor::write,
        codex: codex::write,
        gemini: gemini::write,
        copilot: copilot::write,
        opencode: opencode::write,
    };
    let out = &mut out.for_harness(harness);
    write.of(harness)(&sets, out);
    for set in &sets {
        set.warn(harness, out);
        judged::note(set, harness, out);
    }
}

/// Reports where the user's own settings and taskflow's rules undo each other in the file at `path`.
/// `text` is the file after the install, and `ours` are taskflow's entries in it.
pub(crate) fn undone(path: &ProjectPath, text: &[u8], ours: &[&Slot]) -> Vec<Diagnostic> {
    let mut problems = opencode_order::misordered(path, text, ours);
    problems.extend(codex::replaced_sandbox(path, text, ours));
    problems
}

fn as_written(sets: &[RuleSet<'_>], out: &mut Output<'_>) {
    for set in sets {
        set.attribute(out);
        for Rule { effect, text, .. } in &set.rules {
            let slot = Slot::new(Shape::Element, &["permissions", effect.key()], text.as_str());
            out.entry(CLAUDE_SETTINGS, slot, text.as_str().into());
        }
    }
}

/// Whether `slot` holds a rule in Claude Code's settings.
pub(crate) fn is_claude_rule(slot: &Slot) -> bool {
    slot.shape == Shape::Element && slot.at.first().is_some_and(|key| key == "permissions")
}
