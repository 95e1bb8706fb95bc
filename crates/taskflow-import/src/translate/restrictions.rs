//! Imports the `ask` and `deny` settings of other harnesses as permission rules for Claude Code.
//!
//! `allow` settings are never imported, and the harness's settings stay as they are.

use std::collections::HashSet;

use taskflow_resolve::{Layer, Registry};
use taskflow_schema::{
    Definition, Harness, Module, ModuleKind, PermissionRule, ProjectPath, Value,
};

use super::translation::Translation;
use crate::Obstacle;
use crate::harnesses::layouts;
use crate::layout::{Layout, Restriction, RestrictionList};
use crate::scan::{Original, PERMISSIONS, Scan};

impl Scan<'_> {
    /// Proposes the restrictions that no definition for Claude Code has yet.
    pub(crate) fn restrictions(&mut self, registry: &Registry) {
        let own = registry.entries().filter(|entry| entry.layer == Layer::Project);
        let definitions = own.map(|entry| &entry.definition);
        let proposed = self.candidates.iter().map(|candidate| &candidate.definition);
        let mut known: HashSet<_> =
            definitions.chain(proposed).flat_map(rules_for_claude).collect();
        for home in layouts() {
            for list in home.restrictions {
                self.restriction_list(home, list, &mut known);
            }
        }
    }

    fn restriction_list(
        &mut self,
        home: &'static Layout,
        &RestrictionList { path, entry, read }: &RestrictionList,
        known: &mut HashSet<(&'static str, PermissionRule)>,
    ) {
        let (path, title) = (ProjectPath::literal(path), home.harness.title());
        let Some(settings) = self.setting(&path, entry) else { return };
        let (mut ask, mut deny) = (Vec::new(), Vec::new());
        for (Restriction { list, written, rules }, number) in read(&settings).into_iter().zip(1..) {
            let rules: Result<Vec<PermissionRule>, _> =
                rules.iter().map(|rule| rule.parse()).collect();
            if Value::from(written.as_str()).holds_secret() {
                let reason = format!("restriction {number} holds what looks like a literal secret");
                self.leave_entry(&path, entry, Obstacle::Secret, reason);
            } else if let Some(rules) = rules.ok().filter(|rules| !rules.is_empty()) {
                let new = rules.into_iter().filter(|rule| known.insert((list, rule.clone())));
                if list == "ask" { &mut ask } else { &mut deny }.extend(new);
            } else {
                let reason = format!(
                    "Claude Code has no rule for its `{list}` of `{written}`, so that applies \
                     only in {title}"
                );
                self.leave_entry(&path, entry, Obstacle::Unrelated, reason);
            }
        }
        if ask.is_empty() && deny.is_empty() {
            return;
        }
        let keys =
            [("kind", "permissions".into()), ("ask", Value::of(&ask)), ("deny", Value::of(&deny))];
        let mut copy = Translation::new(Value::object(keys));
        copy.is_for_claude = true;
        copy.stays_because =
            Some(format!("{title} keeps it, and its definition is for Claude Code"));
        let (from, stem) =
            ((path, Some(entry.to_owned())), format!("{}-restrictions", home.harness));
        let original = Original { home, from, shelf: PERMISSIONS, stem, keys: Value::Null };
        self.propose_translated(original, Ok(copy));
    }
}

/// Each rule that `definition` gives Claude Code, with the key of its list.
fn rules_for_claude(definition: &Definition) -> Vec<(&'static str, PermissionRule)> {
    let Definition::Module(Module { kind: ModuleKind::Permissions(permissions), target, .. }) =
        definition
    else {
        return Vec::new();
    };
    let lists = permissions.lists().into_iter().filter(|_| target.contains(Harness::Claude));
    lists.flat_map(|(list, rules)| rules.iter().map(move |rule| (list, rule.clone()))).collect()
}
