//! The denied paths of a module, as a block in a harness's ignore file.

use super::rule::Effect;
use super::rule_set::RuleSet;
use crate::output::Output;
use crate::shared::{Shape, Slot};

pub(super) fn write(set: &RuleSet<'_>, file: &str, out: &mut Output<'_>) {
    let denials = set.rules.iter().filter(|rule| rule.effect == Effect::Deny);
    let lines: Vec<_> =
        denials.filter_map(|rule| rule.read_restricted_files()?.ignore_line()).collect();
    if !lines.is_empty() {
        set.attribute(out);
        out.entry(file, Slot::new(Shape::Patterns, &[], set.id.as_str()), lines.join("\n").into());
    }
}
