//! One definition of a registry, with its layer and what its template renders to.

use std::fmt;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use taskflow_schema::{
    Agent, AgentPart, Definition, DefinitionId, Diagnostic, Flow, HarnessSet, KindRef, Module,
    ModuleId, ModuleKind, Origin, PackName, ProjectPath,
};

/// Every entry by its id: built-in ones first, then those of packs, then the project's.
pub(crate) type Entries = IndexMap<DefinitionId, Entry>;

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
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema), schemars(with = "String"))]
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

/// A template as it is written, and the results of rendering it.
#[derive(Debug)]
pub(crate) struct Template {
    pub(crate) written: Definition,
    /// Each different result, with the harnesses that get it.
    pub(crate) variants: Vec<(HarnessSet, Result<Definition, Diagnostic>)>,
    /// The modules that it includes for any harness, directly or not.
    pub(crate) includes: IndexSet<ModuleId>,
}

/// The help for an override of something that is locked.
pub(crate) const EXTEND_INSTEAD: &str =
    "Give your definition an id of its own, and add it to an agent with `extend`.";

/// A key of a definition, and an index in the list that it holds.
pub(crate) type ListPlace = (&'static str, usize);

impl Entry {
    /// The definition as its file has it. [`definition`](Self::definition) has a template rendered.
    pub fn written(&self) -> &Definition {
        self.template.as_ref().map_or(&self.definition, |template| &template.written)
    }

    /// The definition as the first harness of `audience` gets it, or why its template fails there.
    pub fn read_by(&self, audience: HarnessSet) -> Result<&Definition, &Diagnostic> {
        let variant_for = |harness| self.variants().find(|(readers, _)| readers.contains(harness));
        audience.iter().find_map(variant_for).map_or(Ok(&self.definition), |(_, got)| got.as_ref())
    }

    /// Like [`read_by`](Self::read_by), for a module. If the template fails, returns the module in
    /// [`definition`](Self::definition).
    pub(crate) fn module_read_by(&self, audience: HarnessSet) -> Option<&Module> {
        match self.read_by(audience) {
            Ok(Definition::Module(module)) => Some(module),
            _ => self.module(),
        }
    }

    /// Whether its template gives some harnesses of `audience` another result than the rest.
    pub fn differs_within(&self, audience: HarnessSet) -> bool {
        self.variants().filter(|(readers, _)| readers.overlaps(audience)).nth(1).is_some()
    }

    /// The modules that its template includes, directly or not.
    pub fn includes(&self) -> impl Iterator<Item = &ModuleId> {
        self.template.iter().flat_map(|template| &template.includes)
    }

    fn variants(&self) -> impl Iterator<Item = &(HarnessSet, Result<Definition, Diagnostic>)> {
        self.template.iter().flat_map(|template| &template.variants)
    }

    /// Its file, unless it is built in.
    pub fn file(&self) -> Option<&str> {
        self.origin.file().filter(|_| self.layer != Layer::BuiltIn)
    }

    /// Where the definition that it overrides comes from.
    pub fn overridden_layer(&self) -> Option<&Layer> {
        self.replaces.as_ref().map(|replaced| &replaced.layer)
    }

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
                let parts = agent.modules.iter().enumerate();
                let modules = parts.filter_map(|(index, part)| match part {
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
