//! Finds where the order of OpenCode's rules would make one of them looser than it reads.

use taskflow_policy::Effect;
use taskflow_schema::{Code, Diagnostic, ProjectPath, Source, Value};

use super::opencode::KEY_SUFFIX;
use super::patterns::{covers, may_overlap, wrapper_wildcards};
use crate::shared::{Document, Format, Shape, Slot};

struct OrderedRule {
    key: String,
    pattern: String,
    effect: Effect,
    is_ours: bool,
}

impl OrderedRule {
    fn tool(&self) -> &str {
        self.key.strip_suffix(KEY_SUFFIX).unwrap_or(&self.key)
    }

    fn name(&self) -> String {
        format!("the `{}` of `{}` under `{}`", self.effect.key(), self.pattern, self.key)
    }
}

/// Reports each of taskflow's denials that a later rule lifts.
pub(super) fn misordered(path: &ProjectPath, text: &[u8], ours: &[&Slot]) -> Vec<Diagnostic> {
    let at = vec!["permission".to_owned()];
    if !ours.iter().any(|slot| slot.shape == Shape::Member && slot.at == at) {
        return Vec::new();
    }
    let document = Document::parse(path, text, Format::Json);
    let entries = document.and_then(|document| document.entries(Shape::Member, &at));
    let mut rules = Vec::new();
    for entry in entries.unwrap_or_default() {
        let patterns = match entry.value {
            Value::Object(patterns) => Vec::from_iter(patterns),
            effect => vec![("*".to_owned(), effect)],
        };
        let (is_ours, key) = (ours.contains(&&entry.slot), &entry.slot.name);
        rules.extend(patterns.into_iter().filter_map(|(pattern, effect)| {
            let effect = Effect::ALL.into_iter().find(|one| effect.as_str() == Some(one.key()))?;
            Some(OrderedRule { key: key.clone(), pattern, effect, is_ours })
        }));
    }

    // Skip taskflow's patterns for wrapped commands, which would overlap with any command. Each has
    // a plain pattern beside it, which is checked instead.
    let is_wrapped = |pattern: &str| wrapper_wildcards().any(|start| pattern.starts_with(&start));
    rules.retain(|rule| !(rule.is_ours && is_wrapped(&rule.pattern)));

    let problems =
        rules.iter().enumerate().filter(|(_, rule)| rule.is_ours).filter_map(|(index, strict)| {
            let restates = |later: &OrderedRule| {
                later.effect >= strict.effect
                    && covers(later.tool(), strict.tool())
                    && covers(&later.pattern, &strict.pattern)
            };
            let later = &rules[index + 1..];
            let loose = later.iter().filter(|_| !later.iter().any(restates)).find(|later| {
                later.effect < strict.effect
                    && may_overlap(later.tool(), strict.tool())
                    && may_overlap(&later.pattern, &strict.pattern)
            })?;
            Some(outranked(strict, loose).at(Source::new(path.as_str(), "").position(0)))
        });
    problems.collect()
}

fn outranked(strict: &OrderedRule, loose: &OrderedRule) -> Diagnostic {
    let [later, earlier] = [loose, strict].map(OrderedRule::name);
    let message = format!("in OpenCode the last rule wins, so {later} would outrank {earlier}");
    let help = format!("Move `{}` to the end of `permission`.", strict.key);
    Diagnostic::warning(Code::OutrankedRule, message).help(help)
}
