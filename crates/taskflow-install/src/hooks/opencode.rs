//! OpenCode has no hooks.

use taskflow_schema::Hook;

use crate::output::Output;

pub(super) fn register(_: &Hook, out: &mut Output<'_>) {
    out.loss("event", "it has no hooks, so this one never runs", "Write a plugin for it");
}
