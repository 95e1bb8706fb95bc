//! Each harness's program, as a person meets it.

use taskflow_schema::{Harness, PerHarness};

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
