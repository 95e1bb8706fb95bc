//! Hooks for Codex.

use taskflow_schema::{Hook, Value};

use super::Scope;
use super::translation::Translated;
use crate::harness::codex::HOOKS;
use crate::output::Output;
use crate::shared::Shape;

pub(super) fn register(hook: &Hook, scope: Scope, out: &mut Output<'_>) -> bool {
    let Some(Translated { event, matcher, command, timeout, .. }) =
        HOOKS.translate(hook, scope, out)
    else {
        return false;
    };
    let handler = Value::object([
        ("type", "command".into()),
        ("command", command.into()),
        ("commandWindows", hook.windows.clone().into()),
        ("timeout", timeout.into()),
    ]);
    out.handler(hook, (HOOKS.file, Shape::GroupedHook), event, matcher.as_deref(), handler);
    true
}
