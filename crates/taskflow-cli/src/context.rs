//! What every command is given: where to work, and where to report.

use camino::{Utf8Path, Utf8PathBuf};
use taskflow_project::fs::{FsError, Root};
use taskflow_project::{Editor, Error, Project, Workspace};

use crate::ui::Ui;

pub(crate) struct Context {
    pub(crate) ui: Ui,
    pub(crate) folder: Option<Utf8PathBuf>,
}

impl Context {
    /// The folder of `-C`, or the working folder.
    pub(crate) fn folder(&self) -> &Utf8Path {
        self.folder.as_deref().unwrap_or(Utf8Path::new("."))
    }

    /// The folder of the project, for a command that changes no definition or installed file.
    pub(crate) fn root(&self) -> Result<Root, Error> {
        self.root_at(&Project::find_root(self.folder())?)
    }

    pub(crate) fn root_at(&self, folder: &Utf8Path) -> Result<Root, Error> {
        let root = Root::open(folder)?;
        Ok(if self.ui.is_json() { root } else { root.on_long_wait(crate::ui::say_waiting) })
    }

    /// The project, which must have no fault.
    pub(crate) fn project(&self) -> Result<Project, Error> {
        self.root()?.try_into()
    }

    /// The project with whatever loads. Its faults go with the command's answer, as warnings.
    pub(crate) fn workspace(&self) -> Result<Workspace, Error> {
        let workspace = Workspace::try_from(self.root()?)?;
        self.ui.warn_with_answer(workspace.fault_warnings());
        Ok(workspace)
    }

    pub(crate) fn editor(&self) -> Result<Editor, Error> {
        Ok(self.root_at(&Project::find_root_to_change(self.folder())?)?.into())
    }
}

pub(crate) fn io_error(error: std::io::Error) -> Error {
    FsError::from(error).into()
}
