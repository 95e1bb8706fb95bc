//! Hooks: each one's script, and its entry in every harness that is to run it.

mod claude;
mod codex;
mod copilot;
mod cursor;
mod gemini;
mod opencode;
mod settings;
mod translated;

use taskflow_schema::{Hook, PerHarness};

pub(crate) use self::settings::settings;
use crate::output::Output;

/// Writes `hook` for every harness that `out` reaches.
pub(crate) fn install(hook: &Hook, out: &mut Output<'_>) {
    if let Some(script) = &hook.script {
        let text = script.content.as_deref().unwrap_or_default();
        out.bytes(script.path().as_str(), text.as_bytes().into(), true);
    }
    for harness in out.reach.iter() {
        let register = PerHarness::<fn(&Hook, &mut Output<'_>)> {
            claude: claude::register,
            cursor: cursor::register,
            codex: codex::register,
            gemini: gemini::register,
            copilot: copilot::register,
            opencode: opencode::register,
        };
        register.of(harness)(hook, &mut out.for_harness(harness));
    }
}
