//! How hooks differ between harnesses. `crate::hooks` translates a hook by these facts.

use taskflow_schema::Harness;

use super::Names;

/// The facts about one harness's hooks.
pub(crate) struct HookFacts {
    pub(crate) harness: Harness,
    /// The file that holds its hooks.
    pub(crate) file: &'static str,
    /// Each event that the harness has: Claude Code's name, then the harness's.
    pub(crate) events: Names,
    /// Each tool that the harness has: Claude Code's name, then the harness's matcher.
    pub(crate) tools: Names,
    /// Returns the harness's matcher for an MCP tool, if it has one. Either name may be `.*`.
    pub(crate) server_tool: fn(server: &str, tool: &str) -> Option<String>,
    /// The pairs of Claude Code's event and matcher that never occur in the harness.
    pub(crate) never_occurs: Names,
    pub(crate) starts_in: StartsIn,
    /// Whether the harness's default timeout for a hook is shorter than Claude Code's.
    pub(crate) has_short_timeout: bool,
}

/// Where a harness starts a hook.
#[derive(Clone, Copy)]
pub(crate) enum StartsIn {
    ProjectRoot,
    AnyFolder,
}
