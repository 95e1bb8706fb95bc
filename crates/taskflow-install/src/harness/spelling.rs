//! How definitions are spelt in each harness, for an import that must read that spelling back.

use taskflow_schema::{Harness, PerHarness};

use super::dialect::tools::Tools;
use super::{copilot, gemini, opencode};
use crate::hooks::native;
use crate::variables::{Piece, pieces};

pub use super::dialect::Names;
pub use super::dialect::hooks::TOOL_EVENTS;
pub use super::dialect::text::{claude_only_syntax, respell_after};

fn table(harness: Harness) -> Option<&'static Tools> {
    let tables = PerHarness {
        claude: None,
        cursor: None,
        codex: None,
        gemini: Some(&gemini::TOOLS),
        copilot: Some(&copilot::GRANTED_TOOLS),
        opencode: Some(&opencode::TOOLS),
    };
    tables.of(harness)
}

/// Claude Code's name of each tool that a subagent can be granted in `harness`, and that harness's
/// names for it, joined by `|`.
pub fn tools(harness: Harness) -> Names {
    table(harness).map_or(&[], |tools| tools.built_in)
}

/// What a subagent gets in `harness` for Claude Code's `tool`.
pub fn names_of_tool(harness: Harness, tool: &str) -> Vec<String> {
    table(harness).and_then(|tools| tools.names(tool)).unwrap_or_default()
}

/// Claude Code's name of each event of `harness`'s hooks, and that harness's own.
pub fn hook_events(harness: Harness) -> Names {
    native::facts(harness).map_or(&[], |facts| facts.events)
}

/// Claude Code's name of each tool that `harness`'s hooks can match, and that harness's matcher.
pub fn hook_tools(harness: Harness) -> Names {
    native::facts(harness).map_or(&[], |facts| facts.tools)
}

/// What OpenCode denies a subagent that has only Claude Code's built-in tools `granted`.
pub fn opencode_denials(granted: &[String]) -> Vec<&'static str> {
    let granted = granted.iter().flat_map(|tool| names_of_tool(Harness::OpenCode, tool)).collect();
    opencode::withheld(&granted).chain([opencode::SERVER_TOOLS]).collect()
}

/// The prompt that Gemini CLI gets for a command with `body`, if it means the same there.
pub fn gemini_prompt(body: &str) -> Option<String> {
    let prompt = gemini::with_injections(body);
    let is_same =
        !body.contains("!{") && !body.contains("@{") && claude_only_syntax(&prompt).is_none();
    is_same.then(|| prompt.replace("$ARGUMENTS", "{{args}}"))
}

/// Whether Gemini CLI fills in something in a subagent's `body`.
pub fn has_gemini_input(body: &str) -> bool {
    gemini::without_inputs(body) != body
}

/// The prompt that OpenCode gets for a command with `body`, if it means the same there.
pub fn opencode_prompt(body: &str) -> Option<String> {
    (!opencode::has_numbers(body))
        .then(|| opencode::one_based(&opencode::without_stray_commands(body)))
}

/// Whether `text` would be read as having a variable, in a server's definition.
pub fn has_variable(text: &str) -> bool {
    pieces(text).iter().any(|piece| !matches!(piece, Piece::Text(_)))
}
