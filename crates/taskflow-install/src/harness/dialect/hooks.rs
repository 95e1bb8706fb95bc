//! How hooks differ between harnesses. `crate::hooks` translates a hook by these facts.

use taskflow_schema::Harness;

use super::Names;
use crate::shared::Shape;

/// Claude Code's events whose matcher names tools.
pub const TOOL_EVENTS: [&str; 4] =
    ["PreToolUse", "PostToolUse", "PostToolUseFailure", "PermissionRequest"];

/// The facts about one harness's hooks.
pub(crate) struct HookFacts {
    pub(crate) harness: Harness,
    /// The file that holds its hooks.
    pub(crate) file: &'static str,
    /// The folder, if the harness reads hooks from each file in it.
    pub(crate) folder: Option<&'static str>,
    pub(crate) shape: Shape,
    /// A handler's keys for its command, and for its command on Windows.
    pub(crate) command_keys: (&'static str, Option<&'static str>),
    /// The timeout's key, and how many of its units make one second.
    pub(crate) timeout: (&'static str, u64),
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
