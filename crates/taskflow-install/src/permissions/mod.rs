//! Writes permission rules for each harness.
//!
//! Claude Code gets each rule as it was written. In other harnesses a rule may become stricter but
//! never looser. So an `allow` may be dropped silently, but a `deny` or `ask` only with a warning.

mod codex;
mod copilot;
mod cursor;
mod gemini;
mod ignore_file;
mod opencode;
mod opencode_order;
mod patterns;
mod rule;

use indexmap::IndexMap;
use taskflow_resolve::Registry;
use taskflow_schema::{
    Harness, Module, ModuleId, ModuleKind, Origin, PerHarness, Permissions, quoted_list,
};

pub(crate) use self::opencode_order::misordered;
use self::rule::{Effect, Rule};
use crate::harness::claude;
use crate::output::Output;
use crate::shared::{Shape, Slot};

/// One module of permissions.
struct RuleSet<'a> {
    id: &'a ModuleId,
    origin: Origin,
    permissions: &'a Permissions,
    /// The module's rules, with the strictest last.
    rules: Vec<Rule<'a>>,
}

/// How a harness falls short of enforcing a `deny` or `ask`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Gap {
    /// The rest of the warning's sentence, after the names of the rules.
    loss: &'static str,
    remedy: &'static str,
}

const NOT_ENFORCED: Gap = Gap {
    loss: "cannot be enforced",
    remedy: "Guard it in another way there and list this warning under `accept`",
};

const SEARCH_NOT_BLOCKED: Gap = Gap {
    loss: "does not stop its search tool, or most commands, from showing the text",
    remedy: KEEP_SECRETS_OUTSIDE,
};

/// The remedy for a `Read` rule that some tools get around.
const KEEP_SECRETS_OUTSIDE: &str =
    "Keep secrets outside the project and list this warning under `accept`";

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
    sets.sort_by_key(|set| set.id);
    let write = PerHarness::<fn(&[RuleSet<'_>], &mut Output<'_>)> {
        claude: as_written,
        cursor: cursor::write,
        codex: codex::write,
        gemini: gemini::write,
        copilot: copilot::write,
        opencode: opencode::write,
    };
    write.of(harness)(&sets, &mut out.for_harness(harness));
}

fn as_written(sets: &[RuleSet<'_>], out: &mut Output<'_>) {
    for set in sets {
        set.attribute(out);
        for Rule { effect, text, .. } in &set.rules {
            let slot = Slot::new(Shape::Element, &["permissions", effect.key()], text.as_str());
            out.entry(claude::SETTINGS, slot, text.as_str().into());
        }
    }
}

impl<'a> RuleSet<'a> {
    /// Makes this module the owner of what `out` writes and reports from now on.
    fn attribute(&self, out: &mut Output<'_>) {
        (out.owner, out.origin) = (Some(self.id.clone().into()), self.origin.clone());
    }

    /// The stem of a file that holds only this module's rules.
    fn file_stem(&self) -> String {
        format!("taskflow-{}", self.id.bare().replace('/', "."))
    }

    fn restrictions(&self) -> impl Iterator<Item = &Rule<'a>> {
        self.rules.iter().filter(|rule| rule.effect != Effect::Allow)
    }

    /// Calls `enforce` for each `deny` and `ask`, and warns once of each gap that it returns.
    fn enforce_each(
        &self,
        out: &mut Output<'_>,
        mut enforce: impl FnMut(&Rule<'a>, &mut Output<'_>) -> Result<(), Gap>,
    ) {
        self.attribute(out);
        let mut gaps: IndexMap<_, Vec<_>> = IndexMap::new();
        for rule in self.restrictions() {
            if let Err(gap) = enforce(rule, out) {
                gaps.entry((rule.effect, gap)).or_default().push(rule);
            }
        }
        for ((effect, Gap { loss, remedy }), rules) in gaps {
            let (key, names) = (effect.key(), rules.iter().map(|rule| rule.text));
            let loss = format!("the `{key}` of {} {loss}", quoted_list(names, "and"));
            out.loss(&format!("{key}/{}", rules[0].index), &loss, remedy);
        }
    }
}

/// Whether `slot` holds a rule in Claude Code's settings.
pub(crate) fn is_claude_rule(slot: &Slot) -> bool {
    slot.shape == Shape::Element && slot.at.first().is_some_and(|key| key == "permissions")
}
