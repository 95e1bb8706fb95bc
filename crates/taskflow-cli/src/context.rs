//! What every command is given: where to work, and where to report.

use camino::{Utf8Path, Utf8PathBuf};
use taskflow_project::fs::FsError;
use taskflow_project::{Editor, Error, Project};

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

    pub(crate) fn project(&self) -> Result<Project, Error> {
        Project::open(Project::find_root(self.folder())?)
    }

    pub(crate) fn editor(&self) -> Result<Editor, Error> {
        Editor::open(Project::find_root(self.folder())?)
    }
}

pub(crate) fn io_error(error: std::io::Error) -> Error {
    FsError::from(error).into()
}
