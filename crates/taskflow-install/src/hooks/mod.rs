//! Hooks: each one's script, and its entry in every harness that is to run it.
//!
//! A hook is written for Claude Code. Every other harness runs it through the adapter, from an
//! entry in its own file. Copilot and Cursor read Claude Code's file too, so the entry there is
//! marked for them to skip.

mod adapter;
mod claude;
mod codex;
mod command;
mod copilot;
mod cursor;
mod gemini;
mod settings;
mod translation;

use taskflow_schema::{Harness, HarnessSet, Hook, PerHarness};

pub(crate) use self::settings::settings;
use crate::output::Output;

/// Which harnesses a hook concerns, beyond those that get it.
#[derive(Clone, Copy)]
pub(crate) struct Scope {
    /// The definition's `target`.
    pub(crate) target: HarnessSet,
    /// The config's `harnesses`.
    pub(crate) enabled: HarnessSet,
}

/// Writes `hook` for every harness that `out` reaches.
pub(crate) fn install(hook: &Hook, scope: Scope, out: &mut Output<'_>) {
    if let Some(script) = &hook.script {
        let text = script.content.as_deref().unwrap_or_default();
        out.bytes(script.path().as_str(), text.as_bytes().into(), true);
    }
    let mut with_own_entry = HarnessSet::NONE;
    for harness in out.reach.iter() {
        // Each says whether it wrote an entry. Claude Code's depends on them, so it comes last.
        let register = PerHarness::<fn(&Hook, Scope, &mut Output<'_>) -> bool> {
            claude: |_, _, _| false,
            cursor: cursor::register,
            codex: codex::register,
            gemini: gemini::register,
            copilot: copilot::register,
            opencode: |_, _, out| {
                out.loss(
                    "event",
                    "it has no hooks, so this one never runs",
                    "Write a plugin for it",
                );
                false
            },
        };
        if register.of(harness)(hook, scope, &mut out.for_harness(harness)) {
            with_own_entry = with_own_entry | harness.into();
        }
    }
    if out.reaches(Harness::Claude) {
        let mut skipped_by = with_own_entry;
        if scope.enabled.contains(Harness::Copilot)
            && copilot::must_skip(hook, scope, &mut out.for_harness(Harness::Copilot))
        {
            skipped_by = skipped_by | Harness::Copilot.into();
        }
        claude::register(hook, skipped_by, &mut out.for_harness(Harness::Claude));
    }
}
