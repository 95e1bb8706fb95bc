//! The checked set of definitions that every later stage reads.

use std::collections::HashMap;

use indexmap::{IndexMap, IndexSet};
use taskflow_schema::{
    Agent, AgentId, DefinitionId, Diagnostic, Flow, FlowId, Location, Module, ModuleId, Origin,
    PackManifest, PackName,
};

use crate::bundles::BundleGraph;
use crate::entry::Entries;
use crate::routes::evidence::ConfigEvidence;
use crate::{Declaration, Entry, Routes};

/// Every definition that is in force. Each reference in it resolves, and no bundle holds itself.
#[derive(Debug, Clone)]
pub struct Registry {
    pub(crate) entries: Entries,
    pub(crate) bundles: BundleGraph,
    pub(crate) baseline: Vec<ModuleId>,
    pub(crate) extend: IndexMap<AgentId, Vec<ModuleId>>,
    pub(crate) packs: IndexMap<PackName, PackSettings>,
    pub(crate) demands: ConfigEvidence,
    pub(crate) routes: IndexMap<FlowId, Routes>,
    pub(crate) warnings: Vec<Diagnostic>,
    /// Maps each definition that an error affects to the definition that has the error. Empty
    /// except in the registry of a `Workspace`.
    pub(crate) faults: HashMap<DefinitionId, DefinitionId>,
    /// Whether the registry was built in spite of errors, which have been reported.
    pub(crate) has_faults: bool,
}

/// A pack's `pack.json`, with the ids of the definitions in its `install` list.
#[derive(Debug, Clone)]
pub(crate) struct PackSettings {
    pub(crate) manifest: PackManifest,
    pub(crate) install: IndexSet<DefinitionId>,
}

impl Registry {
    /// Every entry: built-in ones first, then those of packs, then the project's.
    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.entries.values()
    }

    /// The entry with exactly this id. [`find`](Self::find) takes what people type.
    pub fn entry(&self, id: &DefinitionId) -> Option<&Entry> {
        self.entries.get(id)
    }

    /// The module with this id.
    pub fn module(&self, id: &ModuleId) -> Option<&Module> {
        self.entry(&id.clone().into())?.module()
    }

    /// The agent with this id.
    pub fn agent(&self, id: &AgentId) -> Option<&Agent> {
        self.entry(&id.clone().into())?.agent()
    }

    /// The flow with this id.
    pub fn flow(&self, id: &FlowId) -> Option<&Flow> {
        self.entry(&id.clone().into())?.flow()
    }

    /// The moves and handovers of the flow with this id.
    pub fn routes(&self, flow: impl AsRef<str>) -> Option<&Routes> {
        self.routes.get(flow.as_ref())
    }

    /// The moves and handovers of every flow.
    pub fn all_routes(&self) -> impl Iterator<Item = &Routes> {
        self.routes.values()
    }

    /// The warnings about the definitions.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Where the definition with this id came from.
    pub fn origin(&self, id: impl Into<DefinitionId>) -> Origin {
        self.entry(&id.into()).map(|entry| entry.origin.clone()).unwrap_or_default()
    }

    pub(crate) fn is_locked(&self, module: &ModuleId) -> bool {
        self.entry(&module.clone().into()).is_some_and(|entry| entry.locked)
    }

    /// The place of the module or edge behind a move or a handover.
    pub(crate) fn locate(&self, declared: &Declaration) -> Option<Location> {
        let pointer = declared.edge.map_or("kind".to_owned(), |index| format!("flow/{index}"));
        self.origin(declared.definition.clone()).locate(&pointer)
    }
}
