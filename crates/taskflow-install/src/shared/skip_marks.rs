//! The marks by which Copilot and Cursor skip a hook in Claude Code's settings, which they read too.
//!
//! Claude Code runs a marked hook as before, and a mark does not make it another hook: enabling
//! one of the two updates an entry in place, also one that was imported.

use taskflow_schema::{Harness, HarnessSet, Object, Value};

/// Copilot runs `bash` in the place of `command`, and Claude Code ignores the key.
const FOR_COPILOT: (&str, &str) = ("bash", "true # Copilot's hooks are in .github/hooks/");

/// Claude Code always sets `CLAUDECODE` for a hook, so it goes on even when Cursor started it.
const FOR_CURSOR: &str =
    r#"case ${CLAUDECODE:+claude}${CURSOR_VERSION:+cursor} in cursor) echo {}; exit;; esac; "#;

/// Marks Claude Code's `handler` for each of `readers` that would run it.
pub(crate) fn mark_as_skipped(handler: &mut Object, readers: HarnessSet) {
    if readers.contains(Harness::Copilot) {
        handler.insert(FOR_COPILOT.0.to_owned(), FOR_COPILOT.1.into());
    }
    let command = handler.get("command").and_then(Value::as_str);
    if let Some(command) = command.filter(|_| readers.contains(Harness::Cursor)) {
        handler.insert("command".to_owned(), format!("{FOR_CURSOR}{command}").into());
    }
}

/// The value at `key` of a handler, as it would be without marks.
pub(super) fn unmarked(handler: &Value, key: &str) -> Value {
    let value = handler.get(key).cloned().unwrap_or_default();
    match value.as_str() {
        Some(text) if (key, text) == FOR_COPILOT => Value::Null,
        Some(text) if key == "command" => text.strip_prefix(FOR_CURSOR).unwrap_or(text).into(),
        _ => value,
    }
}

/// `handler` without its marks, if it has any. Left on a hook that is the user's again, they would
/// switch it off in those harnesses.
pub(crate) fn without_marks(handler: &Value) -> Option<Value> {
    let mut members = handler.clone().into_object();
    members.retain(|key, value| value.as_str().is_none_or(|text| (&**key, text) != FOR_COPILOT));
    if let Some(command) = members.get_mut("command") {
        *command = unmarked(handler, "command");
    }
    Some(members.into()).filter(|plain| plain != handler)
}
