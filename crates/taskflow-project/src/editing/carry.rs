//! Carries a change from a definition as it is shown to the definition as it is written.
//!
//! The two differ: a file may have `x-` keys, spell out a default, or give one text for a list.
//! All of that stays wherever the change does not reach.

use taskflow_schema::{Object, Value};
use taskflow_syntax::rewrite::{continued_items, is_same};

/// `written`, changed as its shown form has changed from `old` to `new`.
pub(super) fn carry(written: &Value, old: &Value, new: &Value) -> Value {
    match (written, old, new) {
        _ if is_same(old, new) => written.clone(),
        (Value::Object(written), Value::Object(old), Value::Object(new)) => {
            members(written, old, new).into()
        }
        (Value::Array(written), Value::Array(old), Value::Array(new))
            if written.len() == old.len() && old.iter().any(|item| item.as_object().is_some()) =>
        {
            let items = continued_items(old, new).into_iter().zip(new);
            items
                .map(|(from, new)| {
                    from.map_or_else(|| new.clone(), |at| carry(&written[at], &old[at], new))
                })
                .collect()
        }
        (Value::String(_), Value::Array(old), Value::Array(new)) => {
            as_one_text(old, new).unwrap_or_else(|| Value::Array(new.clone()))
        }
        _ => new.clone(),
    }
}

fn members(written: &Object, old: &Object, new: &Object) -> Object {
    let mut changed = written.clone();
    changed.retain(|key, _| new.contains_key(key) || !old.contains_key(key));
    for (key, value) in new {
        let carried = match (written.get(key), old.get(key)) {
            (Some(written), Some(old)) => carry(written, old, value),
            // An object that holds only defaults is not shown.
            (Some(Value::Object(written)), None) if let Value::Object(value) = value => {
                members(written, &Object::new(), value).into()
            }
            (None, Some(old)) if is_same(old, value) => continue,
            _ => value.clone(),
        };
        changed.insert(key.clone(), carried);
    }
    changed
}

/// `new` as the one text that stood for the list `old`: a lone item, or names with commas.
fn as_one_text(old: &[Value], new: &[Value]) -> Option<Value> {
    let is_word = |text: &&str| !text.is_empty() && !text.contains([',', ' ']);
    let words = new.iter().map(|item| item.as_str().filter(is_word)).collect::<Option<Vec<_>>>()?;
    match words[..] {
        [only] => Some(only.into()),
        // Only a list of tools is cut at its commas, and none of those is a harness's name.
        [_, _, ..]
            if old.len() > 1 && old[0].as_str()?.parse::<taskflow_schema::Harness>().is_err() =>
        {
            Some(words.join(", ").into())
        }
        _ => None,
    }
}
