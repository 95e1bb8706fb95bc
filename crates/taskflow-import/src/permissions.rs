//! Permission rules: one definition for what restricts, and one for what is allowed.

use taskflow_schema::{DefinitionKind, Definitions, Object, Origin, ProjectPath, Value};

use crate::Obstacle;
use crate::keys::take;
use crate::layout::Layout;
use crate::scan::{Original, PERMISSIONS, Scan};

impl Scan<'_> {
    pub(crate) fn permissions(&mut self, home: &'static Layout) {
        let Some(path) = home.permissions.map(ProjectPath::literal) else { return };
        let mut all = self.members(&path, "permissions");
        for (stem, lists) in [("restrictions", &["ask", "deny"][..]), ("allowed", &["allow"])] {
            let mut keys = Object::new();
            for list in lists {
                let rules = self.rules(&path, list, take(&mut all, list));
                keys.extend((!rules.is_empty()).then(|| ((*list).to_owned(), Value::Array(rules))));
            }
            if keys.is_empty() {
                continue;
            }
            let is_grant = keys.contains_key("allow");
            keys.insert("kind".to_owned(), "permissions".into());
            let (from, stem) = ((path.clone(), Some("permissions".to_owned())), stem.to_owned());
            let original = Original { home, from, shelf: PERMISSIONS, stem, keys: keys.into() };
            // `allow` rules stay with their harness, because the user never granted them to the
            // others.
            if let Some(new) = self.propose(original).filter(|_| is_grant) {
                new.limit_to_source();
            }
        }
        for key in all.keys() {
            let reason = "it is a setting, not a list of rules";
            self.leave_entry(&path, &format!("permissions.{key}"), Obstacle::Unrelated, reason);
        }
    }

    /// Returns the valid rules of one list, each once, and reports the others.
    fn rules(&mut self, path: &ProjectPath, list: &str, rules: Value) -> Vec<Value> {
        let entry = format!("permissions.{list}");
        if !matches!(rules, Value::Null | Value::Array(_)) {
            self.leave_entry(path, &entry, Obstacle::Unreadable, "it is not a list");
        }
        let mut seen = std::collections::HashSet::new();
        let mut taken = Vec::new();
        for (index, rule) in rules.as_array().unwrap_or_default().iter().enumerate() {
            let (obstacle, reason) = if rule.holds_secret() {
                let number = index + 1;
                (Obstacle::Secret, format!("rule {number} holds what looks like a literal secret"))
            } else if let Some(rule_error) = rule_error(list, rule) {
                (Obstacle::Invalid, rule_error)
            } else {
                taken.extend(seen.insert(rule.as_str()).then(|| rule.clone()));
                continue;
            };
            self.leave_entry(path, &entry, obstacle, reason);
        }
        taken
    }
}

/// Returns the error that a definition with only this rule would have. Rules are checked one by
/// one, so that a bad rule does not block the rest.
fn rule_error(list: &str, rule: &Value) -> Option<String> {
    let alone = Value::object([
        ("id", "custom:permissions".into()),
        ("title", "Permissions".into()),
        ("kind", "permissions".into()),
        (list, Value::from_iter([rule.clone()])),
    ]);
    let mut read = Definitions::default();
    read.read_value(DefinitionKind::Module, &alone, Origin::default());
    let own = read.found.iter().flat_map(|(definition, origin)| definition.problems(origin));
    let mut problems = read.problems.iter().cloned().chain(own);
    problems.find(|problem| problem.is_error()).map(|problem| problem.message)
}
