//! What several adapters need in order to translate from Claude Code's dialect, which is taskflow's.

pub(crate) mod hooks;
pub(super) mod servers;
pub(crate) mod text;
pub(crate) mod tools;

use taskflow_schema::{Object, Value};

/// Pairs of Claude Code's name and another harness's.
pub(crate) type Names = &'static [(&'static str, &'static str)];

pub(crate) fn translate(names: Names, name: &str) -> Option<&'static str> {
    names.iter().find(|(ours, _)| *ours == name).map(|(_, theirs)| *theirs)
}

/// The members that are not `null`, then `extra`.
pub(crate) fn object<'a>(
    members: impl IntoIterator<Item = (&'a str, Value)>,
    extra: &Object,
) -> Object {
    let mut object = Value::object(members).into_object();
    object.extend(extra.clone());
    object
}

/// `text` as one word of a shell command.
pub(crate) fn shell_word(text: &str) -> String {
    let is_plain = text.chars().all(|c| c.is_ascii_alphanumeric() || "/._-".contains(c));
    if is_plain && !text.is_empty() {
        text.to_owned()
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}
