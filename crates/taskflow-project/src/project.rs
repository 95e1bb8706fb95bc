//! A project, read into memory once.

use camino::{Utf8Path, Utf8PathBuf};
use taskflow_compose::{IncludedFiles, Options, Role};
use taskflow_fs::Root;
use taskflow_install::{Action, Change, Plan, Policy, Wanted};
use taskflow_resolve::{Registry, Routes, Selection};
use taskflow_schema::{Config, Diagnostic, Harness, Origin, PackName};
use taskflow_tasks::Tasks;

use crate::Error;
use crate::config_file::ConfigFile;
use crate::included::Included;
use crate::packs::vendored;
use crate::sources::Sources;

/// The folder that makes a folder a project.
pub(crate) const FOLDER: &str = ".taskflow";

/// A project's config and definitions, checked. Open it again to see later edits to them.
#[derive(Debug, Clone)]
pub struct Project {
    pub(crate) root: Root,
    pub(crate) config: Config,
    pub(crate) config_origin: Origin,
    pub(crate) registry: Registry,
    pub(crate) included: Included,
    /// The packs whose vendored copies no longer match their pins.
    edited_packs: Vec<PackName>,
}

impl Project {
    /// Reads the project whose `.taskflow/` is in `root`, and reports every problem in it.
    pub fn open(root: impl AsRef<Utf8Path>) -> Result<Self, Error> {
        let root = Root::open(root)?;
        Self::load(&root, &ConfigFile::require(&root)?)
    }

    /// The nearest folder, from `start` upward, that has a `.taskflow/config.json`.
    pub fn find_root(start: impl AsRef<Utf8Path>) -> Result<Utf8PathBuf, Error> {
        let start = Root::open(start)?;
        let root = start
            .path()
            .ancestors()
            .find(|folder| folder.join(FOLDER).join("config.json").exists());
        root.map(Utf8Path::to_owned)
            .ok_or_else(|| Error::NotAProject { path: start.path().to_owned() })
    }

    /// The project's folder.
    pub fn root(&self) -> &Utf8Path {
        self.root.path()
    }

    /// Its config.
    pub fn config(&self) -> &Config {
        &self.config
    }

    /// Its definitions, with the built-in ones and those of its packs.
    pub fn registry(&self) -> &Registry {
        &self.registry
    }

    /// The flows, agents and modules that its config installs.
    pub fn selection(&self) -> Selection {
        self.registry.select(&self.config.install).unwrap_or_default()
    }

    /// The text of the project's files that includes refer to.
    pub fn included_files(&self) -> &IncludedFiles {
        &self.included.files
    }

    /// The route table of `flow`. `None` means the only installed flow, or else `default`.
    pub fn routes(&self, flow: Option<&str>) -> Result<&Routes, Error> {
        Ok(self.registry.chosen_routes(flow, &self.selection())?)
    }

    /// The role Markdown of an agent, outside any flow, for Claude Code, with `@` lines intact.
    pub fn compose(&self, agent: &str) -> Result<Role, Error> {
        self.compose_for(agent, None, Harness::Claude)
    }

    /// Like [`compose`](Self::compose), for `harness`, with the moves and handovers of `flow`.
    pub fn compose_for(
        &self,
        agent: &str,
        flow: Option<&str>,
        harness: Harness,
    ) -> Result<Role, Error> {
        let agent = self.registry.find_agent(agent)?;
        let flow = flow
            .map(|flow| self.registry.find_routes(flow))
            .transpose()?
            .map(|routes| routes.flow().clone());
        let options = Options::default().in_flows(flow.as_slice()).read_by(harness);
        Ok(taskflow_compose::compose(&self.registry, agent, &options)?)
    }

    /// The project's tasks.
    pub fn tasks(&self) -> Tasks<'_> {
        Tasks::new(&self.root, &self.registry, &self.config)
    }

    /// Every file and entry that the project should have.
    pub fn wanted(&self) -> Result<Wanted, Error> {
        let files =
            self.included.for_install(&self.registry, &self.selection(), self.config.harnesses)?;
        Ok(Wanted::new(&self.registry, &self.config, files)?)
    }

    /// What would bring the disk, as it is now, in line with the definitions.
    pub fn plan(&self) -> Result<Plan, Error> {
        self.plan_with(Policy::Refuse)
    }

    /// Like [`plan`](Self::plan), with a say in what happens to files that are in the way.
    pub fn plan_with(&self, policy: Policy) -> Result<Plan, Error> {
        let mut plan = Plan::new(&self.root, &self.wanted()?, policy)?;
        self.edited_packs().for_each(|conflict| plan.note(conflict));
        Ok(plan)
    }

    pub(crate) fn edited_packs(&self) -> impl Iterator<Item = Change> {
        self.edited_packs.iter().map(|name| {
            let mut change = Change::new(Action::Conflict, vendored::folder_of(name));
            let message =
                format!("the vendored copy of the pack `{name}` differs from what the config pins");
            let help = format!(
                "Restore `{}` from git, or with `taskflow pack update {name}`. If only clones \
                 differ, git ignores one of its files: commit them with `git add --force`. \
                 To change what a pack says, use `extend` or `taskflow eject`.",
                change.path
            );
            let pin = self.config_origin.locate(&format!("packs/{name}/hash"));
            change.conflict = Some(Diagnostic::error("pack-edited", message).at(pin).help(help));
            change
        })
    }

    pub(crate) fn load(root: &Root, file: &ConfigFile) -> Result<Self, Error> {
        Self::assemble(root, file, Sources::read(root, file.config())?)
    }

    pub(crate) fn assemble(
        root: &Root,
        file: &ConfigFile,
        sources: Sources,
    ) -> Result<Self, Error> {
        let (config, config_origin) = (file.config().clone(), file.origin());
        let edited = sources.packs.iter().filter(|(name, copy)| {
            config.packs.get(*name).is_some_and(|pin| pin.hash != copy.hash())
        });
        let edited_packs = edited.map(|(name, _)| name.clone()).collect();
        let builder = sources.into_builder().config(&config, config_origin.clone());
        let registry = builder.build_or_inspect(|faulty| collisions(faulty, &config))?;
        let included = Included::read(root, &registry);
        Ok(Self { root: root.clone(), config, config_origin, registry, included, edited_packs })
    }
}

/// The names that two definitions want, among the items that a faulty registry still has.
fn collisions(faulty: &Registry, config: &Config) -> Vec<Diagnostic> {
    let mut config = config.clone();
    config.install.retain(|item| faulty.select(std::slice::from_ref(item)).is_ok());
    let problems = Wanted::new(faulty, &config, &IncludedFiles::new()).err().into_iter().flatten();
    problems.filter(|problem| problem.code == "collision").collect()
}
