//! The pinned clients: how each is pointed at the scripted model, and how it is driven.

mod claude;
mod codex;
mod copilot;
mod description;
mod gemini;
mod opencode;

pub(super) use self::claude::CLAUDE;
pub(super) use self::codex::CODEX;
pub(super) use self::copilot::COPILOT;
pub(super) use self::description::{Client, Need, Places, Variables};
pub(super) use self::gemini::GEMINI;
pub(super) use self::opencode::OPENCODE;
