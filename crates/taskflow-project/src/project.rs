//! A project, read into memory once.

use camino::{Utf8Path, Utf8PathBuf};
use taskflow_compose::IncludedFiles;
use taskflow_fs::{Lock, Root};
use taskflow_git::Worktree;
use taskflow_install::Wanted;
use taskflow_resolve::{Arrival, Registry, Routes, Selection};
use taskflow_schema::{
    Code, Config, Diagnostic, Level, Origin, PackName, Reference, Subcommand, hint,
};
use taskflow_tasks::Tasks;

use crate::Error;
use crate::config_file::ConfigFile;
use crate::included::Included;
use crate::sources::Sources;
use crate::tree::Skills;

/// A project's config and definitions, checked. Open it again to see later edits to them.
#[derive(Debug, Clone)]
pub struct Project {
    pub(crate) root: Root,
    pub(crate) config: Config,
    pub(crate) config_origin: Origin,
    pub(crate) registry: Registry,
    pub(crate) included: Included,
    /// The packs whose copies in the project no longer match their pins.
    pub(crate) edited_packs: Vec<PackName>,
}

impl Project {
    /// Reads the project whose `.taskflow/` is in `root`, and reports every problem in it.
    pub fn open(root: impl AsRef<Utf8Path>) -> Result<Self, Error> {
        Root::open(root)?.try_into()
    }

    /// The nearest folder, from `start` upward, that has a `.taskflow/config.json`, or personal
    /// definitions without one.
    pub fn find_root(start: impl AsRef<Utf8Path>) -> Result<Utf8PathBuf, Error> {
        Self::nearest(&Root::open(start)?)
    }

    fn nearest(start: &Root) -> Result<Utf8PathBuf, Error> {
        let root = start.ancestors().find(|folder| {
            [Level::Team, Level::Personal].iter().any(|level| folder.has(level.config()))
        });
        root.map(|root| root.path().to_owned())
            .ok_or_else(|| Error::NotAProject { path: start.path().to_owned() })
    }

    /// Like [`find_root`](Self::find_root), but refuses a project that lies above the git
    /// repository of `start`. Use it before you change definitions or installed files.
    pub fn find_root_to_change(start: impl AsRef<Utf8Path>) -> Result<Utf8PathBuf, Error> {
        Self::nearest_in_repository(&Root::open(start)?)
    }

    fn nearest_in_repository(start: &Root) -> Result<Utf8PathBuf, Error> {
        let root = Self::nearest(start)?;
        let inner = Worktree::around(start.path()).filter(|inner| !root.starts_with(inner.top()));
        let Some(top) = inner.as_ref().map(Worktree::top) else { return Ok(root) };
        let message = format!(
            "the nearest taskflow project, `{root}`, lies outside the git repository `{top}`"
        );
        let quoted = shlex::try_quote(root.as_str()).unwrap_or_default();
        let otherwise = format!("or add `-C {quoted}` to change that one.");
        let init = hint![Subcommand::Init, " to start a project in this repository, "];
        Err(Error::invalid(Code::NotAProject, message, hint!["Run ", init, otherwise]))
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
        self.registry.select(&self.registry.items(&self.config)).unwrap_or_default()
    }

    /// The text of the project's files that includes refer to.
    pub fn included_files(&self) -> &IncludedFiles {
        &self.included.files
    }

    /// The route table of `flow`. `None` means the only installed flow, or else `default`.
    pub fn routes(&self, flow: Option<&str>) -> Result<&Routes, Error> {
        Ok(self.registry.chosen_routes(flow, &self.selection())?)
    }

    /// The project's tasks.
    pub fn tasks(&self) -> Tasks<'_> {
        Tasks::new(&self.root, &self.registry, &self.config).bound_by_base(rules_in)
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
        Ok(Self { edited_packs, ..Self::of(root, config, config_origin, registry) })
    }

    pub(crate) fn of(
        root: &Root,
        config: Config,
        config_origin: Origin,
        registry: Registry,
    ) -> Self {
        let included = Included::read(root, &registry);
        let (root, config) = (root.clone(), at_level(root.level(), config, &registry));
        Self { root, config, config_origin, registry, included, edited_packs: Vec::new() }
    }
}

impl TryFrom<Root> for Project {
    type Error = Error;

    fn try_from(root: Root) -> Result<Self, Error> {
        Lock::of(&root).read(|| Self::load(&root, &ConfigFile::require(&root)?))
    }
}

/// The definitions that load in `folder`, with their config.
fn rules_in(folder: &Utf8Path) -> Option<(Registry, Config)> {
    let root = &Root::open(folder).ok()?;
    let file = ConfigFile::require(root).ok()?;
    let config = file.config().clone();
    let sources = Sources::read_with(root, &config, Skills::DefinitionOnly).ok()?;
    let (registry, _) = sources.into_builder().config(&config, file.origin()).build_with_faults();
    Some((registry, config))
}

/// `config` as it applies at `level`. At the personal level, all that packs install is skipped.
pub(crate) fn at_level(level: Level, mut config: Config, registry: &Registry) -> Config {
    if level == Level::Personal {
        for Arrival { pack, id, .. } in registry.arrivals(&config) {
            config.packs[&pack].skip.extend(id.to_string().parse::<Reference>());
        }
    }
    config
}

/// The names that two definitions want, among the items that a faulty registry still has.
pub(crate) fn collisions(faulty: &Registry, config: &Config) -> Vec<Diagnostic> {
    let mut config = config.clone();
    config.install.retain(|item| faulty.select(std::slice::from_ref(item)).is_ok());
    let problems = Wanted::new(faulty, &config, &IncludedFiles::new()).err().into_iter().flatten();
    problems.filter(|problem| problem.code == Code::Collision).collect()
}
