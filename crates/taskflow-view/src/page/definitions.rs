//! The flows, agents and modules, as the page shows them.

use serde::Serialize;
use taskflow_compose::IncludedFiles;
use taskflow_project::Workspace;
use taskflow_resolve::{Entry, Registry, Selection, Summary, revision};
use taskflow_schema::{CheckName, Config, Harness, HarnessSet, Item, ModuleKind, Value, secrets};

use super::flows::FlowPicture;
use super::prompts::{AgentPrompts, Texts};

const MODEL_VERSION: u32 = 1;

/// Every definition that loads, and the settings that the page needs.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Definitions {
    version: u32,
    pub(super) project: String,
    settings: Settings,
    flows: Vec<Shown<FlowPicture>>,
    agents: Vec<Shown<AgentPrompts>>,
    modules: Vec<Shown<ModuleText>>,
    texts: Texts,
}

/// The part of the config that holds no secret.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
struct Settings {
    harnesses: Vec<HarnessChoice>,
    install: Vec<Item>,
    checks: Vec<CheckName>,
    enforce_gates: bool,
    has_task_remote: bool,
}

#[derive(Debug, Serialize)]
struct HarnessChoice {
    id: Harness,
    title: &'static str,
    enabled: bool,
}

/// What `show` gives of a definition, and what the page adds for its kind.
#[derive(Debug, Serialize)]
struct Shown<T> {
    #[serde(flatten)]
    summary: Summary,
    definition: Value,
    revision: String,
    #[serde(flatten)]
    more: T,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
struct ModuleText {
    /// The text of the project's file that an include refers to.
    #[serde(skip_serializing_if = "Option::is_none")]
    included_text: Option<String>,
}

/// What the definitions are shown from.
pub(super) struct Sources<'a> {
    pub(super) registry: &'a Registry,
    pub(super) config: &'a Config,
    pub(super) included: &'a IncludedFiles,
    pub(super) selection: Selection,
    /// Knows which warnings the config accepts.
    pub(super) workspace: Option<&'a Workspace>,
}

impl Definitions {
    /// Those of `workspace`.
    pub fn of(workspace: &Workspace) -> Self {
        Self::new(workspace.root().file_name().unwrap_or_default(), &Sources::of(workspace))
    }

    pub(super) fn new(name: &str, sources: &Sources<'_>) -> Self {
        let Sources { registry, config, selection, .. } = sources;
        let mut all = Self {
            version: MODEL_VERSION,
            project: name.to_owned(),
            settings: Settings::of(config),
            flows: Vec::new(),
            agents: Vec::new(),
            modules: Vec::new(),
            texts: Texts::new(),
        };
        for (entry, summary) in
            registry.entries().zip(registry.summaries(selection, config.harnesses))
        {
            if let Some(agent) = entry.agent() {
                all.agents.push(Shown::new(entry, summary, sources.prompts(agent, &mut all.texts)));
            } else if let Some(routes) = entry.flow().and_then(|flow| registry.routes(&flow.id)) {
                all.flows.push(Shown::new(entry, summary, sources.picture(routes)));
            } else {
                all.modules.push(Shown::new(entry, summary, sources.module_text(entry)));
            }
        }
        all.flows.sort_by_key(|flow| !flow.summary.installed);
        all
    }
}

impl Settings {
    fn of(config: &Config) -> Self {
        let choice = |id: Harness| HarnessChoice {
            id,
            title: id.title(),
            enabled: config.harnesses.contains(id),
        };
        Self {
            harnesses: HarnessSet::ALL.iter().map(choice).collect(),
            install: config.install.clone(),
            checks: config.checks.keys().cloned().collect(),
            enforce_gates: config.enforce_gates,
            has_task_remote: config.task_remote.is_some(),
        }
    }
}

impl<T> Shown<T> {
    fn new(entry: &Entry, summary: Summary, more: T) -> Self {
        let written = Value::of(entry.written());
        Self {
            summary,
            revision: revision(&written, &entry.origin),
            definition: written.masked(),
            more,
        }
    }
}

impl<'a> Sources<'a> {
    pub(super) fn new(
        registry: &'a Registry,
        config: &'a Config,
        included: &'a IncludedFiles,
    ) -> Self {
        let selection = registry.select(&registry.items(config)).unwrap_or_default();
        Self { registry, config, included, selection, workspace: None }
    }

    pub(super) fn of(workspace: &'a Workspace) -> Self {
        let plain = Self::new(workspace.registry(), workspace.config(), workspace.included_files());
        Self { workspace: Some(workspace), ..plain }
    }

    fn module_text(&self, entry: &Entry) -> ModuleText {
        let text = match entry.module().map(|module| &module.kind) {
            Some(ModuleKind::Include(include)) => self.included.get(&include.path),
            _ => None,
        };
        ModuleText { included_text: text.map(|text| secrets::mask(text)) }
    }
}
