//! One adapter for each harness: pure functions from a definition to the files that it reads.

mod adapter;
mod claude;
pub(crate) mod codex;
pub(crate) mod copilot;
pub(crate) mod cursor;
pub(crate) mod dialect;
pub(crate) mod gemini;
pub(crate) mod opencode;
pub mod spelling;

use taskflow_schema::{Harness, PerHarness};

pub(crate) use self::adapter::{Adapter, Delegate, Home, Prompt};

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

const CLIENTS: PerHarness<(&str, &str)> = PerHarness {
    claude: (
        "claude",
        "Start it in the project's top folder. Trust the folder, and approve each MCP server in \
         `/mcp`.",
    ),
    cursor: ("cursor-agent", "Trust the workspace, and enable each MCP server in its settings."),
    codex: (
        "codex",
        "Trust the project. Approve each hook in `/hooks`, and again after it changes.",
    ),
    gemini: ("gemini", "Trust the folder, and approve each new subagent when it asks."),
    copilot: ("copilot", "Trust the folder, or hooks and MCP servers stay off."),
    opencode: ("opencode", "It needs no approval of the project."),
};

/// A harness's program, as a person meets it.
#[derive(Debug, Clone, Copy)]
pub struct Client {
    /// Its name on the `PATH`.
    pub program: &'static str,
    /// What a person must do in it before it uses a project's files.
    pub trust: &'static str,
}

impl Client {
    /// The program of `harness`.
    pub fn of(harness: Harness) -> Self {
        let (program, trust) = CLIENTS.of(harness);
        Self { program, trust }
    }
}
