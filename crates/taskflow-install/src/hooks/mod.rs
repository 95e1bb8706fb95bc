//! Hooks: each one's script, and its entry in every harness that is to run it.
//!
//! A hook is written for Claude Code. Every other harness runs it through the adapter, from an
//! entry in its own file. Copilot and Cursor read Claude Code's file too, so the entry there is
//! marked for them to skip.

mod adapter;
mod claude;
mod command;
mod copilot;
mod cursor;
pub(crate) mod gate;
mod gemini;
pub(crate) mod native;
mod opencode;
mod translation;

use taskflow_schema::{Harness, HarnessSet, Hook, PerHarness};

use crate::harness;
use crate::output::Output;

pub(crate) use self::translation::Scope;

/// Writes `hook` for every harness that `out` reaches.
pub(crate) fn install(hook: &Hook, scope: Scope, out: &mut Output<'_>) {
    if let Some(script) = &hook.script {
        let text = script.content.as_deref().unwrap_or_default();
        out.bytes(script.path().as_str(), text.as_bytes().into(), true);
    }
    let mut with_own_entry = HarnessSet::NONE;
    for harness in out.reach.iter() {
        // Each function returns whether it wrote an entry. Claude Code's entry is marked according
        // to the answers, so it is written last.
        let register = PerHarness::<fn(&Hook, Scope, &mut Output<'_>) -> bool> {
            claude: |_, _, _| false,
            cursor: cursor::register,
            codex: |hook, scope, out| harness::codex::HOOKS.register(hook, scope, out),
            gemini: gemini::register,
            copilot: |hook, scope, out| harness::copilot::HOOKS.register(hook, scope, out),
            opencode: opencode::register,
        };
        if hook.windows.is_some() && loses_windows(harness, scope) {
            let loss = "`windows` is ignored, so `command` runs on Windows too";
            let remedy = "Have `sh` on the `PATH` there and list this warning under `accept`";
            out.for_harness(harness).loss("windows", loss, remedy);
        }
        let out = &mut out.for_harness(harness);
        if native::register(hook, harness, out) || register.of(harness)(hook, scope, out) {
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

/// Whether to warn that `harness` has no place for a hook's `windows`.
fn loses_windows(harness: Harness, scope: Scope) -> bool {
    let serves_another = [Harness::Codex, Harness::Copilot].map(|one| scope.target.contains(one));
    PerHarness {
        // Claude Code runs `command` in Git Bash, so `windows` is a mistake only if no harness in
        // `target` uses it.
        claude: !serves_another.contains(&true),
        cursor: true,
        codex: false,
        gemini: true,
        copilot: false,
        opencode: true,
    }
    .of(harness)
}
