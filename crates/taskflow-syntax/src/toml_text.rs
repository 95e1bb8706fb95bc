//! Values as TOML text.

use taskflow_schema::Value;

/// A whole file of `key = value` lines, in which prose keeps its line breaks where it can.
pub fn document<'a>(members: impl IntoIterator<Item = (&'a str, Value)>) -> String {
    let lines = Value::object(members).into_object().into_iter().map(|(key, value)| {
        let key = keys([key]);
        match value.as_str().filter(|text| text.ends_with('\n') && is_literal(text)) {
            Some(text) => format!("{key} = '''\n{text}'''\n"),
            None => format!("{key} = {}\n", inline(&value)),
        }
    });
    lines.collect()
}

/// `value` on one line. It must [fit](fits).
pub fn inline(value: &Value) -> String {
    match value {
        Value::Array(items) => {
            format!("[{}]", items.iter().map(inline).collect::<Vec<_>>().join(", "))
        }
        Value::Object(members) if !members.is_empty() => {
            let members =
                members.iter().map(|(key, value)| format!("{} = {}", keys([key]), inline(value)));
            format!("{{ {} }}", members.collect::<Vec<_>>().join(", "))
        }
        // These are spelt as in JSON.
        other => other.to_string(),
    }
}

/// Keys joined by dots, each quoted if it must be.
pub fn keys(keys: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let spell =
        |key: &str| if is_bare(key) { key.to_owned() } else { Value::from(key).to_string() };
    keys.into_iter().map(|key| spell(key.as_ref())).collect::<Vec<_>>().join(".")
}

/// Whether `key` needs no quotes.
pub fn is_bare(key: &str) -> bool {
    !key.is_empty() && key.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
}

/// Whether TOML can hold `value`: it has no `null`, and 64 bits for an integer.
pub fn fits(value: &Value) -> bool {
    match value {
        Value::Null => false,
        Value::Integer(integer) => i64::try_from(*integer).is_ok(),
        Value::Array(items) => items.iter().all(fits),
        Value::Object(members) => members.values().all(fits),
        _ => true,
    }
}

/// Whether `text` can be written unchanged between `'''` marks, where TOML has no escapes.
fn is_literal(text: &str) -> bool {
    !text.contains("'''") && !text.contains(|c: char| c.is_control() && !"\n\t".contains(c))
}
