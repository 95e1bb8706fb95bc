//! What several adapters need in order to translate from Claude Code's dialect, which is taskflow's.

pub(super) mod hooks;
pub(super) mod servers;
pub(super) mod tools;

use taskflow_schema::{Object, Value};

/// Pairs of Claude Code's name and another harness's.
pub(super) type Names = &'static [(&'static str, &'static str)];

fn translate(names: Names, name: &str) -> Option<&'static str> {
    names.iter().find(|(ours, _)| *ours == name).map(|(_, theirs)| *theirs)
}

/// The members that are not `null`, then `extra`.
pub(super) fn object<'a>(
    members: impl IntoIterator<Item = (&'a str, Value)>,
    extra: &Object,
) -> Object {
    let mut object = Value::object(members).into_object();
    object.extend(extra.clone());
    object
}
