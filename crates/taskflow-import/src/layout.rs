//! Where each harness keeps the files that can be imported, and how it spells them.

use taskflow_schema::{Harness, HarnessSet, Object, ProjectPath, Source, Value};

use crate::identity::Namespace;
use crate::translate::hooks::HookDialect;
use crate::translate::translation::Translated;

/// The folder of insight-flow, which is no harness and has definitions of its own.
pub(crate) const INSIGHT_FLOW: &str = "insightFlow";

/// Instruction files, which are never imported. The flag is false if the report should explain how
/// to make Claude Code read the file.
pub(crate) const INSTRUCTIONS: [(&str, bool); 7] = [
    ("CLAUDE.md", true),
    (".claude/CLAUDE.md", true),
    ("CLAUDE.local.md", true),
    ("AGENTS.md", true),
    ("AGENTS.override.md", true),
    ("GEMINI.md", false),
    (".github/copilot-instructions.md", false),
];

/// The folder that every harness but Claude Code reads.
pub(crate) const SHARED_FOLDER: &str = ".agents";

/// One harness's files.
#[derive(Debug)]
pub(crate) struct Layout {
    pub(crate) harness: Harness,
    /// Its folder at the top of a project.
    pub(crate) folder: &'static str,
    /// If `folder` has other uses, as `.github` has: the only names in it to report as left alone.
    pub(crate) only_names: Option<&'static [&'static str]>,
    pub(crate) prompts: &'static [PromptFolder],
    pub(crate) inline_prompts: &'static [InlinePrompts],
    /// The config in which `[agents.NAME]` declares a subagent whose file may lie anywhere.
    pub(crate) roles: Option<&'static str>,
    /// A file at the project's root that is one rule, which always applies.
    pub(crate) single_rule: Option<&'static str>,
    /// The folders of skills, below `folder`.
    pub(crate) skills: &'static [&'static str],
    pub(crate) skill_search: SkillSearch,
    pub(crate) hooks: Option<HookFile>,
    pub(crate) servers: &'static [ServerFile],
    /// The file that has lists of rules in Claude Code's syntax under `permissions`.
    pub(crate) permissions: Option<&'static str>,
    pub(crate) restrictions: &'static [RestrictionList],
    /// The files and folders of permissions that no definition is made from.
    pub(crate) own_rules: &'static [&'static str],
    /// The files of settings, and the switches that each may have.
    pub(crate) switches: (&'static [&'static str], &'static [Switch]),
    pub(crate) unread: &'static [Settings],
    pub(crate) dialect: Dialect,
}

/// How a harness's keys and syntax relate to those of definitions.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dialect {
    /// The same as a definition's, so the imported definitions suit all harnesses.
    Common,
    /// Copied unchanged, into definitions that target only this harness.
    Own,
    /// Translated into a definition's.
    Translated,
}

/// A folder, below the harness's own, with one file for each prompt.
#[derive(Debug)]
pub(crate) struct PromptFolder {
    pub(crate) name: &'static str,
    pub(crate) extension: &'static str,
    pub(crate) kind: PromptKind,
    /// Says why the harness does not load the file with this path in the folder, if it does not.
    pub(crate) skips: fn(&ProjectPath, &Source, IsLink) -> Option<&'static str>,
}

/// Whether a file is a symbolic link.
pub(crate) type IsLink = bool;

/// Where in a folder of skills a harness looks.
#[derive(Debug, Clone, Copy)]
pub(crate) enum SkillSearch {
    /// Only in the folders directly below it.
    OneLevel,
    /// At any depth, but not in a folder whose name starts with a dot.
    Visible,
}

impl PromptFolder {
    pub(crate) const fn new(name: &'static str, extension: &'static str, kind: PromptKind) -> Self {
        Self { name, extension, kind, skips: |_, _, _| None }
    }
}

/// An object in JSON files, with one member for each prompt.
#[derive(Debug)]
pub(crate) struct InlinePrompts {
    /// The files, of which a later one overrides an earlier one.
    pub(crate) paths: &'static [&'static str],
    /// The folders in which a file of the same name overrides them all.
    pub(crate) folders: &'static [&'static str],
    pub(crate) key: &'static str,
    /// The key of a prompt's text.
    pub(crate) body: &'static str,
    pub(crate) kind: PromptKind,
}

/// Translates a prompt. A TOML file has its text among its keys.
pub(crate) type TranslatePrompt = fn(name: &str, keys: Object, body: String) -> Translated;

#[derive(Debug, Clone, Copy)]
pub(crate) enum PromptKind {
    /// `becomes_skill` is true if taskflow installs this harness's commands as skills, which puts
    /// them at another path than the original.
    Command {
        becomes_skill: bool,
    },
    Rule(RuleKeys),
    Subagent(SubagentKeys),
    OwnCommand(TranslatePrompt),
    OwnRule(TranslatePrompt),
    OwnSubagent(TranslatePrompt),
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
    /// Whether `path` is a folder, each JSON file of which holds hooks.
    pub(crate) is_folder: bool,
    /// How to translate the handlers. `None` if they already have the keys of definitions.
    pub(crate) words: Option<&'static HookDialect>,
}

impl HookFile {
    pub(crate) const fn grouped(path: &'static str) -> Self {
        Self { path, is_grouped: true, personal: None, is_folder: false, words: None }
    }
}

#[derive(Debug)]
pub(crate) struct ServerFile {
    pub(crate) path: &'static str,
    /// The member that holds the servers.
    pub(crate) key: &'static str,
    /// Translates one server.
    pub(crate) translate: Option<fn(Object) -> Translated>,
}

/// A setting that forbids tools, or makes an agent ask for them.
#[derive(Debug)]
pub(crate) struct RestrictionList {
    pub(crate) path: &'static str,
    /// The setting's keys from the top of the file, joined by `.`.
    pub(crate) entry: &'static str,
    /// Reads the setting, in a project that has MCP servers of these names.
    pub(crate) read: fn(&Value, &[String]) -> Vec<Restriction>,
}

/// Settings that affect what agents may do or are told, but that are not imported.
#[derive(Debug)]
pub(crate) struct Settings {
    pub(crate) path: &'static str,
    pub(crate) keys: &'static [&'static str],
}

impl Layout {
    pub(crate) const fn empty(harness: Harness, folder: &'static str, dialect: Dialect) -> Self {
        Self {
            harness,
            folder,
            only_names: None,
            prompts: &[],
            inline_prompts: &[],
            roles: None,
            single_rule: None,
            skills: &[],
            skill_search: SkillSearch::Visible,
            hooks: None,
            servers: &[],
            permissions: None,
            restrictions: &[],
            own_rules: &[],
            switches: (&[], &[]),
            unread: &[],
            dialect,
        }
    }

    pub(crate) fn is_shared(&self) -> bool {
        self.folder == SHARED_FOLDER
    }

    /// The harnesses for which taskflow would write these files.
    pub(crate) fn readers(&self) -> HarnessSet {
        let others = HarnessSet::ALL.iter().filter(|harness| !HarnessSet::BOTH.contains(*harness));
        if self.is_shared() { others.collect() } else { self.harness.into() }
    }

    /// Whether import reads the file or folder called `name` in the harness's folder.
    pub(crate) fn reads(&self, name: &str) -> bool {
        self.skills.contains(&name)
            || self.prompts.iter().any(|folder| folder.name == name)
            || self.files().any(|path| path.split_once('/') == Some((self.folder, name)))
    }

    pub(crate) fn files(&self) -> impl Iterator<Item = &'static str> {
        let hooks = self.hooks.iter().flat_map(|file| [file.path].into_iter().chain(file.personal));
        let servers = self.servers.iter().map(|file| file.path);
        hooks.chain(servers).chain(self.single_rule).chain(self.own_rules.iter().copied())
    }
}

/// A setting that switches off originals of one namespace, such as MCP servers.
#[derive(Debug)]
pub(crate) struct Switch {
    /// The setting's keys from the top of the file, joined by `.`.
    pub(crate) entry: &'static str,
    pub(crate) namespace: Namespace,
    pub(crate) off: Off,
}

impl Switch {
    pub(crate) const fn new(entry: &'static str, namespace: Namespace, off: Off) -> Self {
        Self { entry, namespace, off }
    }
}

/// Which originals a setting switches off.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Off {
    /// The originals that the setting lists.
    Listed,
    /// The originals that the setting does not list, unless its list is empty.
    Unlisted,
    /// The servers that the setting lists, by name, address or command.
    ServerListed,
    /// The servers that it does not list so, even if its list is empty.
    ServerUnlisted,
    /// The originals for which the setting has `"NAME": {"enabled": false}`, or one of these keys.
    Overridden(&'static [&'static str]),
    /// The originals for which the setting has `"NAME": STATE`, with any state but `on`.
    NotOn,
    /// The originals that the setting lists with `enabled = false`, by `name` or `path`.
    DisabledInList,
    /// The originals for which the setting, or the last of its patterns to fit, is `deny`.
    Denied,
    /// The originals whose absolute path fits one of the setting's globs.
    PathListed,
    /// The originals whose text runs a shell command, if the setting has this value.
    WithShellIf(bool),
    /// All originals, if the setting has this value.
    AllIf(bool),
}

/// One `ask` or `deny` of a harness's.
pub(crate) struct Restriction {
    pub(crate) list: &'static str,
    /// The restriction as its harness spells it, for messages.
    pub(crate) written: String,
    /// Claude Code's rules that are at least as strict. Empty if no rule fits.
    pub(crate) rules: Vec<String>,
}
