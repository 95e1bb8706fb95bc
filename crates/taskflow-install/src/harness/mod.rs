//! One adapter for each harness: pure functions from a definition to the files that it reads.

mod adapter;
mod claude;
mod client;
pub(crate) mod codex;
pub(crate) mod copilot;
pub(crate) mod cursor;
pub(crate) mod dialect;
pub(crate) mod gemini;
pub(crate) mod opencode;
pub mod spelling;

use taskflow_schema::{Harness, PerHarness};

pub(crate) use self::adapter::{Adapter, Delegate, Home, Prompt};
pub use self::client::Client;

pub(crate) fn adapter(harness: Harness) -> &'static dyn Adapter {
    let adapters = PerHarness::<&'static dyn Adapter> {
        claude: &claude::Claude,
        cursor: &cursor::Cursor,
        codex: &codex::Codex,
        gemini: &gemini::Gemini,
        copilot: &copilot::Copilot,
        opencode: &opencode::OpenCode,
    };
    adapters.of(harness)
}
