//! Stacks the layers of definitions, and runs every check on the result.

use indexmap::IndexMap;
use taskflow_schema::{
    Config, Definition, DefinitionKind, Definitions, Diagnostic, Diagnostics, LOCKED_MODULE_IDS,
    ModuleId, Origin, PackManifest, PackName, Threads,
};

use crate::faults::Unread;
use crate::registry::PackSettings;
use crate::routes::evidence::ConfigEvidence;
use crate::stack::Stack;
use crate::{Layer, Registry, catalog, locks, references, statuses, templates};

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

impl Registry {
    /// Starts from the built-in catalog.
    pub fn builder() -> RegistryBuilder {
        RegistryBuilder::default()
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

    fn stack_and_check(mut self) -> (Registry, Unread, Vec<Diagnostic>) {
        let mut stack = Stack { threads: self.threads, ..Stack::default() };
        stack.add(catalog::definitions(&self.config), &Layer::BuiltIn);
        for pack in &mut self.packs {
            stack.add(std::mem::take(&mut pack.definitions), &Layer::Pack(pack.name.clone()));
        }
        let mut baseline: Vec<ModuleId> =
            LOCKED_MODULE_IDS.iter().flat_map(|id| id.parse()).collect();
        let (mut packs, mut defaults) = (IndexMap::new(), Vec::new());
        for Pack { name, manifest, origin, .. } in &self.packs {
            let layer = Layer::Pack(name.clone());
            let install = stack.arriving(&layer, manifest, origin);
            stack.lock(&layer, manifest, origin, &install);
            packs.insert(name.clone(), PackSettings { manifest: manifest.clone(), install });
            baseline.extend(manifest.baseline.iter().cloned());
            defaults.push((layer, &manifest.vars));
        }
        stack.add(self.team, &Layer::Team);
        for definitions in self.project {
            stack.add(definitions, &Layer::Project);
        }

        let Stack { mut entries, unread, mut problems, .. } = stack;
        let settings = templates::Settings {
            config: &self.config,
            config_origin: &self.config_origin,
            defaults,
            leaves_vars_open: self.leaves_vars_open,
            unread: &unread.ids,
        };
        problems.extend(templates::render_all(&mut entries, &settings));
        let (mut extend, demands) =
            (IndexMap::<_, Vec<_>>::new(), ConfigEvidence::of(&self.config));
        let of_packs = self.packs.iter().flat_map(|pack| &pack.manifest.extend);
        for (agent, modules) in of_packs.chain(&self.config.extend) {
            extend.entry(agent.clone()).or_default().extend(modules.iter().cloned());
        }
        let mut registry = Registry::assemble(entries, baseline, extend, demands);
        registry.packs = packs;
        let manifests = self.packs.iter().map(|pack| (&pack.manifest, &pack.origin));
        let config = (&self.config, &self.config_origin);
        problems.extend(references::check(&registry, &unread.ids, config, manifests));
        problems.extend(registry.bundles.check(&registry.entries));
        // A flow that could not be read may have any status.
        if !unread.ids.iter().any(|id| id.kind() == DefinitionKind::Flow) {
            problems.extend(statuses::check(&registry));
        }
        problems.extend(registry.demands.check(&registry.routes, &self.config_origin));
        problems.extend(locks::check(&registry, &self.config_origin));
        (registry, unread, problems)
    }
}
