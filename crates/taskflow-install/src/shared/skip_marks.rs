//! The marks that make Copilot and Cursor skip a hook in Claude Code's settings, which they read
//! too.
//!
//! Claude Code runs a marked hook as before. A mark does not change the hook's slot, so enabling
//! Copilot or Cursor updates an entry in place, even an imported one.

use taskflow_schema::{Harness, HarnessSet, Object, Value};

/// Copilot runs `bash` in the place of `command`, and Claude Code ignores the key.
const FOR_COPILOT: (&str, &str) = ("bash", "true # Copilot's hooks are in .github/hooks/");

/// Exits early in Cursor. Claude Code always sets `CLAUDECODE` for a hook, so the hook still runs
/// in a Claude Code that was started from Cursor.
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

/// Returns `handler` without its marks, or `None` if it has none. When taskflow stops managing a
/// hook, the marks must go, or Copilot and Cursor would never run it.
pub(crate) fn without_marks(handler: &Value) -> Option<Value> {
    let mut members = handler.clone().into_object();
    members.retain(|key, value| value.as_str().is_none_or(|text| (&**key, text) != FOR_COPILOT));
    if let Some(command) = members.get_mut("command") {
        *command = unmarked(handler, "command");
    }
    Some(members.into()).filter(|plain| plain != handler)
}

/// Whether two handlers differ in their marks, and in nothing else but members that are `null`.
pub(super) fn differ_only_by_marks(one: &Value, other: &Value) -> bool {
    let plain = |handler: &Value| {
        let members = without_marks(handler).unwrap_or_else(|| handler.clone()).into_object();
        Value::object(members.iter().map(|(key, value)| (key.as_str(), value.clone()))).canonical()
    };
    [one, other].iter().any(|handler| without_marks(handler).is_some())
        && plain(one) == plain(other)
}

/// Returns the JSON text `raw` of a command, with Cursor's mark if `command` has it and otherwise
/// without. The rest keeps its author's escapes.
pub(super) fn with_mark_of(command: &Value, raw: &str) -> String {
    let mark =
        if command.as_str().is_some_and(|it| it.starts_with(FOR_CURSOR)) { FOR_CURSOR } else { "" };
    let rest = raw.strip_prefix('"').and_then(|rest| match mark {
        "" => rest.strip_prefix(FOR_CURSOR),
        _ => Some(rest),
    });
    rest.map_or_else(|| command.to_string(), |rest| format!("\"{mark}{rest}"))
}
