//! Stacks the layers of definitions, and runs every check on the result.

use std::collections::HashMap;

use indexmap::{IndexMap, IndexSet};
use taskflow_schema::{
    AgentId, Code, Config, Definition, DefinitionId, DefinitionKind, Definitions, Diagnostic,
    Diagnostics, LOCKED_MODULE_IDS, ModuleId, ModuleKind, Origin, PackManifest, PackName, Threads,
    did_you_mean,
};

use crate::bundles::BundleGraph;
use crate::faults::Unread;
use crate::packs::PackSettings;
use crate::references::References;
use crate::routes::ConfigEvidence;
use crate::{Entry, Layer, Registry, catalog, locks, lookup, routes, statuses, templates};

/// Collects what a [`Registry`] is built from, on top of the built-in catalog.
#[derive(Debug, Default)]
#[must_use]
pub struct RegistryBuilder {
    packs: Vec<Pack>,
    team: Definitions,
    project: Vec<Definitions>,
    config: Config,
    config_origin: Origin,
    leaves_vars_open: bool,
    threads: Threads,
}

/// Definitions that are shared between projects.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Pack {
    /// What the project calls it.
    pub name: PackName,
    /// Its definitions.
    pub definitions: Definitions,
    /// What it locks, what it adds to the baseline, and what it installs where a config pins it.
    pub manifest: PackManifest,
    /// Where the manifest came from.
    pub origin: Origin,
}

impl Pack {
    /// A pack that locks nothing and adds nothing to the baseline.
    pub fn new(name: PackName, definitions: Definitions) -> Self {
        Self { name, definitions, manifest: PackManifest::default(), origin: Origin::default() }
    }
}

impl RegistryBuilder {
    /// Adds one definition of the project's own.
    pub fn define(self, definition: impl Into<Definition>) -> Self {
        self.project(Definitions::from_iter([definition]))
    }

    /// Adds definitions of the project's own.
    pub fn project(mut self, definitions: Definitions) -> Self {
        self.project.push(definitions);
        self
    }

    /// Lays a team's definitions beneath the project's own, which are then one person's.
    pub fn team(self, team: Definitions) -> Self {
        Self { team, ..self }
    }

    /// Adds a pack.
    pub fn pack(mut self, pack: Pack) -> Self {
        self.packs.push(pack);
        self
    }

    /// Applies the config's `extend` and `evidence`, and has the items in its `install` checked.
    pub fn config(self, config: &Config, origin: Origin) -> Self {
        Self { config: config.clone(), config_origin: origin, ..self }
    }

    /// Lets a template whose variable has no value stay as it is written. A pack is checked that
    /// way, since such variables are for each project to give.
    pub fn leave_vars_open(self) -> Self {
        Self { leaves_vars_open: true, ..self }
    }

    /// Has the definitions checked on `threads`.
    pub fn on(self, threads: Threads) -> Self {
        Self { threads, ..self }
    }

    /// Checks everything, and reports every problem at once.
    pub fn build(self) -> Result<Registry, Diagnostics> {
        self.build_or_inspect(|_| Vec::new())
    }

    /// Like [`build`](Self::build). If that fails, `inspect` adds what a later stage finds in the
    /// faulty registry, so that the user need not run again to learn of it.
    pub fn build_or_inspect(
        self,
        inspect: impl FnOnce(&Registry) -> Vec<Diagnostic>,
    ) -> Result<Registry, Diagnostics> {
        let (mut registry, _, mut problems) = self.stack_and_check();
        if problems.iter().any(Diagnostic::is_error) {
            problems.extend(inspect(&registry));
        }
        registry.warnings = Diagnostics::check(problems)?;
        Ok(registry)
    }

    /// Like [`build`](Self::build), but gives what loads beside the problems of what does not.
    pub fn build_with_faults(self) -> (Registry, Vec<Diagnostic>) {
        let (mut registry, unread, problems) = self.stack_and_check();
        let problems = Diagnostics::check(problems).unwrap_or_else(|all| all.to_vec());
        registry.warnings =
            problems.iter().filter(|problem| !problem.is_error()).cloned().collect();
        if registry.warnings.len() < problems.len() {
            registry = registry.isolate_faults(&unread, &problems);
        }
        (registry, problems)
    }

    fn stack_and_check(self) -> (Registry, Unread, Vec<Diagnostic>) {
        let mut stack = Stack { threads: self.threads, ..Stack::default() };
        stack.add(catalog::definitions(&self.config), &Layer::BuiltIn);
        let mut manifests = Vec::new();
        for pack in self.packs {
            let layer = Layer::Pack(pack.name);
            stack.add(pack.definitions, &layer);
            manifests.push((layer, pack.manifest, pack.origin));
        }
        let mut baseline: Vec<ModuleId> =
            LOCKED_MODULE_IDS.iter().flat_map(|id| id.parse()).collect();
        let mut packs = IndexMap::new();
        for (layer, manifest, origin) in &manifests {
            let install = stack.arriving(layer, manifest, origin);
            stack.lock(layer, manifest, origin, &install);
            if let Layer::Pack(name) = layer {
                packs.insert(name.clone(), PackSettings { manifest: manifest.clone(), install });
            }
            baseline.extend(manifest.baseline.iter().cloned());
        }
        stack.add(self.team, &Layer::Team);
        for definitions in self.project {
            stack.add(definitions, &Layer::Project);
        }

        let Stack { mut entries, unread, mut problems, .. } = stack;
        let settings = templates::Settings {
            config: &self.config,
            config_origin: &self.config_origin,
            defaults: manifests
                .iter()
                .map(|(layer, manifest, _)| (layer, &manifest.vars))
                .collect(),
            leaves_vars_open: self.leaves_vars_open,
            unread: &unread.ids,
        };
        problems.extend(templates::render_all(&mut entries, &settings));
        let mut registry = Registry::assemble(
            entries,
            baseline,
            self.config.extend.clone(),
            ConfigEvidence::of(&self.config),
        );
        registry.packs = packs;
        let mut references = References::new(&registry, &unread.ids);
        references.check_entries();
        references.check_config(&self.config, &self.config_origin);
        for (_, manifest, origin) in &manifests {
            references.check_modules(&manifest.baseline, "the pack's baseline", origin, "baseline");
        }
        problems.extend(references.into_problems());
        problems.extend(registry.cycles());
        // A flow that could not be read may have any status.
        if !unread.ids.iter().any(|id| id.kind() == DefinitionKind::Flow) {
            problems.extend(statuses::check(&registry));
        }
        problems.extend(registry.check_demands(&self.config_origin));
        problems.extend(locks::check(&registry, &self.config_origin));
        (registry, unread, problems)
    }
}

impl Registry {
    /// Derives the graph and the route tables. They tolerate faults, which the checks then report.
    pub(crate) fn assemble(
        entries: IndexMap<DefinitionId, Entry>,
        baseline: Vec<ModuleId>,
        extend: IndexMap<AgentId, Vec<ModuleId>>,
        demands: ConfigEvidence,
    ) -> Self {
        let bundles = BundleGraph::new(&entries);
        let mut registry = Self {
            entries,
            bundles,
            baseline,
            extend,
            packs: IndexMap::new(),
            demands,
            routes: IndexMap::new(),
            warnings: Vec::new(),
            faults: HashMap::new(),
            has_faults: false,
        };
        let flows = registry.entries().filter_map(Entry::flow);
        registry.routes =
            flows.map(|flow| (flow.id.clone(), routes::table(&registry, flow))).collect();
        registry
    }
}

#[derive(Default)]
pub(crate) struct Stack {
    pub(crate) entries: IndexMap<DefinitionId, Entry>,
    pub(crate) unread: Unread,
    pub(crate) problems: Vec<Diagnostic>,
    threads: Threads,
}

impl Stack {
    fn add(&mut self, definitions: Definitions, layer: &Layer) {
        self.problems.extend(definitions.problems);
        self.unread.ids.extend(definitions.broken);
        self.unread.routeless.extend(definitions.routeless);
        self.entries.reserve(definitions.found.len());
        let problems = self.threads.map(&definitions.found, |(one, origin)| one.problems(origin));
        for ((definition, origin), problems) in definitions.found.into_iter().zip(problems) {
            self.problems.extend(problems);
            let id = definition.id();
            let locked = *layer == Layer::BuiltIn && is_locked_when_shipped(&definition);
            let entry = Entry {
                definition,
                origin,
                layer: layer.clone(),
                locked,
                replaces: None,
                template: None,
            };
            if let Some(refusal) = self.refusal(&id, &entry) {
                self.problems.push(refusal.at(entry.origin.locate("id")));
                self.unread.ids.insert(id);
            } else if let Some(earlier) = self.entries.get_mut(&id) {
                let replaced = std::mem::replace(earlier, entry);
                earlier.replaces = Some(Box::new(replaced));
            } else {
                self.entries.insert(id, entry);
            }
        }
    }

    /// Why `entry` cannot take the id `id`.
    fn refusal(&self, id: &DefinitionId, entry: &Entry) -> Option<Diagnostic> {
        let (kind, name) = (id.kind(), id.as_str());
        let Some(earlier) = self.entries.get(id) else {
            if id.is_custom() || entry.layer == Layer::BuiltIn {
                return None;
            }
            let built_in = self.entries.keys().take_while(|other| !other.is_custom());
            let candidates =
                built_in.filter(|other| other.kind() == kind).map(DefinitionId::as_str);
            let own = format!(
                "Ids of your own start with `custom:`, as in `custom:{}`.",
                taskflow_schema::slug(name)
            );
            let message = format!("there is no built-in {kind} `{name}` to override");
            return Some(
                Diagnostic::error(Code::ReservedId, message)
                    .help(did_you_mean(name, candidates, own)),
            );
        };
        if earlier.layer.rank() == entry.layer.rank() {
            let other =
                earlier.origin.locate("id").map(|place| format!("; the first is at {place}"));
            let message = format!("{kind} `{name}` is defined twice{}", other.unwrap_or_default());
            let help = match entry.layer {
                Layer::Project | Layer::Team => "Give one of them another `id`.",
                _ => "Give one of them another `id` at its source, or remove one pack.",
            };
            return Some(Diagnostic::error(Code::DuplicateId, message).help(help));
        }
        earlier.locked.then(|| {
            let by = if let Layer::Pack(pack) = &earlier.layer {
                format!(" by the pack `{pack}`")
            } else {
                String::new()
            };
            Diagnostic::error(
                Code::Locked,
                format!("{kind} `{name}` is locked{by}, and cannot be overridden"),
            )
            .help("Give your definition an id of its own, and add it to an agent with `extend`.")
        })
    }

    /// Locks what a pack's manifest names, and the members of the bundles among that.
    ///
    /// An agent that is `arriving` locks the pack's modules that it lists. Any other does not,
    /// since projects of the first release may override those.
    fn lock(
        &mut self,
        layer: &Layer,
        manifest: &PackManifest,
        origin: &Origin,
        arriving: &IndexSet<DefinitionId>,
    ) {
        let mut pending = Vec::new();
        for (index, reference) in manifest.locked.iter().enumerate() {
            let ids = lookup::candidates(reference.as_str(), None);
            let before = pending.len();
            pending.extend(
                ids.filter(|id| self.entries.contains_key(id) || self.unread.ids.contains(id)),
            );
            if pending.len() == before {
                let own = self
                    .entries
                    .iter()
                    .filter(|(_, entry)| entry.layer == *layer)
                    .map(|(id, _)| id.as_str());
                self.problems.push(
                    Diagnostic::error(
                        Code::UnknownId,
                        format!("the pack locks `{reference}`, which is not defined"),
                    )
                    .at(origin.locate(&format!("locked/{index}")))
                    .help(did_you_mean(
                        reference.as_str(),
                        own,
                        "Define it, or take it off the list.",
                    )),
                );
            }
        }
        let agents = pending.iter().filter(|id| arriving.contains(*id));
        let agents =
            agents.filter_map(|id| self.entries.get(id).filter(|one| one.agent().is_some()));
        let listed = agents.flat_map(|agent| agent.listed().map(|(_, module)| module));
        let is_packs =
            |id: &DefinitionId| self.entries.get(id).is_some_and(|one| one.layer == *layer);
        pending.extend(Vec::from_iter(listed.filter(is_packs)));
        while let Some(id) = pending.pop() {
            if let Some(entry) = self.entries.get_mut(&id).filter(|entry| !entry.locked) {
                entry.locked = true;
                if entry.module().is_some() {
                    pending.extend(entry.listed().map(|(_, member)| member));
                }
            }
        }
    }
}

fn is_locked_when_shipped(definition: &Definition) -> bool {
    let Definition::Module(module) = definition else { return false };
    LOCKED_MODULE_IDS.contains(&module.id.as_str())
        || matches!(module.kind, ModuleKind::Transition(_) | ModuleKind::Handover(_))
}
