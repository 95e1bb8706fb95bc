//! What harnesses' hooks differ in. `crate::hooks` translates a hook by these facts.

use taskflow_schema::Harness;

use super::Names;

/// The facts about one harness's hooks.
pub(crate) struct HookFacts {
    pub(crate) harness: Harness,
    /// The file that holds its hooks.
    pub(crate) file: &'static str,
    /// Claude Code's name of each event that it has, and its own.
    pub(crate) events: Names,
    /// Claude Code's name of each tool that it has, and its own matcher for it.
    pub(crate) tools: Names,
    /// Its matcher for a server's tool, if it has one. Either name may be `.*`.
    pub(crate) server_tool: fn(server: &str, tool: &str) -> Option<String>,
    /// Each event and matcher of Claude Code's that never occurs in it.
    pub(crate) never_occurs: Names,
    pub(crate) starts_in: StartsIn,
    /// Whether it gives up on a hook sooner than Claude Code, unless it is told a timeout.
    pub(crate) has_short_timeout: bool,
}

/// Where a harness starts a hook.
#[derive(Clone, Copy)]
pub(crate) enum StartsIn {
    ProjectRoot,
    AnyFolder,
}
