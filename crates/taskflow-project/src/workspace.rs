//! A project as it is while people work on it: perhaps with faults, perhaps with unsaved text.

use std::collections::BTreeMap;
use std::sync::Arc;

use camino::Utf8Path;
use taskflow_compose::{IncludedFiles, Role};
use taskflow_fs::{File, Lock, Root};
use taskflow_resolve::{Details, Registry, Routes, Summary};
use taskflow_schema::{Code, Config, Diagnostic, Harness, ProjectPath, Threads};
use taskflow_tasks::{Actor, Tasks};

use crate::config_file::ConfigFile;
use crate::sources::Sources;
use crate::tree::{Skills, Tree};
use crate::{Error, Explained, Project};

/// Every definition of a project that loads, and the problems of those that do not.
///
/// One bad file stops only what depends on it. Nothing can be installed from a workspace, so it
/// does not read the supporting files of skills, nor ask git what it ignores;
/// [`to_project`](Self::to_project) does both.
///
/// ```
/// use taskflow_project::Workspace;
///
/// # let folder = tempfile::tempdir()?;
/// # let root = camino::Utf8Path::from_path(folder.path()).unwrap();
/// # taskflow_project::Editor::open(root)?.init(&Default::default())?;
/// let draft = (".taskflow/modules/style.json".parse()?, Some("{ oops".to_owned()));
/// let workspace = Workspace::open(root)?.with_unsaved([draft])?;
/// assert_eq!(workspace.problems()[0].code, "syntax");
/// assert!(workspace.tasks().list().is_ok());
/// assert!(workspace.to_project().is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct Workspace {
    /// Its registry may have faults, so it must never be handed out.
    pub(crate) project: Project,
    problems: Vec<Diagnostic>,
    /// The disk as it was read, and the unsaved text that lies over it.
    saved: Arc<Saved>,
    pub(crate) unsaved: Unsaved,
    actor: Actor,
    is_offline: bool,
}

#[derive(Debug, Clone)]
struct Saved {
    config: ConfigFile,
    sources: Sources,
}

/// Each file, or `None` for one that is to be deleted.
pub(crate) type Unsaved = BTreeMap<ProjectPath, Option<File>>;

impl Workspace {
    /// Reads the project whose `.taskflow/` is in `root`. Only a bad config or disk stops this.
    pub fn open(root: impl AsRef<Utf8Path>) -> Result<Self, Error> {
        Root::open(root)?.try_into()
    }

    /// The same workspace, whose [`tasks`](Self::tasks) are for another caller than a person.
    #[must_use]
    pub fn acting_as(self, actor: Actor) -> Self {
        Self { actor, ..self }
    }

    /// The same workspace, whose [`tasks`](Self::tasks) stay off the network if `is_offline`.
    #[must_use]
    pub fn offline(self, is_offline: bool) -> Self {
        Self { is_offline, ..self }
    }

    /// The same workspace as it would be if each of `files` had this text, or for `None` were gone.
    ///
    /// A path is the config's, or one below `.taskflow/modules/`, `agents/` or `flows/`.
    pub fn with_unsaved(
        &self,
        files: impl IntoIterator<Item = (ProjectPath, Option<String>)>,
    ) -> Result<Self, Error> {
        let with_mode = |(path, text): (ProjectPath, Option<String>)| {
            let saved = &self.saved.sources.own.files;
            let is_executable = saved.iter().any(|file| file.executable && file.path == path);
            (path, text.map(|text| File::new(text.into_bytes()).with_executable(is_executable)))
        };
        self.with_files(files.into_iter().map(with_mode).collect())
    }

    /// The config and the project's own definition files, with the unsaved ones.
    pub(crate) fn own_files(&self) -> Result<(ConfigFile, Tree), Error> {
        let Saved { config, sources } = Saved::clone(&self.saved).overlaid(&self.unsaved)?;
        Ok((config, sources.own))
    }

    pub(crate) fn with_files(&self, files: Unsaved) -> Result<Self, Error> {
        let mut unsaved = self.unsaved.clone();
        unsaved.extend(files);
        Self::assemble(&self.project.root, Arc::clone(&self.saved), unsaved)
            .map(|changed| changed.acting_as(self.actor).offline(self.is_offline))
    }

    /// The whole project, read afresh, with the unsaved text. Any fault in it is an error.
    pub fn to_project(&self) -> Result<Project, Error> {
        let root = &self.project.root;
        Lock::of(root).read(|| {
            let Saved { config, sources } =
                Saved::read(root, Skills::Whole)?.overlaid(&self.unsaved)?;
            Project::assemble(root, &config, sources)
        })
    }

    /// The errors and warnings of the definitions, in the order of their files.
    pub fn problems(&self) -> &[Diagnostic] {
        &self.problems
    }

    /// Its errors as warnings, for an answer that is given in spite of them.
    pub fn fault_warnings(&self) -> Vec<Diagnostic> {
        let errors = self.problems.iter().filter(|problem| problem.is_error());
        errors.cloned().map(Diagnostic::into_warning).collect()
    }

    /// The project's folder.
    pub fn root(&self) -> &Utf8Path {
        self.project.root()
    }

    /// The threads on which its files are read.
    pub fn threads(&self) -> Threads {
        self.project.root.threads()
    }

    /// Its config.
    pub fn config(&self) -> &Config {
        self.project.config()
    }

    /// The definitions that load. Unlike a project's, they may refer to some that do not.
    ///
    /// A flow whose moves or handovers a fault could change is left out.
    pub fn registry(&self) -> &Registry {
        self.project.registry()
    }

    /// The text of the project's files that includes refer to.
    pub fn included_files(&self) -> &IncludedFiles {
        self.project.included_files()
    }

    /// The project's tasks. Those of a flow that was left out can be listed, but not moved.
    pub fn tasks(&self) -> Tasks<'_> {
        self.project.tasks().acting_as(self.actor).offline(self.is_offline)
    }

    /// Like [`Project::list`].
    pub fn list(&self) -> Vec<Summary> {
        self.project.list()
    }

    /// Like [`Project::show`].
    pub fn show(&self, name: &str) -> Result<Details, Error> {
        self.project.show(name).map_err(|error| self.with_causes(error))
    }

    /// Like [`Project::routes`].
    pub fn routes(&self, flow: Option<&str>) -> Result<&Routes, Error> {
        self.project.routes(flow).map_err(|error| self.with_causes(error))
    }

    /// Like [`Project::compose_for`]. A prompt that would lack a broken module is refused.
    pub fn compose_for(
        &self,
        agent: &str,
        flow: Option<&str>,
        harness: Harness,
    ) -> Result<Role, Error> {
        let composed =
            self.require_whole(agent).and_then(|()| self.project.compose_for(agent, flow, harness));
        composed.map_err(|error| self.with_causes(error))
    }

    /// Like [`Project::explain`]. A prompt that would lack a broken module is refused.
    pub fn explain(&self, agent: &str) -> Result<Explained, Error> {
        let explained = self.require_whole(agent).and_then(|()| self.project.explain(agent));
        explained.map_err(|error| self.with_causes(error))
    }

    /// The tasks, unless an installed flow was left out: its gates could then not be kept.
    pub fn gated_tasks(&self) -> Result<Tasks<'_>, Error> {
        for flow in &self.project.selection().flows {
            self.routes(Some(flow.as_str()))?;
        }
        Ok(self.tasks())
    }

    fn require_whole(&self, agent: &str) -> Result<(), Error> {
        if let Some(subagent) = self.project.subagent_called(agent) {
            return Ok(self.registry().require_whole(&subagent.id.clone().into())?);
        }
        let Ok(agent) = self.registry().find_agent(agent) else { return Ok(()) };
        Ok(self.registry().require_whole(&agent.id.clone().into())?)
    }

    /// Something that is unusable because of a fault is reported with the faults themselves.
    pub(crate) fn with_causes(&self, error: Error) -> Error {
        match error {
            Error::Lookup(lookup @ taskflow_resolve::LookupError::Broken { .. }) => {
                let causes = self.problems.iter().filter(|problem| problem.is_error()).cloned();
                let all = causes.chain([lookup.diagnostic()]).collect();
                taskflow_schema::Diagnostics::check(all).err().map_or(lookup.into(), Error::from)
            }
            other => other,
        }
    }

    /// Reads the project in `root`, for a caller that holds its lock.
    pub(crate) fn load(root: &Root) -> Result<Self, Error> {
        let read = |skills| Self::assemble(root, Saved::read(root, skills)?.into(), Unsaved::new());
        let workspace = read(Skills::DefinitionOnly)?;
        // A hook's script may lie among a skill's supporting files.
        let lacks_a_script =
            workspace.problems.iter().any(|problem| problem.code == Code::MissingFile);
        if lacks_a_script { read(Skills::Whole) } else { Ok(workspace) }
    }

    fn assemble(root: &Root, saved: Arc<Saved>, unsaved: Unsaved) -> Result<Self, Error> {
        let Saved { config: file, sources } = Saved::clone(&saved).overlaid(&unsaved)?;
        let (config, config_origin) = (file.config().clone(), file.origin());
        let builder = sources.into_builder().config(&config, config_origin.clone());
        let (registry, mut problems) = builder.build_with_faults();
        let project = Project::of(root, config, config_origin, registry);
        project.drop_accepted(&mut problems);
        Ok(Self { project, problems, saved, unsaved, actor: Actor::Person, is_offline: false })
    }
}

impl TryFrom<Root> for Workspace {
    type Error = Error;

    fn try_from(root: Root) -> Result<Self, Error> {
        Lock::of(&root).read(|| Self::load(&root))
    }
}

impl Saved {
    fn read(root: &Root, skills: Skills) -> Result<Self, Error> {
        let file = ConfigFile::require(root)?;
        let sources = Sources::read_with(root, file.config(), skills)?;
        Ok(Self { config: file, sources })
    }

    fn overlaid(mut self, unsaved: &Unsaved) -> Result<Self, Error> {
        let base = self.sources.own.base.clone();
        let is_definition = |path: &ProjectPath| {
            let mut kinds = taskflow_schema::DefinitionKind::ALL.iter();
            kinds.any(|kind| path.below(format!("{base}/{}", kind.folder())).is_some())
        };
        let mut definitions = BTreeMap::new();
        for (path, file) in unsaved {
            if let Some(file) = file.as_ref().filter(|_| *path == self.config.source().file()) {
                self.config = self.config.with_bytes(file.bytes())?;
            } else if is_definition(path) {
                definitions.insert(path, file.as_ref());
            } else {
                let message = format!("`{path}` is no place for a definition");
                let help = format!("Use a path below `{base}/modules/`, `agents/` or `flows/`.");
                return Err(Diagnostic::error(Code::InvalidValue, message).help(help).into());
            }
        }
        if !definitions.is_empty() {
            self.sources.own.replace(&definitions);
        }
        self.sources.packs.retain(|name, _| self.config.config().packs.contains_key(name));
        Ok(self)
    }
}
