//! What an adapter is given, and what it must be able to write.

use taskflow_schema::{Command, CommandName, Harness, HarnessSet, McpServer, Object, Subagent};

use super::dialect;
use crate::output::Output;
use crate::paths::SHARED_SKILLS;
use crate::shared::LenientSyntax;

/// Where a harness wants an agent's prompt. Harnesses that choose the same place share one file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Home {
    /// In a file that this harness's adapter writes.
    Own(Harness),
    /// As a skill in this folder.
    Skill(&'static str),
    /// As a marked block in this file of the user's.
    Block(&'static str),
}

/// An agent's composed prompt.
pub(crate) struct Prompt<'a> {
    pub(crate) name: &'a CommandName,
    pub(crate) description: &'a str,
    /// Whether the description is the author's, and not just the title.
    pub(crate) is_described: bool,
    pub(crate) command: &'a Command,
    /// The keys under `for`, which override the usual keys of the prompt's file.
    pub(crate) keys: Object,
    pub(crate) body: String,
}

impl Prompt<'_> {
    /// Returns the keys of the prompt's file: `usual`, overridden by those under `for`.
    pub(crate) fn merged(&self, mut usual: Object) -> Object {
        dialect::merge(&mut usual, &self.keys);
        usual
    }
}

/// A subagent with its composed prompt.
pub(crate) struct Delegate<'a> {
    pub(crate) subagent: &'a Subagent,
    pub(crate) description: &'a str,
    pub(crate) body: String,
}

/// Writes definitions in one harness's formats.
///
/// In every method, `reach` is the set of enabled harnesses that are to get the definition.
pub(crate) trait Adapter {
    fn home(&self, command: &Command, reach: HarnessSet) -> Home;

    /// Writes a command whose home is [`Home::Own`].
    fn command(&self, _prompt: Prompt<'_>, _out: &mut Output<'_>) {}

    /// Writes a rule whose home is [`Home::Own`].
    fn rule(&self, _prompt: Prompt<'_>, _out: &mut Output<'_>) {}

    /// A rule's text as it must stand in this harness's [`Home::Block`].
    fn block_text(&self, body: String, _out: &Output<'_>) -> String {
        body
    }

    fn skills_folder(&self, _reach: HarnessSet) -> &'static str {
        SHARED_SKILLS
    }

    /// Keeps the model from loading the shared skill in `folder`, or warns that it cannot. Only a
    /// harness that ignores `disable-model-invocation` needs this.
    fn keep_skill_from_model(&self, _folder: &str, _out: &mut Output<'_>) {}

    fn subagent(&self, delegate: Delegate<'_>, out: &mut Output<'_>);

    fn mcp_server(&self, server: &McpServer, out: &mut Output<'_>);

    /// Claude Code's folders of prompts that this harness reads too, asked or not.
    fn also_reads(&self) -> &'static [&'static str] {
        &[]
    }

    /// The JSON syntax that makes this harness ignore a whole shared file.
    fn rejected_syntax(&self) -> &'static [LenientSyntax] {
        &[]
    }
}

/// Whether the rule goes into `AGENTS.md`. Every harness that reads that file then gets it there.
pub(super) fn writes_agents_file(rule: &Command, reach: HarnessSet) -> bool {
    reach.contains(Harness::Codex)
        || reach.contains(Harness::OpenCode)
        || (reach.contains(Harness::Copilot)
            && rule.globs.is_empty()
            && !reach.contains(Harness::Claude))
}
