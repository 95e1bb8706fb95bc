//! Hooks for OpenCode, which has none of its own. taskflow's plugin runs those about tools.

use taskflow_schema::{HarnessSet, Hook};

use super::translation::Scope;
use crate::harness::opencode::HOOKS;
use crate::output::Output;

pub(super) const PLUGIN: &str = include_str!("../../assets/opencode/taskflow.js");

pub(super) fn install_plugin(out: &mut Output<'_>) {
    out.file(".opencode/plugins/taskflow.js", PLUGIN.to_owned());
}

pub(super) fn register(hook: &Hook, scope: Scope, out: &mut Output<'_>) -> bool {
    // Even a hook for OpenCode alone is in Claude Code's dialect, since there is no other.
    let is_written = HOOKS.register(hook, Scope { target: HarnessSet::ALL, ..scope }, out);
    if is_written {
        install_plugin(out);
    }
    is_written
}
