//! The rules of one module, and the ways in which a harness may fall short of them.

use indexmap::IndexMap;
use taskflow_schema::{ModuleId, Origin, Permissions, quoted_list};

use super::rule::{Effect, Rule};
use crate::output::Output;
use crate::shared::{Shape, Slot};

/// One module of permissions.
pub(super) struct RuleSet<'a> {
    pub(super) id: &'a ModuleId,
    pub(super) origin: Origin,
    pub(super) permissions: &'a Permissions,
    /// The module's rules, with the strictest last.
    pub(super) rules: Vec<Rule<'a>>,
}

/// How a harness falls short of enforcing a `deny` or `ask`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Gap {
    /// The rest of the warning's sentence, after the names of the rules.
    pub(super) loss: &'static str,
    pub(super) remedy: &'static str,
}

pub(super) const NOT_ENFORCED: Gap = Gap {
    loss: "cannot be enforced",
    remedy: "Guard it in another way there and list this warning under `accept`",
};

pub(super) const SEARCH_NOT_BLOCKED: Gap = Gap {
    loss: "does not stop its search tool, or most commands, from showing the text",
    remedy: KEEP_SECRETS_OUTSIDE,
};

/// The remedy for a `Read` rule that some tools get around.
pub(super) const KEEP_SECRETS_OUTSIDE: &str =
    "Keep secrets outside the project and list this warning under `accept`";

impl<'a> RuleSet<'a> {
    /// Makes this module the owner of what `out` writes and reports from now on.
    pub(super) fn attribute(&self, out: &mut Output<'_>) {
        (out.owner, out.origin) = (Some(self.id.clone().into()), self.origin.clone());
    }

    /// The stem of a file that holds only this module's rules.
    pub(super) fn file_stem(&self) -> String {
        format!("taskflow-{}", self.id.bare().replace('/', "."))
    }

    pub(super) fn restrictions(&self) -> impl Iterator<Item = &Rule<'a>> {
        self.rules.iter().filter(|rule| rule.effect != Effect::Allow)
    }

    /// Writes the paths that the module denies as a block in the ignore file `file`.
    pub(super) fn ignore_in(&self, file: &str, out: &mut Output<'_>) {
        let denials = self.rules.iter().filter(|rule| rule.effect == Effect::Deny);
        let lines: Vec<_> =
            denials.filter_map(|rule| rule.read_restricted_files()?.ignore_line()).collect();
        if !lines.is_empty() {
            self.attribute(out);
            let slot = Slot::new(Shape::Patterns, &[], self.id.as_str());
            out.entry(file, slot, lines.join("\n").into());
        }
    }

    /// Calls `enforce` for each `deny` and `ask`, and warns once of each gap that it returns.
    pub(super) fn enforce_each(
        &self,
        out: &mut Output<'_>,
        enforce: &mut dyn FnMut(&Rule<'a>, &mut Output<'_>) -> Result<(), Gap>,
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
