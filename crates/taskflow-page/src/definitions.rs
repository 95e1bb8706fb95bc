//! The flows, agents and modules, as the page shows them.

use std::collections::BTreeMap;

use serde::Serialize;
use taskflow_project::{Workspace, installs_nothing};
use taskflow_resolve::{Entry, Summary, revision};
use taskflow_schema::{
    CheckName, Config, Diagnostic, Harness, HarnessSet, Item, ModuleId, ModuleKind, Value, secrets,
};

use crate::Masked;
use crate::flows::FlowPicture;
use crate::prompts::{AgentPrompts, Texts};
use crate::sources::Sources;

const MODEL_VERSION: u32 = 1;

/// Every definition that loads, and the settings that the page needs.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Definitions {
    version: u32,
    pub(crate) project: String,
    settings: Settings,
    flows: Vec<Extended<FlowPicture>>,
    agents: Vec<Extended<AgentPrompts>>,
    modules: Vec<Extended<ModuleText>>,
    texts: Texts,
}

/// The part of the config that holds no secret.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
struct Settings {
    harnesses: Vec<HarnessChoice>,
    install: Vec<Item>,
    extend: BTreeMap<String, Vec<ModuleId>>,
    checks: Vec<CheckName>,
    enforce_gates: bool,
    has_task_remote: bool,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
struct HarnessChoice {
    id: Harness,
    title: &'static str,
    enabled: bool,
}

/// What `show` gives of a definition, and whether it can be installed.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
pub(crate) struct Shown {
    #[serde(flatten)]
    summary: Summary,
    definition: Value,
    revision: String,
    /// Whether it has an effect only as a part of an agent.
    #[serde(rename = "isOnlyAPart")]
    is_only_a_part: bool,
}

/// A definition, with what the page adds for its kind.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema), schemars(rename = "Shown{T}"))]
struct Extended<T> {
    #[serde(flatten)]
    shown: Shown,
    #[serde(flatten)]
    more: T,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
struct ModuleText {
    /// The text of the project's file that an include refers to.
    #[serde(skip_serializing_if = "Option::is_none")]
    included_text: Option<String>,
    /// Says that a module which it holds is broken.
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<Masked<Diagnostic>>,
}

impl Definitions {
    /// Those of `workspace`.
    pub fn of(workspace: &Workspace) -> Self {
        Self::new(workspace.root().file_name().unwrap_or_default(), &Sources::of(workspace))
    }

    pub(crate) fn new(name: &str, sources: &Sources<'_>) -> Self {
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
            let written = Value::of(entry.written());
            let revision = revision(&written, &entry.origin);
            let is_only_a_part = entry.module().is_some_and(installs_nothing);
            let shown = Shown { summary, definition: written.masked(), revision, is_only_a_part };
            if let Some(agent) = entry.agent() {
                all.agents.push(Extended { shown, more: sources.prompts(agent, &mut all.texts) });
            } else if let Some(routes) = entry.flow().and_then(|flow| registry.routes(&flow.id)) {
                all.flows.push(Extended { shown, more: sources.picture(routes) });
            } else {
                all.modules.push(Extended { shown, more: sources.module_text(entry) });
            }
        }
        all.flows.sort_by_key(|flow| !flow.shown.summary.installed);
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
            extend: config
                .extend
                .iter()
                .map(|(id, added)| (id.to_string(), added.clone()))
                .collect(),
            checks: config.checks.keys().cloned().collect(),
            enforce_gates: config.enforce_gates,
            has_task_remote: config.task_remote.is_some(),
        }
    }
}

impl Sources<'_> {
    fn module_text(&self, entry: &Entry) -> ModuleText {
        let text = match entry.module().map(|module| &module.kind) {
            Some(ModuleKind::Include(include)) => self.included.get(&include.path),
            _ => None,
        };
        let error = self.registry.require_whole(&entry.definition.id()).err();
        ModuleText {
            included_text: text.map(|text| secrets::mask(text)),
            error: error.map(|error| Masked::new(&error.diagnostic())),
        }
    }
}
