//! The page's data. Its script draws from this alone.

use indexmap::IndexSet;
use serde::Serialize;
use taskflow_compose::{BlockKind, BlockSource, IncludedFiles, Options, project_prompt};
use taskflow_resolve::{Entry, Registry, Routes, Selection, Summary};
use taskflow_schema::{Agent, Config, Diagnostic, FlowId, ProjectPath, Value, secrets};

use super::Card;
use crate::Diagram;

const MODEL_VERSION: u32 = 1;

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Model {
    version: u32,
    pub(super) project: String,
    flows: Vec<FlowModel>,
    agents: Vec<AgentModel>,
    modules: Vec<ModuleModel>,
    /// The text of each block, once however many agents share it.
    texts: IndexSet<String>,
    tasks: Vec<Card>,
    task_warnings: Vec<Diagnostic>,
}

#[derive(Debug, Serialize)]
struct FlowModel {
    #[serde(flatten)]
    summary: Summary,
    definition: Value,
    /// Its own, or those that it borrows from the default flow.
    statuses: Value,
    states: Value,
    diagram: Diagram,
    svg: String,
    warnings: Vec<Diagnostic>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
struct AgentModel {
    #[serde(flatten)]
    summary: Summary,
    /// What a person types to start it.
    command: Option<String>,
    /// The flows whose moves and handovers the prompt has.
    flows: Vec<FlowId>,
    blocks: Vec<BlockModel>,
    estimated_tokens: usize,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
struct BlockModel {
    kind: BlockKind,
    /// An index of `texts`.
    text: usize,
    include: Option<ProjectPath>,
    estimated_tokens: usize,
    sources: Vec<BlockSource>,
}

#[derive(Debug, Serialize)]
struct ModuleModel {
    #[serde(flatten)]
    summary: Summary,
    definition: Value,
}

struct Sources<'a> {
    registry: &'a Registry,
    config: &'a Config,
    included: &'a IncludedFiles,
    selection: Selection,
}

impl Model {
    pub(super) fn new(
        name: &str,
        registry: &Registry,
        config: &Config,
        included: &IncludedFiles,
    ) -> Self {
        let selection = registry.select(&registry.items(config)).unwrap_or_default();
        let sources = Sources { registry, config, included, selection };
        let mut model = Self {
            version: MODEL_VERSION,
            project: name.to_owned(),
            flows: Vec::new(),
            agents: Vec::new(),
            modules: Vec::new(),
            texts: IndexSet::new(),
            tasks: Vec::new(),
            task_warnings: Vec::new(),
        };
        let summaries = registry.summaries(&sources.selection, config.harnesses);
        for (entry, summary) in registry.entries().zip(summaries) {
            if let Some(agent) = entry.agent() {
                model.agents.push(sources.agent(agent, summary, &mut model.texts));
            } else if let Some(routes) = entry.flow().and_then(|flow| registry.routes(&flow.id)) {
                model.flows.push(sources.flow(entry, routes, summary));
            } else {
                model.modules.push(ModuleModel { summary, definition: shown(entry.written()) });
            }
        }
        model.flows.sort_by_key(|flow| !flow.summary.installed);
        model
    }

    pub(super) fn add_tasks(
        &mut self,
        cards: impl IntoIterator<Item = Card>,
        warnings: &[Diagnostic],
    ) {
        let masked = |card: Card| Card { title: secrets::mask(&card.title), ..card };
        self.tasks.extend(cards.into_iter().map(masked));
        self.task_warnings.extend(warnings.iter().cloned().map(without_secrets));
    }
}

impl Sources<'_> {
    fn flow(&self, entry: &Entry, routes: &Routes, summary: Summary) -> FlowModel {
        let diagram = Diagram::new(self.registry, routes);
        let warnings = self.registry.analyze_flow(routes, &self.selection);
        FlowModel {
            summary,
            definition: shown(entry.written()),
            statuses: routes.statuses().map(shown).collect(),
            states: routes.states().map(shown).collect(),
            svg: diagram.to_svg(),
            diagram,
            warnings: warnings.into_iter().map(without_secrets).collect(),
        }
    }

    /// The prompt as it is installed, or else as it would be with every flow that has the agent.
    fn agent(&self, agent: &Agent, summary: Summary, texts: &mut IndexSet<String>) -> AgentModel {
        let harness = agent.first_harness(self.config.harnesses);
        let options = Options::default()
            .read_by(harness.into_iter().collect::<taskflow_schema::HarnessSet>());
        let (role, flows) = project_prompt(self.registry, &self.selection, agent, &options)
            .expect("it is in these flows, and nothing is inlined");
        let prompt = role.explain(self.registry, self.included);
        let blocks = prompt.blocks.into_iter().map(|block| BlockModel {
            kind: block.kind,
            text: texts.insert_full(block.text).0,
            include: block.include,
            estimated_tokens: block.estimated_tokens,
            sources: block.sources,
        });
        AgentModel {
            summary,
            command: harness.and_then(|harness| agent.invocation(harness)),
            blocks: blocks.collect(),
            flows,
            estimated_tokens: prompt.estimated_tokens,
        }
    }
}

fn shown(value: &impl Serialize) -> Value {
    Value::of(value).masked()
}

fn without_secrets(mut problem: Diagnostic) -> Diagnostic {
    problem.message = secrets::mask(&problem.message);
    problem
}
