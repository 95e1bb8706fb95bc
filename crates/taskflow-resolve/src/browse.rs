//! Definitions as people browse them: whose they are, whether they are installed, and who uses them.

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;
use sha2::{Digest, Sha256};
use taskflow_schema::{DefinitionId, DefinitionKind, HarnessSet, Origin, Value, secrets, with_lf};

use crate::{Entry, Layer, Registry, Selection};

/// One line about a definition.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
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
    /// Where the definition comes from: taskflow, a pack or the project.
    pub source: Layer,
    /// Where the definition that it overrides comes from.
    pub overrides: Option<Layer>,
    /// Its file, unless it is built in.
    pub file: Option<String>,
    /// Whether it is locked: it cannot be overridden, or dropped by overriding what lists it.
    pub locked: bool,
    /// Whether something in the config installs it.
    pub installed: bool,
    /// The definitions that list, inherit or are extended with it, or get it through a bundle.
    pub used_by: Vec<DefinitionId>,
}

/// A definition's summary, with its keys and its revision.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Details {
    /// The summary that a list of definitions shows.
    #[serde(flatten)]
    pub summary: Summary,
    /// Its keys, with secrets masked.
    pub definition: Value,
    /// A hash of the definition's text. An edit can pass it back, to fail if the text has changed
    /// since.
    pub revision: String,
}

impl Registry {
    /// Every definition: built-in ones first, then those of packs, then the project's.
    pub fn summaries(&self, selection: &Selection, harnesses: HarnessSet) -> Vec<Summary> {
        let (installed, users) = (self.installed(selection, harnesses), self.users());
        self.entries().map(|entry| summary(entry, &installed, &users)).collect()
    }

    /// The details of the definition in `entry`.
    pub fn details(&self, entry: &Entry, selection: &Selection, harnesses: HarnessSet) -> Details {
        let summary = summary(entry, &self.installed(selection, harnesses), &self.users());
        let written = entry.written().to_value();
        let revision = revision(&written, &entry.origin);
        Details { summary, revision, definition: written.masked() }
    }

    /// Every definition that is part of what `selection` installs for `harnesses`.
    pub fn installed(
        &self,
        selection: &Selection,
        harnesses: HarnessSet,
    ) -> IndexSet<DefinitionId> {
        let mut outer = self.modules_in(&selection.modules, harnesses);
        let agents = selection.agents.keys().filter_map(|id| self.agent(id));
        outer.extend(agents.flat_map(|agent| self.modules_of(agent, harnesses)));
        let inner = outer.iter().flat_map(|module| self.subagent_parts(module, harnesses));
        let modules = outer.iter().copied().chain(inner.filter_map(|part| part.module));
        let modules = modules.map(|module| module.id.clone().into());
        let agents = selection.agents.keys().cloned().map(Into::into);
        let flows = selection.flows.iter().cloned().map(Into::into);
        let mut installed: IndexSet<_> = modules.chain(agents).chain(flows).collect();
        let templates = self.entries().filter(|entry| entry.template.is_some());
        let templates = templates.filter(|entry| installed.contains(&entry.definition.id()));
        let included: Vec<_> = templates.flat_map(Entry::includes).cloned().collect();
        installed.extend(included.into_iter().map(DefinitionId::from));
        installed
    }

    /// Maps each definition that is in use to its users: the definitions that list, include or
    /// inherit it or are extended with it, and the agents and flows that get it through a bundle.
    pub fn users(&self) -> IndexMap<DefinitionId, IndexSet<DefinitionId>> {
        let mut users: IndexMap<_, IndexSet<_>> = IndexMap::new();
        for (id, entry) in &self.entries {
            let mut used: Vec<_> = entry.listed().map(|(_, used)| used).collect();
            if let Some(agent) = entry.agent() {
                let inherited = self.baseline.iter().filter(|_| agent.inherits_baseline());
                let added = self.added_to(agent);
                used.extend(inherited.chain(added).map(|module| module.clone().into()));
            } else if let Some(module) = entry.module() {
                used.extend(self.added_to_subagent(module).iter().map(|id| id.clone().into()));
            }
            if entry.module().is_none() {
                let listed = used.iter().filter_map(|used| self.entry(used)?.module());
                let members = self.modules_in(listed.map(|module| &module.id), HarnessSet::ALL);
                used.extend(members.iter().map(|module| module.id.clone().into()));
            }
            let templates = used.iter().filter_map(|used| self.entry(used));
            let templates =
                templates.filter(|used| entry.module().is_none() && used.module().is_some());
            let included = templates.chain([entry]).flat_map(Entry::includes);
            let included: Vec<_> = included.map(|module| module.clone().into()).collect();
            for used in used.into_iter().chain(included) {
                users.entry(used).or_default().insert(id.clone());
            }
        }
        users
    }
}

/// Hashes the definition `written` and its text. Line ends do not count, so a CRLF checkout has the
/// same revision.
pub fn revision(written: &Value, origin: &Origin) -> String {
    let meaning = written.map_text(&mut |text| with_lf(text).into_owned()).to_string();
    let hash = Sha256::new().chain_update(meaning).chain_update(&*with_lf(origin.own_text()));
    hash.finalize()[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}

fn summary(
    entry: &Entry,
    installed: &IndexSet<DefinitionId>,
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
        overrides: entry.overridden_layer().cloned(),
        file: entry.file().map(str::to_owned),
        locked: entry.locked,
        installed: installed.contains(&id),
        used_by: users.get(&id).into_iter().flatten().cloned().collect(),
    }
}
