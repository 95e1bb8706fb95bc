//! One adapter for each harness: pure functions from a definition to the files that it reads.

pub(crate) mod claude;
pub(crate) mod codex;
pub(crate) mod copilot;
pub(crate) mod cursor;
pub(crate) mod dialect;
pub(crate) mod gemini;
pub(crate) mod opencode;
pub mod spelling;

use taskflow_schema::{
    Command, CommandName, Harness, HarnessSet, McpServer, Object, PerHarness, Subagent,
};

use crate::output::Output;
use crate::shared::LenientSyntax;

/// The skills folder that every harness but Claude Code reads.
pub(crate) const SHARED_SKILLS: &str = ".agents/skills";

/// The instructions that Codex, OpenCode, Copilot and Cursor all read.
pub(crate) const AGENTS_FILE: &str = "AGENTS.md";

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
    fn client(&self) -> Client;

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

pub(crate) fn adapter(harness: Harness) -> &'static dyn Adapter {
    let adapters = PerHarness::<&'static dyn Adapter> {
        claude: &claude::Claude,
        cursor: &cursor::Cursor,
        codex: &codex::Codex,
        gemini: &gemini::Gemini,
        copilot: &copilot::Copilot,
        opencode: &opencode::OpenCode,
    };
    adapters.of(harness)
}

/// Whether the rule goes into `AGENTS.md`. Every harness that reads that file then gets it there.
fn writes_agents_file(rule: &Command, reach: HarnessSet) -> bool {
    reach.contains(Harness::Codex)
        || reach.contains(Harness::OpenCode)
        || (reach.contains(Harness::Copilot)
            && rule.globs.is_empty()
            && !reach.contains(Harness::Claude))
}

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
        adapter(harness).client()
    }
}
