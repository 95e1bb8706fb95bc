//! An agent's prompt for each harness, block by block.

use indexmap::IndexSet;
use serde::Serialize;
use taskflow_compose::{BlockKind, BlockSource, Options, project_prompt};
use taskflow_project::Error;
use taskflow_schema::{Agent, Diagnostic, FlowId, Harness, HarnessSet, ModuleId, ProjectPath};

use crate::Masked;
use crate::sources::Sources;

/// The text of each block, once however many prompts share it.
pub(crate) type Texts = IndexSet<String>;

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub(crate) struct AgentPrompts {
    #[serde(flatten)]
    first: Prompt,
    /// For the project's other harnesses that get the agent.
    other_prompts: Vec<Prompt>,
    /// The modules that any `extend` adds.
    extended: Vec<ModuleId>,
}

#[derive(Debug, Default, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
struct Prompt {
    harness: Option<Harness>,
    /// What a person types to start the agent.
    command: Option<String>,
    /// The flows whose moves and handovers it has.
    flows: Vec<FlowId>,
    blocks: Vec<Block>,
    /// Why there is no prompt.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    errors: Vec<Masked<Diagnostic>>,
    estimated_tokens: usize,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
struct Block {
    kind: BlockKind,
    /// An index of the [`Texts`].
    text: usize,
    include: Option<ProjectPath>,
    estimated_tokens: usize,
    sources: Vec<BlockSource>,
}

impl Sources<'_> {
    /// The prompts as they are installed, or else as they would be with every flow that has `agent`.
    pub(crate) fn prompts(&self, agent: &Agent, texts: &mut Texts) -> AgentPrompts {
        let first = self.prompt(agent, agent.first_harness(self.config.harnesses), texts);
        let others = (agent.command.target & self.config.harnesses).iter().skip(1);
        let other_prompts = others.map(|other| self.prompt(agent, Some(other), texts)).collect();
        let extended = self.registry.added_to(agent).cloned().collect();
        AgentPrompts { first, other_prompts, extended }
    }

    fn prompt(&self, agent: &Agent, harness: Option<Harness>, texts: &mut Texts) -> Prompt {
        let command = harness.and_then(|harness| agent.invocation(harness));
        let options = Options::default().read_by(harness.into_iter().collect::<HarnessSet>());
        let whole = self.registry.require_whole(&agent.id.clone().into()).map_err(Error::from);
        let composed = whole
            .and_then(|()| Ok(project_prompt(self.registry, &self.selection, agent, &options)?));
        let (role, flows) = match composed {
            Ok(composed) => composed,
            Err(error) => {
                let errors = error.diagnostics().iter().map(Masked::new).collect();
                return Prompt { harness, command, errors, ..Prompt::default() };
            }
        };
        let prompt = role.explain(self.registry, self.included);
        let blocks = prompt.blocks.into_iter().map(|block| Block {
            kind: block.kind,
            text: texts.insert_full(block.text).0,
            include: block.include,
            estimated_tokens: block.estimated_tokens,
            sources: block.sources,
        });
        let (blocks, estimated_tokens) = (blocks.collect(), prompt.estimated_tokens);
        Prompt { harness, command, flows, blocks, errors: Vec::new(), estimated_tokens }
    }
}
