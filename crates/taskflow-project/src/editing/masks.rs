//! Keeps a patch from writing a mask in the place of a secret, or from uncovering one.

use std::collections::HashSet;

use taskflow_schema::secrets::{MASK, MaskedText};
use taskflow_schema::{Code, Diagnostic, Value};
use taskflow_syntax::rewrite::continued_items;

/// The strings of one definition that are shown masked, because they hold a secret.
pub(super) struct Masks {
    hidden: Vec<MaskedText>,
}

impl Masks {
    pub(super) fn of(definition: &Value) -> Self {
        Self { hidden: definition.hidden_texts() }
    }

    /// Returns `new` with the secrets of `real` put back, wherever `new` still has the masks that
    /// `shown` has for them.
    pub(super) fn restore(&self, real: &Value, shown: &Value, new: &Value) -> Value {
        match (real, shown, new) {
            _ if real == shown => new.clone(),
            _ if new == shown => real.clone(),
            (Value::Object(real), Value::Object(shown), Value::Object(new)) => {
                let member = |(key, new): (&String, &Value)| match real.get(key).zip(shown.get(key))
                {
                    Some((real, shown)) => (key.clone(), self.restore(real, shown, new)),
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
                        self.restore(&real[from], &shown[from], new)
                    }
                    _ => new.clone(),
                });
                items.collect()
            }
            (Value::String(real), Value::String(shown), Value::String(new)) => {
                let hidden =
                    self.hidden.iter().find(|it| it.real() == real && it.shown() == *shown);
                let restored = hidden.and_then(|hidden| hidden.restore(new));
                restored.as_ref().map_or(new.as_str(), |it| it.text()).into()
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
            |text: &String| text == MASK || self.hidden.iter().any(|it| it.shown() == *text);
        let [old_lines, new_lines] = [&old, &new]
            .map(|texts| texts.iter().flat_map(|text| text.split('\n')).collect::<HashSet<_>>());
        // `***` is Markdown too, so in a longer text it counts as a mask only if the change also
        // drops a secret.
        let replaced = self.hidden.iter().filter(|it| old.iter().any(|text| text == it.real()));
        let loses_a_secret = replaced
            .flat_map(MaskedText::secrets)
            .any(|secret| !new.iter().any(|text| text.contains(secret)));
        if new.iter().any(|text| is_mask(text) && !old.contains(text))
            || (loses_a_secret && new_lines.difference(&old_lines).any(|line| line.contains(MASK)))
        {
            return Err(written_mask());
        }
        Ok(())
    }

    /// Refuses `definition` if it has gained a mask where a secret belongs, as in `--token ***`.
    pub(super) fn refuse_masks_as_secrets(&self, definition: &Value) -> Result<(), Diagnostic> {
        let is_new_mask = |text: &MaskedText| {
            text.secrets().any(|secret| secret.contains(MASK)) && !self.hidden.contains(text)
        };
        if definition.hidden_texts().iter().any(is_new_mask) { Err(written_mask()) } else { Ok(()) }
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
        let known: Vec<_> =
            given.iter().flat_map(|value| value.texts()).chain(before.masked().texts()).collect();
        let mut shown = patched.masked().texts();
        shown.retain(|text| !known.contains(text));
        let is_in = |texts: &[String], secret: &str| texts.iter().any(|text| text.contains(secret));
        let mut secrets = self.hidden.iter().flat_map(MaskedText::secrets);
        let is_moved = self.hidden.iter().any(|it| shown.iter().any(|text| text == it.real()));
        if is_moved || secrets.any(|secret| is_in(&shown, secret) && !is_in(&known, secret)) {
            let message = "the patch would put a secret where it is no longer masked";
            let help = "Remove the value too, or make this change in the file by hand.";
            return Err(Diagnostic::error(Code::MaskedValue, message).help(help));
        }
        Ok(())
    }
}

fn written_mask() -> Diagnostic {
    let message = format!("`{MASK}` stands for a secret here, and would be written in its place");
    Diagnostic::error(Code::MaskedValue, message).help(
        "Leave the mask, and the word before it, as they are. Or give the real value, or a \
         variable such as `${TOKEN}`.",
    )
}
