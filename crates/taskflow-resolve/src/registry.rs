//! The checked set of definitions that every later stage reads.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use taskflow_schema::{
    Agent, AgentId, AgentPart, Definition, DefinitionId, Diagnostic, Flow, FlowId, HarnessSet,
    KindRef, Module, ModuleId, ModuleKind, Origin, PackName, ProjectPath,
};

use crate::bundles::BundleGraph;
use crate::packs::PackSettings;
use crate::routes::ConfigEvidence;
use crate::templates::Template;
use crate::{RegistryBuilder, Routes};

/// Every definition that is in force. Each reference in it resolves, and no bundle holds itself.
#[derive(Debug, Clone)]
pub struct Registry {
    pub(crate) entries: IndexMap<DefinitionId, Entry>,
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

/// A definition, and how it came to be in force.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Entry {
    /// The definition. A template is rendered, for the first enabled harness that gets it.
    pub definition: Definition,
    /// Its file.
    pub origin: Origin,
    /// Where the definition comes from: taskflow, a pack or the project.
    pub layer: Layer,
    /// Whether later layers are forbidden to override or drop the definition.
    pub locked: bool,
    /// The entry of an earlier layer that this one overrides.
    pub replaces: Option<Box<Entry>>,
    pub(crate) template: Option<Arc<Template>>,
}

/// Who supplied a definition. Each layer can override the one before it.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layer {
    /// taskflow itself.
    BuiltIn,
    /// A pack.
    Pack(PackName),
    /// The project.
    Project,
    /// The team's project, in a registry of personal definitions. In such a registry, `Project`
    /// means the personal definitions.
    Team,
}

impl Registry {
    /// Starts from the built-in catalog.
    pub fn builder() -> RegistryBuilder {
        RegistryBuilder::default()
    }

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
                let members = self.expand(listed.map(|module| &module.id), HarnessSet::ALL);
                used.extend(members.iter().filter_map(|part| Some(part.module?.id.clone().into())));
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

/// A key of a definition, and an index in the list that it holds.
pub(crate) type ListPlace = (&'static str, usize);

impl Entry {
    /// The project's file that an include refers to, unless the include ships that file's text.
    pub fn referenced_file(&self) -> Option<&ProjectPath> {
        match &self.module()?.kind {
            ModuleKind::Include(include) if include.content.is_none() => Some(&include.path),
            _ => None,
        }
    }

    /// The definition, if it is a module.
    pub fn module(&self) -> Option<&Module> {
        if let Definition::Module(module) = &self.definition { Some(module) } else { None }
    }

    /// The definition, if it is an agent.
    pub fn agent(&self) -> Option<&Agent> {
        if let Definition::Agent(agent) = &self.definition { Some(agent) } else { None }
    }

    /// The definition, if it is a flow.
    pub fn flow(&self) -> Option<&Flow> {
        if let Definition::Flow(flow) = &self.definition { Some(flow) } else { None }
    }

    /// The ids that this definition lists, each with its place in the definition.
    pub(crate) fn listed(&self) -> impl Iterator<Item = (ListPlace, DefinitionId)> {
        fn each<T: Clone + Into<DefinitionId>>(
            key: &'static str,
            ids: &[T],
        ) -> impl Iterator<Item = (ListPlace, DefinitionId)> {
            ids.iter().enumerate().map(move |(index, id)| ((key, index), id.clone().into()))
        }

        let listed: Vec<_> = match &self.definition {
            Definition::Module(module) => match module.kind.exhaustive() {
                KindRef::Bundle(bundle) => each("modules", &bundle.modules).collect(),
                KindRef::Subagent(subagent) => each("modules", &subagent.modules).collect(),
                KindRef::Section(_)
                | KindRef::Include(_)
                | KindRef::McpServer(_)
                | KindRef::Permissions(_)
                | KindRef::Hook(_)
                | KindRef::Skill(_)
                | KindRef::Transition(_)
                | KindRef::Handover(_) => Vec::new(),
            },
            Definition::Agent(agent) => {
                let modules =
                    agent.modules.iter().enumerate().filter_map(|(index, part)| match part {
                        AgentPart::Module(id) => Some((("modules", index), id.clone().into())),
                        _ => None,
                    });
                modules.chain(each("subagents", &agent.subagents)).collect()
            }
            Definition::Flow(flow) => {
                each("agents", &flow.agents).chain(each("install", &flow.install)).collect()
            }
        };
        listed.into_iter()
    }
}

impl Layer {
    pub(crate) fn rank(&self) -> u8 {
        match self {
            Self::BuiltIn => 0,
            Self::Pack(_) => 1,
            Self::Team => 2,
            Self::Project => 3,
        }
    }
}

/// `builtin`, `pack:NAME`, `project` or `team`.
impl fmt::Display for Layer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::BuiltIn => f.pad("builtin"),
            Self::Pack(name) => f.pad(&format!("pack:{name}")),
            Self::Project => f.pad("project"),
            Self::Team => f.pad("team"),
        }
    }
}

impl serde::Serialize for Layer {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
