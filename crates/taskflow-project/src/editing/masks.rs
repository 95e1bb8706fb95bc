//! Keeps a patch from writing a mask in the place of a secret, or from uncovering one.

use std::collections::{HashMap, HashSet};

use taskflow_schema::{Code, Diagnostic, Value};
use taskflow_syntax::rewrite::continued_items;

const MASK: &str = "***";

/// The strings of one definition that are shown masked, because they hold a secret.
pub(super) struct Masks {
    /// Each string's real form and its masked form.
    hidden: Vec<(String, String)>,
}

impl Masks {
    pub(super) fn of(definition: &Value) -> Self {
        Self { hidden: definition.hidden_texts() }
    }

    /// Returns `new` with the secrets of `real` put back, wherever `new` still has the masks that
    /// `shown` has for them.
    pub(super) fn restore(real: &Value, shown: &Value, new: &Value) -> Value {
        match (real, shown, new) {
            _ if real == shown => new.clone(),
            _ if new == shown => real.clone(),
            (Value::Object(real), Value::Object(shown), Value::Object(new)) => {
                let member = |(key, new): (&String, &Value)| match real.get(key).zip(shown.get(key))
                {
                    Some((real, shown)) => (key.clone(), Self::restore(real, shown, new)),
                    None => (key.clone(), new.clone()),
                };
                Value::Object(new.iter().map(member).collect())
            }
            (Value::Array(real), Value::Array(shown), Value::Array(new)) => {
                // Equal masks in a list may stand for different secrets. Only the element before
                // each tells them apart.
                let is_sure = |at: usize, from: usize| {
                    let before = |items: &'_ [Value], at: usize| {
                        at.checked_sub(1).map(|at| items[at].clone())
                    };
                    shown.iter().filter(|item| **item == shown[from]).count() == 1
                        || before(shown, from) == before(new, at)
                };
                let items = continued_items(shown, new).into_iter().zip(new).enumerate();
                let items = items.map(|(at, (from, new))| match from {
                    Some(from) if real[from] != shown[from] && is_sure(at, from) => {
                        Self::restore(&real[from], &shown[from], new)
                    }
                    _ => new.clone(),
                });
                items.collect()
            }
            (Value::String(real), Value::String(shown), Value::String(new)) => {
                restore_lines(real, shown, new).into()
            }
            _ => new.clone(),
        }
    }

    /// Refuses `value`, which is about to be written, if it still has a mask.
    pub(super) fn refuse_masks(
        &self,
        value: &Value,
        replaced: Option<&Value>,
    ) -> Result<(), Diagnostic> {
        let (old, new) = (replaced.map(Value::texts).unwrap_or_default(), value.texts());
        let is_mask =
            |text: &String| text == MASK || self.hidden.iter().any(|(_, shown)| shown == text);
        let [old_lines, new_lines] = [&old, &new]
            .map(|texts| texts.iter().flat_map(|text| text.split('\n')).collect::<HashSet<_>>());
        // `***` is Markdown too, so in a longer text it counts as a mask only if the change also
        // drops a line that has a secret.
        let loses_a_secret =
            self.hidden.iter().filter(|(real, _)| old.contains(real)).any(|(real, shown)| {
                real.split('\n').any(|line| {
                    !new_lines.contains(line) && !shown.split('\n').any(|shown| shown == line)
                })
            });
        if new.iter().any(|text| is_mask(text) && !old.contains(text))
            || (loses_a_secret && new_lines.difference(&old_lines).any(|line| line.contains(MASK)))
        {
            return Err(Diagnostic::error(Code::MaskedValue, format!("`{MASK}` stands for a secret here, and would be written in its place"))
                .help("Leave the masked value, or its line, as it is. Or give the real value, or a variable such as `${TOKEN}`."));
        }
        Ok(())
    }

    /// Refuses `patched` if it would show a text that was hidden, and that the caller did not give.
    pub(super) fn refuse_uncovered(
        &self,
        before: &Value,
        patched: &Value,
        given: &[&Value],
    ) -> Result<(), Diagnostic> {
        if self.hidden.is_empty() {
            return Ok(());
        }
        let known: HashSet<_> =
            given.iter().flat_map(|value| value.texts()).chain(before.masked().texts()).collect();
        let shown = patched.masked().texts();
        if self.hidden.iter().any(|(real, _)| shown.contains(real) && !known.contains(real)) {
            let message = "the patch would put a secret where it is no longer masked";
            let help = "Remove the value too, or make this change in the file by hand.";
            return Err(Diagnostic::error(Code::MaskedValue, message).help(help));
        }
        Ok(())
    }
}

/// Returns `new`, with each line that is unchanged from `shown` replaced by its line in `real`.
fn restore_lines(real: &str, shown: &str, new: &str) -> String {
    if real.split('\n').count() != shown.split('\n').count() {
        return new.to_owned();
    }
    let mut lines: HashMap<&str, Option<&str>> = HashMap::new();
    for (shown, real) in shown.split('\n').zip(real.split('\n')) {
        // Two secrets that are shown alike cannot be told apart.
        lines.entry(shown).or_insert(Some(real)).take_if(|known| *known != real);
    }
    let is_whole_mask = shown == MASK;
    let restored = new
        .split('\n')
        .map(|line| lines.get(line).copied().flatten().filter(|_| !is_whole_mask).unwrap_or(line));
    restored.collect::<Vec<_>>().join("\n")
}
