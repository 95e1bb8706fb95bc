//! What every command is given: where to work, and where to report.

use std::io::Read;
use std::num::NonZeroUsize;
use std::time::SystemTime;

use camino::{Utf8Path, Utf8PathBuf};
use taskflow_project::fs::{FsError, Root};
use taskflow_project::install::UserFolders;
use taskflow_project::schema::{Code, Diagnostic, Hint, Level, Source, Subcommand, hint, limits};
use taskflow_project::tasks::Actor;
use taskflow_project::{Editor, Error, Project, Workspace};
use taskflow_watch::TaskWatcher;

use crate::ui::Ui;

pub(crate) struct Context {
    pub(crate) ui: Ui,
    pub(crate) folder: Option<Utf8PathBuf>,
    pub(crate) level: Level,
    pub(crate) actor: Actor,
    pub(crate) is_offline: bool,
    /// What the command line with these arguments would do, if that is for people.
    pub(crate) for_people: fn(&[String]) -> Option<&'static str>,
}

impl Context {
    /// The folder of `-C`, or the working folder.
    pub(crate) fn folder(&self) -> &Utf8Path {
        self.folder.as_deref().unwrap_or(Utf8Path::new("."))
    }

    /// The folder of the project, for a command that changes no definition or installed file.
    pub(crate) fn root(&self) -> Result<Root, Error> {
        self.found_by(|folder| Project::find_root(folder))
    }

    /// The folder in which `init` starts a project, which it makes if need be.
    pub(crate) fn new_root(&self) -> Result<Root, Error> {
        let folder = match self.level {
            Level::Global => user_folders()?.project()?,
            Level::Personal => {
                Project::find_root_to_change(self.folder()).unwrap_or(self.folder().to_owned())
            }
            Level::Team => self.folder().to_owned(),
        };
        self.root_at(Root::create(&folder)?.path())
    }

    fn found_by(&self, find: fn(&Utf8Path) -> Result<Utf8PathBuf, Error>) -> Result<Root, Error> {
        let refusal = |message: &str, help: Hint| {
            Err(Diagnostic::error(Code::NotAProject, message).help(help).into())
        };
        let folder = match self.level {
            Level::Global => Ok(user_folders()?.project()?),
            Level::Team | Level::Personal => find(self.folder()),
        };
        let has_config =
            |folder: &Utf8Path| Root::open(folder).is_ok_and(|root| root.has(self.level.config()));
        match (self.level, folder) {
            (Level::Global, Ok(folder)) if !has_config(&folder) => refusal(
                &format!("you have no global project in `{folder}`"),
                hint![
                    "Start it with ",
                    Subcommand::Init.with("--harness claude").at(Level::Global),
                    ", or name other harnesses."
                ],
            ),
            (Level::Personal, Err(Error::NotAProject { path, .. })) => refusal(
                &format!("`{path}` is not in a taskflow project"),
                hint![
                    "Run ",
                    Subcommand::Init.with("").at(Level::Personal),
                    " at the top of the repository. Git sees none of it."
                ],
            ),
            (Level::Team, Ok(folder)) if !has_config(&folder) => refusal(
                &format!("`{folder}` has personal definitions, and no project of a team's"),
                hint!["Add `--personal`, or run ", Subcommand::Init, " to start one."],
            ),
            (_, folder) => self.root_at(&folder?),
        }
    }

    pub(crate) fn root_at(&self, folder: &Utf8Path) -> Result<Root, Error> {
        let root = match self.level {
            Level::Team => not_global(Root::open(folder)?)?,
            Level::Personal => not_global(Root::open(folder)?)?.personal(),
            Level::Global => user_folders()?.open()?,
        };
        let root = root.with_threads(threads());
        Ok(if self.ui.is_json() { root } else { root.on_long_wait(crate::ui::say_waiting) })
    }

    /// The project, which must have no fault.
    pub(crate) fn project(&self) -> Result<Project, Error> {
        self.root()?.try_into()
    }

    /// The project with whatever loads. Its faults go with the command's answer, as warnings.
    pub(crate) fn workspace(&self) -> Result<Workspace, Error> {
        let workspace =
            Workspace::try_from(self.root()?)?.acting_as(self.actor).offline(self.is_offline);
        self.ui.warn_with_answer(workspace.fault_warnings());
        Ok(workspace)
    }

    pub(crate) fn task_watcher(&self) -> Result<TaskWatcher, Error> {
        TaskWatcher::new(self.root()?, self.is_offline)
    }

    pub(crate) fn wait_for_news(&self, watcher: &mut TaskWatcher) -> Result<(), Error> {
        watcher.wait(SystemTime::now, &|warning| self.ui.diagnostics(std::slice::from_ref(warning)))
    }

    /// The text of `file`, or for `-` of stdin.
    pub(crate) fn read_text(&self, file: &Utf8Path) -> Result<String, Error> {
        Ok(self.read_source(file, limits::DEFINITION_BYTES)?.text().to_owned())
    }

    /// The same with its name, for a file of at most `limit` bytes.
    pub(crate) fn read_source(&self, file: &Utf8Path, limit: u64) -> Result<Source, Error> {
        let input: Box<dyn Read> = match file.as_str() {
            "-" => Box::new(std::io::stdin()),
            _ => Box::new(fs_err::File::open(self.folder().join(file)).map_err(io_error)?),
        };
        let mut bytes = Vec::new();
        if input.take(limit + 1).read_to_end(&mut bytes).map_err(io_error)? as u64 > limit {
            let message = format!("`{file}` is over the limit of {} MiB", limit >> 20);
            return Err(Diagnostic::error(Code::Limit, message)
                .help("Shorten it, or split it in two.")
                .into());
        }
        Ok(Source::decode(file.as_str(), &bytes)?)
    }

    pub(crate) fn editor(&self) -> Result<Editor, Error> {
        Ok(self.root_to_change()?.into())
    }

    /// The folder of the project, for a command that may change definitions or installed files.
    pub(crate) fn root_to_change(&self) -> Result<Root, Error> {
        self.found_by(|folder| Project::find_root_to_change(folder))
    }
}

/// One thread for each core. Beyond a few, they only wait for each other in the kernel.
fn threads() -> NonZeroUsize {
    const MOST: NonZeroUsize = NonZeroUsize::new(4).expect("4 is not zero");
    std::thread::available_parallelism().map_or(NonZeroUsize::MIN, |cores| cores.min(MOST))
}

/// Taken for an ordinary project, the global one would install where no harness looks.
fn not_global(root: Root) -> Result<Root, Error> {
    let global = user_folders().ok().and_then(|folders| Root::open(folders.project().ok()?).ok());
    if global.is_some_and(|global| global.path() == root.path()) {
        let message = format!("`{}` is your global project", root.path());
        return Err(Diagnostic::error(Code::Usage, message).help("Add `--global`.").into());
    }
    Ok(root)
}

pub(crate) fn io_error(error: std::io::Error) -> Error {
    FsError::from(error).into()
}

/// The folders that the environment names. As in the harnesses, an empty variable is an unset one.
pub(crate) fn user_folders() -> Result<UserFolders, Error> {
    let refusal = |name: &str, problem: &str| {
        Diagnostic::error(Code::InvalidValue, format!("`{name}` {problem}"))
            .help("Set it to the folder's whole path.")
    };
    let folder = |name: &str| {
        let value = std::env::var_os(name).filter(|value| !value.is_empty());
        let path = value.map(|value| Utf8PathBuf::try_from(std::path::PathBuf::from(value)));
        path.transpose().map_err(|_| refusal(name, "is not UTF-8"))
    };
    let home = if cfg!(windows) { "USERPROFILE" } else { "HOME" };
    let mut folders = UserFolders::new(folder(home)?.ok_or_else(|| refusal(home, "is not set"))?);
    folders.config = folder("XDG_CONFIG_HOME")?;
    folders.claude = folder("CLAUDE_CONFIG_DIR")?;
    folders.codex = folder("CODEX_HOME")?;
    folders.gemini = folder("GEMINI_CLI_HOME")?;
    folders.copilot = folder("COPILOT_HOME")?;
    folders.opencode = folder("OPENCODE_CONFIG_DIR")?;
    Ok(folders)
}
