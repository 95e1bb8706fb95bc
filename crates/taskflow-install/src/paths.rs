//! The paths of harnesses' files that both adapters and the code below them need.

use taskflow_schema::{Harness, ProjectPath, SKILL_FILE};

/// The instructions that Codex, OpenCode, Copilot and Cursor all read.
pub(crate) const AGENTS_FILE: &str = "AGENTS.md";
/// The skills folder that every harness but Claude Code reads.
pub(crate) const SHARED_SKILLS: &str = ".agents/skills";
/// The skills folders of their own that harnesses without commands read.
pub(crate) const OWN_SKILLS: [(Harness, &str); 3] = [
    (Harness::Cursor, ".cursor/skills"),
    (Harness::Codex, ".codex/skills"),
    (Harness::Copilot, ".github/skills"),
];
pub(crate) const CLAUDE_MD: &str = "CLAUDE.md";
pub(crate) const NESTED_CLAUDE_MD: &str = ".claude/CLAUDE.md";
pub(crate) const CLAUDE_COMMANDS: &str = ".claude/commands";
pub(crate) const CLAUDE_SKILLS: &str = ".claude/skills";
pub(crate) const CLAUDE_RULES: &str = ".claude/rules";
pub(crate) const CLAUDE_AGENTS: &str = ".claude/agents";
pub(crate) const CLAUDE_MCP: &str = ".mcp.json";
pub(crate) const CLAUDE_SETTINGS: &str = ".claude/settings.json";
/// Codex reads this file in place of `AGENTS.md`.
pub(crate) const AGENTS_OVERRIDE: &str = "AGENTS.override.md";
pub(crate) const GEMINI_MD: &str = "GEMINI.md";
pub(crate) const COPILOT_MCP: &str = ".github/mcp.json";
pub(crate) const OPENCODE_JSONC: &str = "opencode.jsonc";
pub(crate) const COPILOT_HOOKS: &str = ".github/hooks/taskflow.json";
/// What the plugin for OpenCode reads: hooks, and the `ask` rules.
pub(crate) const OPENCODE_HOOKS: &str = ".opencode/taskflow.json";

/// If `path` is a command of Claude Code's, returns its name and the skill that would hide it.
pub(crate) fn hiding_skill(path: &ProjectPath) -> Option<(String, ProjectPath)> {
    let name = path.below(CLAUDE_COMMANDS)?.as_str().strip_suffix(".md")?.to_owned();
    let skill = format!("{CLAUDE_SKILLS}/{name}/{SKILL_FILE}").parse().ok()?;
    Some((name, skill))
}
