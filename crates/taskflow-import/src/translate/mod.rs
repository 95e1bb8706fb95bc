//! Translates what was written for another harness into Claude Code's dialect, which is taskflow's.
//!
//! Each harness has one file, with its layout and its translations. Keys that Claude Code lacks go
//! under `for`. If such a key may be a restriction, the definition targets only its own harness.

pub(crate) mod codex;
pub(crate) mod copilot;
pub(crate) mod gemini;
pub(crate) mod hooks;
pub(crate) mod opencode;
pub(crate) mod restrictions;
mod tools;
pub(crate) mod translation;
