//! The layouts of all harnesses. Those that need a translation are defined beside it.

use taskflow_fs::Root;
use taskflow_schema::{Harness, HarnessSet, PerHarness};

use crate::identity::Namespace;
use crate::layout::{
    Dialect, HookFile, INSIGHT_FLOW, Layout, Off, PromptFolder, PromptKind, RuleKeys,
    SHARED_FOLDER, ServerFile, SkillSearch, SubagentKeys, Switch,
};
use crate::translate::{codex, copilot, gemini, opencode};

const CLAUDE_SETTINGS: &str = ".claude/settings.json";

const CLAUDE_RULE: RuleKeys = RuleKeys { globs: "paths", is_opt_in: false };
const CURSOR_RULE: RuleKeys = RuleKeys { globs: "globs", is_opt_in: true };
const CLAUDE_SUBAGENT: SubagentKeys = SubagentKeys { background: "background", needs_name: true };
const CURSOR_SUBAGENT: SubagentKeys =
    SubagentKeys { background: "is_background", needs_name: false };

pub(crate) const CLAUDE: Layout = Layout {
    prompts: &[
        PromptFolder::new("commands", ".md", PromptKind::Command { becomes_skill: false }),
        PromptFolder::new("rules", ".md", PromptKind::Rule(CLAUDE_RULE)),
        PromptFolder::new("agents", ".md", PromptKind::Subagent(CLAUDE_SUBAGENT)),
    ],
    skills: &["skills"],
    skill_search: SkillSearch::OneLevel,
    hooks: Some(HookFile {
        personal: Some(".claude/settings.local.json"),
        ..HookFile::grouped(CLAUDE_SETTINGS)
    }),
    servers: &[ServerFile { path: ".mcp.json", key: "mcpServers", translate: None }],
    permissions: Some(CLAUDE_SETTINGS),
    switches: (
        &[CLAUDE_SETTINGS],
        &[
            Switch::new("deniedMcpServers", Namespace::Server, Off::ServerListed),
            Switch::new("allowedMcpServers", Namespace::Server, Off::ServerUnlisted),
            Switch::new("skillOverrides", Namespace::Skill, Off::NotOn),
            Switch::new("skillOverrides", Namespace::Command, Off::NotOn),
            Switch::new("disableSkillShellExecution", Namespace::Command, Off::WithShellIf(true)),
            Switch::new("claudeMdExcludes", Namespace::Rule, Off::PathListed),
            Switch::new("disabledMcpjsonServers", Namespace::Server, Off::Listed),
            Switch::new("disableAllHooks", Namespace::Hook, Off::AllIf(true)),
        ],
    ),
    ..Layout::empty(Harness::Claude, ".claude", Dialect::Common)
};

const CURSOR: Layout = Layout {
    prompts: &[
        PromptFolder::new("commands", ".md", PromptKind::Command { becomes_skill: true }),
        PromptFolder::new("rules", ".mdc", PromptKind::Rule(CURSOR_RULE)),
        PromptFolder::new("agents", ".md", PromptKind::Subagent(CURSOR_SUBAGENT)),
    ],
    skills: &["skills"],
    single_rule: Some(".cursorrules"),
    hooks: Some(HookFile { is_grouped: false, ..HookFile::grouped(".cursor/hooks.json") }),
    servers: &[ServerFile { path: ".cursor/mcp.json", key: "mcpServers", translate: None }],
    own_rules: &[".cursor/cli.json", ".cursorignore"],
    ..Layout::empty(Harness::Cursor, ".cursor", Dialect::Own)
};

/// The skills folder that every harness but Claude Code reads. A layout needs one harness, so this
/// one is listed under Codex.
const SHARED: Layout = Layout {
    skills: &["skills"],
    ..Layout::empty(Harness::Codex, SHARED_FOLDER, Dialect::Translated)
};

const LAYOUTS: PerHarness<&[&Layout]> = PerHarness {
    claude: &[&CLAUDE],
    cursor: &[&CURSOR],
    codex: &[&SHARED, &codex::LAYOUT],
    gemini: &[&gemini::LAYOUT],
    copilot: &[&copilot::LAYOUT],
    opencode: &[&opencode::LAYOUT],
};

/// Returns all layouts in reading order. Of two originals with one name, the earlier has
/// priority.
pub(crate) fn layouts() -> impl Iterator<Item = &'static Layout> {
    HarnessSet::ALL.iter().flat_map(|harness| LAYOUTS.of(harness)).copied()
}

/// Whether `root` itself has a file or folder that an import would read.
pub fn has_set_up(root: &Root) -> bool {
    let exists = |path: &str| root.has(path);
    let is_there = |layout: &Layout| {
        let mut folders = layout.prompts.iter().map(|folder| &folder.name).chain(layout.skills);
        (layout.only_names.is_none() && exists(layout.folder))
            || layout.files().any(exists)
            || folders.any(|name| exists(&format!("{}/{name}", layout.folder)))
    };
    exists(INSIGHT_FLOW) || layouts().any(is_there)
}
