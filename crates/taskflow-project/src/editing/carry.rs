//! Applies a change that was made to a definition as `show` prints it to the definition as its file
//! has it.
//!
//! The two forms differ: a file may have `x-` keys, state a default, or give a string in the place
//! of a list. All of that is kept wherever the change does not touch it.

use taskflow_schema::{Object, Value};
use taskflow_syntax::rewrite::{continued_items, is_same};

/// Returns `written` with the change from `old` to `new` applied. Those two are in the shown form.
pub(super) fn carry(written: &Value, old: &Value, new: &Value) -> Value {
    match (written, old, new) {
        _ if is_same(old, new) => written.clone(),
        (Value::Object(written), Value::Object(old), Value::Object(new)) => {
            members(written, old, new).into()
        }
        (Value::Array(written), Value::Array(old), Value::Array(new))
            if written.len() == old.len() && old.iter().any(|item| item.as_object().is_some()) =>
        {
            let item = |(from, new): (Option<usize>, &Value)| {
                from.map_or_else(|| new.clone(), |at| carry(&written[at], &old[at], new))
            };
            continued_items(old, new).into_iter().zip(new).map(item).collect()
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

/// The list `new` as one string, for a file that wrote the list `old` that way: a single name, or
/// names with commas.
fn as_one_text(old: &[Value], new: &[Value]) -> Option<Value> {
    let is_word = |text: &&str| !text.is_empty() && !text.contains([',', ' ']);
    let words = new.iter().map(|item| item.as_str().filter(is_word)).collect::<Option<Vec<_>>>()?;
    match words[..] {
        [only] => Some(only.into()),
        // The loader splits only a list of tools at commas. A list of harnesses is told apart by
        // its first name.
        [_, _, ..]
            if old.len() > 1 && old[0].as_str()?.parse::<taskflow_schema::Harness>().is_err() =>
        {
            Some(words.join(", ").into())
        }
        _ => None,
    }
}
