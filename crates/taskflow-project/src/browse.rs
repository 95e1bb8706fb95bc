//! Definitions as people browse them: whose they are, whether they are installed, and who uses them.

use std::collections::HashSet;

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;
use taskflow_resolve::{Entry, Layer, Selection};
use taskflow_schema::{DefinitionId, DefinitionKind, ModuleKind, Value, secrets};

use crate::{Error, Project};

/// One line about a definition.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Summary {
    /// Its id.
    pub id: String,
    /// Whether it is a module, an agent or a flow.
    #[serde(rename = "type")]
    pub definition_kind: DefinitionKind,
    /// A module's kind, or else `agent` or `flow`.
    pub kind: &'static str,
    /// Its title.
    pub title: String,
    /// Its description.
    pub description: Option<String>,
    /// Who supplied it.
    pub source: Layer,
    /// Whose definition it overrides.
    pub overrides: Option<Layer>,
    /// Its file, unless it is built in.
    pub file: Option<String>,
    /// Whether it can be neither overridden nor shed.
    pub locked: bool,
    /// Whether something in the config installs it.
    pub installed: bool,
    /// The definitions that list, inherit or are extended with it.
    pub used_by: Vec<DefinitionId>,
}

/// All about a definition.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Details {
    /// What a list shows of it.
    #[serde(flatten)]
    pub summary: Summary,
    /// Its keys, with secrets masked.
    pub definition: Value,
}

impl Project {
    /// Every definition: built-in ones first, then those of packs, then the project's.
    pub fn list(&self) -> Vec<Summary> {
        let (installed, users) = (self.installed(&self.selection()), self.registry.users());
        self.registry.entries().map(|entry| summary(entry, &installed, &users)).collect()
    }

    /// The definition that `name` fits.
    pub fn show(&self, name: &str) -> Result<Details, Error> {
        let entry = self.registry.find(name)?;
        let summary = summary(entry, &self.installed(&self.selection()), &self.registry.users());
        Ok(Details { summary, definition: masked(&Value::of(&entry.definition)) })
    }

    /// Every definition that has a share in what `selection` installs.
    pub(crate) fn installed(&self, selection: &Selection) -> HashSet<DefinitionId> {
        let (registry, harnesses) = (&self.registry, self.config.harnesses);
        let mut parts = registry.expand(&selection.modules, harnesses);
        for agent in selection.agents.keys().filter_map(|id| registry.agent(id)) {
            parts.extend(registry.parts(agent, harnesses));
            parts.extend(registry.expand(&agent.subagents, harnesses));
        }
        let of_subagents = parts.iter().flat_map(|part| match part.kind() {
            Some(ModuleKind::Subagent(subagent)) => &subagent.modules[..],
            _ => &[],
        });
        let inner = registry.expand(of_subagents, harnesses);
        let modules =
            parts.iter().chain(&inner).filter_map(|part| Some(part.module?.id.clone().into()));
        let agents = selection.agents.keys().cloned().map(Into::into);
        modules.chain(agents).chain(selection.flows.iter().cloned().map(Into::into)).collect()
    }
}

fn summary(
    entry: &Entry,
    installed: &HashSet<DefinitionId>,
    users: &IndexMap<DefinitionId, IndexSet<DefinitionId>>,
) -> Summary {
    let id = entry.definition.id();
    Summary {
        id: id.as_str().to_owned(),
        definition_kind: id.kind(),
        kind: entry.module().map_or(id.kind().as_str(), |module| module.kind.name()),
        title: secrets::mask(entry.definition.title()),
        description: entry.definition.description().map(secrets::mask),
        source: entry.layer.clone(),
        overrides: entry.replaces.as_ref().map(|replaced| replaced.layer.clone()),
        file: entry.origin.file().filter(|_| entry.layer != Layer::BuiltIn).map(str::to_owned),
        locked: entry.locked,
        installed: installed.contains(&id),
        used_by: users.get(&id).into_iter().flatten().cloned().collect(),
    }
}

/// Hides literal tokens, and each value under `env` or `headers` that is not just a variable.
pub(crate) fn masked(value: &Value) -> Value {
    let hide = |text: &str| {
        let variable = text
            .strip_prefix("Bearer ")
            .unwrap_or(text)
            .strip_prefix("${")
            .and_then(|rest| rest.strip_suffix('}'));
        let is_variable =
            variable.is_some_and(|name| name.parse::<taskflow_schema::VariableName>().is_ok());
        if is_variable { text } else { "***" }.to_owned()
    };
    match value {
        Value::Object(members) => Value::Object(
            members
                .iter()
                .map(|(key, inner)| {
                    let is_secret =
                        secrets::SECRET_KEYS.contains(&key.as_str()) && inner.as_object().is_some();
                    (
                        key.clone(),
                        if is_secret { inner.map_text(&mut &hide) } else { masked(inner) },
                    )
                })
                .collect(),
        ),
        Value::Array(items) => items.iter().map(masked).collect(),
        other => other.map_text(&mut secrets::mask),
    }
}
