//! Takes keys out of an original, and makes the keys of a prompt's definition.

use taskflow_schema::{Object, Value, split_globs};

/// The key by which only a person can start a command.
pub(crate) const DISABLE_MODEL_INVOCATION: &str = "disable-model-invocation";

pub(crate) fn take(keys: &mut Object, key: &str) -> Value {
    keys.shift_remove(key).unwrap_or_default()
}

/// How much of its first line Claude Code shows for a command without a description.
const SHOWN_CHARS: usize = 100;

/// Removes `key` and returns its text, unless that is blank or `null`. A value of another type
/// stays in `keys`.
pub(crate) fn take_text(keys: &mut Object, key: &str) -> Option<String> {
    let text = match keys.get(key)? {
        Value::String(text) => Some(text.clone()).filter(|text| !text.trim().is_empty()),
        Value::Null => None,
        _ => return None,
    };
    keys.shift_remove(key);
    text
}

/// The globs in `value`, which is a list or one text with commas.
pub(crate) fn globs_of(value: Value) -> Result<Vec<Value>, &'static str> {
    match value {
        Value::String(text) => {
            let globs = split_globs(&text).map(str::trim);
            Ok(globs.filter(|glob| !glob.is_empty()).map(Value::from).collect())
        }
        Value::Null => Ok(Vec::new()),
        Value::Array(items) => Ok(items),
        _ => Err("its globs are neither text nor a list"),
    }
}

/// Returns the keys of a command's definition. `extra` holds Claude Code's other frontmatter keys.
pub(crate) fn command_keys(
    name: &str,
    description: Option<String>,
    body: String,
    extra: Object,
) -> Value {
    let first_line =
        body.lines().map(|line| line.trim_start_matches('#').trim()).find(|line| !line.is_empty());
    let shown = first_line.map(|line| match line.chars().nth(SHOWN_CHARS) {
        Some(_) => line.chars().take(SHOWN_CHARS - 3).chain("...".chars()).collect(),
        None => line.to_owned(),
    });
    let command = Value::object([("name", name.replace('/', ":").into()), ("extra", extra.into())]);
    Value::object([
        ("description", description.or(shown).into()),
        ("baseline", false.into()),
        ("command", command),
        ("body", body.into()),
    ])
}

/// Returns the keys of a rule's definition.
pub(crate) fn rule_keys(
    name: &str,
    description: Option<String>,
    globs: Vec<Value>,
    body: String,
    extra: Object,
) -> Value {
    let command = Value::object([
        ("as", "rule".into()),
        ("name", name.replace('/', ":").into()),
        ("globs", Value::Array(globs)),
        ("extra", extra.into()),
    ]);
    Value::object([
        ("description", description.into()),
        ("command", command),
        ("body", body.into()),
    ])
}
