//! Where each harness keeps the files that can be imported, and how it spells them.

use taskflow_fs::Root;
use taskflow_schema::{Harness, HarnessSet, PerHarness};

/// The folder of insight-flow, which is no harness and has definitions of its own.
pub(crate) const INSIGHT_FLOW: &str = "insightFlow";

/// One harness's files.
#[derive(Debug)]
pub(crate) struct Layout {
    pub(crate) harness: Harness,
    /// Its folder at the top of a project.
    pub(crate) folder: &'static str,
    pub(crate) prompts: &'static [PromptFolder],
    /// The folder of skills, below `folder`.
    pub(crate) skills: &'static str,
    pub(crate) hooks: HookFile,
    pub(crate) servers: ServerFile,
    /// Whether definitions are written in this harness's words, so that its files suit all others.
    pub(crate) is_common_dialect: bool,
}

/// A folder, below the harness's own, with one Markdown file for each prompt.
#[derive(Debug)]
pub(crate) struct PromptFolder {
    pub(crate) name: &'static str,
    pub(crate) extension: &'static str,
    pub(crate) kind: PromptKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum PromptKind {
    /// `becomes_skill` is for a harness that gets commands as skills, and so at another path.
    Command {
        becomes_skill: bool,
    },
    Rule(RuleKeys),
    Subagent(SubagentKeys),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct RuleKeys {
    pub(crate) globs: &'static str,
    /// Whether a rule applies only on request unless it says `alwaysApply: true`.
    pub(crate) is_opt_in: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct SubagentKeys {
    pub(crate) background: &'static str,
    /// Whether the harness ignores a file that lacks `name` or `description`.
    pub(crate) needs_name: bool,
}

#[derive(Debug)]
pub(crate) struct HookFile {
    pub(crate) path: &'static str,
    /// Whether handlers stand in groups that share a matcher, or each has its own.
    pub(crate) is_grouped: bool,
    /// The file for one person's hooks, which are never imported.
    pub(crate) personal: Option<&'static str>,
}

#[derive(Debug)]
pub(crate) struct ServerFile {
    pub(crate) path: &'static str,
    /// The member that holds the servers.
    pub(crate) key: &'static str,
}

const CLAUDE: Layout = Layout {
    harness: Harness::Claude,
    folder: ".claude",
    prompts: &[
        PromptFolder {
            name: "commands",
            extension: ".md",
            kind: PromptKind::Command { becomes_skill: false },
        },
        PromptFolder {
            name: "rules",
            extension: ".md",
            kind: PromptKind::Rule(RuleKeys { globs: "paths", is_opt_in: false }),
        },
        PromptFolder {
            name: "agents",
            extension: ".md",
            kind: PromptKind::Subagent(SubagentKeys { background: "background", needs_name: true }),
        },
    ],
    skills: "skills",
    hooks: HookFile {
        path: ".claude/settings.json",
        is_grouped: true,
        personal: Some(".claude/settings.local.json"),
    },
    servers: ServerFile { path: ".mcp.json", key: "mcpServers" },
    is_common_dialect: true,
};

const CURSOR: Layout = Layout {
    harness: Harness::Cursor,
    folder: ".cursor",
    prompts: &[
        PromptFolder {
            name: "commands",
            extension: ".md",
            kind: PromptKind::Command { becomes_skill: true },
        },
        PromptFolder {
            name: "rules",
            extension: ".mdc",
            kind: PromptKind::Rule(RuleKeys { globs: "globs", is_opt_in: true }),
        },
        PromptFolder {
            name: "agents",
            extension: ".md",
            kind: PromptKind::Subagent(SubagentKeys {
                background: "is_background",
                needs_name: false,
            }),
        },
    ],
    skills: "skills",
    hooks: HookFile { path: ".cursor/hooks.json", is_grouped: false, personal: None },
    servers: ServerFile { path: ".cursor/mcp.json", key: "mcpServers" },
    is_common_dialect: false,
};

/// `None` for a harness whose files are not imported.
const LAYOUTS: PerHarness<Option<&Layout>> = PerHarness {
    claude: Some(&CLAUDE),
    cursor: Some(&CURSOR),
    codex: None,
    gemini: None,
    copilot: None,
    opencode: None,
};

impl Layout {
    /// insight-flow installs for this harness.
    pub(crate) const OF_INSIGHT_FLOW: &Self = &CLAUDE;

    /// In the order of reading: of two originals with one name, the earlier leads.
    pub(crate) fn all() -> impl Iterator<Item = &'static Self> {
        HarnessSet::ALL.iter().filter_map(|harness| LAYOUTS.of(harness))
    }

    /// Whether import reads the file or folder called `name` in the harness's folder.
    pub(crate) fn reads(&self, name: &str) -> bool {
        let mut files = [self.hooks.path, self.servers.path].into_iter().chain(self.hooks.personal);
        name == self.skills
            || self.prompts.iter().any(|folder| folder.name == name)
            || files.any(|path| path.split_once('/') == Some((self.folder, name)))
    }
}

/// Whether `root` itself has a file or folder that an import would read.
pub fn has_set_up(root: &Root) -> bool {
    let paths = Layout::all().flat_map(|layout| [layout.folder, layout.servers.path]);
    paths.chain([INSIGHT_FLOW]).any(|path| root.path().join(path).exists())
}
