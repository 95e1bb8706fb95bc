//! The rules that `taskflow gate` judges by.

use std::collections::HashMap;

use taskflow_policy::{Effect, Listed, Listing, Rule};
use taskflow_schema::{Harness, HarnessSet, ProjectPath};

use super::gap::Gap;
use super::rule_set::{RuleSet, file_stem};
use crate::Placement;
use crate::harness::gemini;
use crate::output::Output;
use crate::wanted::ModuleRules;

/// Adds the rules of `set`, whose own rules for `harness` are written, to the wanted state.
pub(super) fn note(set: &RuleSet<'_>, harness: Harness, out: &mut Output<'_>) {
    // Gemini CLI loads only the policies that its settings list.
    let has_own_rules = match (&out.wanted.placement, harness) {
        (Placement::Personal(personal), Harness::Gemini) => {
            personal.may_add_to(&ProjectPath::literal(gemini::SETTINGS))
        }
        _ => true,
    };
    let hook_can_ask = matches!(harness, Harness::Claude | Harness::Cursor | Harness::Copilot);
    let module = out.wanted.rules.entry(set.id.clone()).or_insert_with(|| ModuleRules {
        origin: set.origin.clone(),
        listing: Listing::default(),
        only_by_gate: Vec::new(),
    });
    let mut known: HashMap<_, _> = (module.listing.0.iter().enumerate())
        .map(|(at, it)| ((it.rule.effect, it.rule.text.clone(), it.can_ask), at))
        .collect();
    for rule in &set.rules {
        let is_native = has_own_rules && rule.gap.get() != Some(Gap::NoRule);
        let can_ask = rule.effect != Effect::Ask || hook_can_ask || is_native;
        if !is_native && Gap::NoRule.loss(rule.text, harness).is_none() {
            module.only_by_gate.push((harness, rule.text.clone()));
        }
        let listed = &mut module.listing.0;
        let at = *known.entry((rule.effect, rule.text.clone(), can_ask)).or_insert_with(|| {
            let rule = Rule::new(rule.effect, rule.text.clone());
            listed.push(Listed { rule, harnesses: HarnessSet::NONE, can_ask });
            listed.len() - 1
        });
        listed[at].harnesses = listed[at].harnesses | harness.into();
    }
}

/// Writes each module's `deny` and `ask` rules, and gives the harnesses that have any.
pub(crate) fn list_for_gate(out: &mut Output<'_>) -> HarnessSet {
    // One module may be the team's for some harnesses, and one person's for others.
    let whose =
        if matches!(out.wanted.placement, Placement::Personal(_)) { ".personal" } else { "" };
    let mut guarded = HarnessSet::NONE;
    for (id, ModuleRules { origin, mut listing, .. }) in out.wanted.rules.clone() {
        listing.0.retain(|listed| listed.rule.effect != Effect::Allow);
        guarded = listing.0.iter().fold(guarded, |all, listed| all | listed.harnesses);
        if !listing.0.is_empty() {
            let path = format!("{}/{}{whose}{}", Listing::FOLDER, file_stem(&id), Listing::SUFFIX);
            (out.owner, out.origin) = (Some(id.into()), origin);
            out.file(&path, listing.to_string());
        }
    }
    guarded
}
