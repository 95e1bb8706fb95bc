//! The rules of one module.

use indexmap::IndexMap;
use taskflow_policy::Effect;
use taskflow_schema::{Harness, ModuleId, Origin, Permissions, quoted_list};

use super::gap::Gap;
use super::patterns::PathForms;
use super::rule::Rule;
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

impl<'a> RuleSet<'a> {
    /// Makes this module the owner of what `out` writes and reports from now on.
    pub(super) fn attribute(&self, out: &mut Output<'_>) {
        (out.owner, out.origin) = (Some(self.id.clone().into()), self.origin.clone());
    }

    /// The stem of a file that holds only this module's rules.
    pub(super) fn file_stem(&self) -> String {
        file_stem(self.id)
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

    /// Calls `enforce` for each `deny` and `ask`, and notes the gap that it returns.
    pub(super) fn enforce_each(
        &self,
        out: &mut Output<'_>,
        enforce: &mut dyn FnMut(&Rule<'a>, &mut Output<'_>) -> Result<(), Gap>,
    ) {
        self.attribute(out);
        self.restrictions().for_each(|rule| rule.gap.set(enforce(rule, out).err()));
    }

    /// Warns once of each gap that `taskflow gate` cannot close in `harness`.
    pub(super) fn warn(&self, harness: Harness, out: &mut Output<'_>) {
        self.attribute(out);
        let mut losses: IndexMap<_, Vec<_>> = IndexMap::new();
        for rule in self.restrictions() {
            if let Some(loss) = rule.gap.get().and_then(|gap| gap.loss(rule.text, harness)) {
                losses.entry((rule.effect, loss)).or_default().push(rule);
            }
        }
        for ((effect, [loss, remedy]), rules) in losses {
            let (key, names) = (effect.key(), rules.iter().map(|rule| rule.text));
            let loss = format!("the `{key}` of {} {loss}", quoted_list(names, "and"));
            out.loss(&format!("{key}/{}", rules[0].index), &loss, remedy);
        }
    }
}

pub(super) fn file_stem(module: &ModuleId) -> String {
    format!("taskflow-{}", module.bare().replace('/', "."))
}
