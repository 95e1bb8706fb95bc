//! What several adapters need in order to translate from Claude Code's dialect, which is taskflow's.

pub(crate) mod hooks;
pub(super) mod servers;
pub(crate) mod text;
pub(crate) mod tools;

use taskflow_schema::{Object, Value};

/// Pairs of Claude Code's name and another harness's.
pub type Names = &'static [(&'static str, &'static str)];

pub(crate) fn translate(names: Names, name: &str) -> Option<&'static str> {
    names.iter().find(|(ours, _)| *ours == name).map(|(_, theirs)| *theirs)
}

/// Returns an object of the `members` that are not `null`, followed by `extra`.
pub(crate) fn object(members: &[(&str, Value)], extra: &Object) -> Object {
    let mut object = Value::object(members.iter().cloned()).into_object();
    object.extend(extra.clone());
    object
}

/// Merges `keys` into `object`. Nested objects merge key by key, and `null` removes a key.
pub(crate) fn merge(object: &mut Object, keys: &Object) {
    for (key, value) in keys {
        match value {
            Value::Null => _ = object.shift_remove(key),
            Value::Object(inner) => {
                let place = object.entry(key.clone()).or_default();
                let mut merged = std::mem::take(place).into_object();
                merge(&mut merged, inner);
                *place = merged.into();
            }
            _ => _ = object.insert(key.clone(), value.clone()),
        }
    }
}

/// Quotes `text` as one word of a shell command.
pub(crate) fn shell_word(text: &str) -> String {
    let is_plain = text.chars().all(|c| c.is_ascii_alphanumeric() || "/._-".contains(c));
    if is_plain && !text.is_empty() {
        text.to_owned()
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}
