//! Why a plugin could not be exported.

use camino::Utf8PathBuf;
use taskflow_schema::{Code, Diagnostic};

/// Why a plugin could not be exported. Nothing was written.
#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    /// No definition was named, and none is installed.
    #[error("there is nothing to export: nothing is installed")]
    Nothing,
    /// No name was given, and none can be made from the folder's name.
    #[error("`{0}` gives the plugin no usable name")]
    Unnamed(Utf8PathBuf),
    /// The destination holds something that no export made.
    #[error("`{0}` is neither an empty folder nor an earlier export")]
    Foreign(Utf8PathBuf),
    /// The destination is where the project keeps its definitions or its history.
    #[error("`{0}` is inside the project's `.taskflow` or `.git`")]
    Reserved(Utf8PathBuf),
}

impl ExportError {
    /// The error with its stable code and a next step.
    pub fn diagnostic(&self) -> Diagnostic {
        let (code, help) = match self {
            Self::Nothing => {
                (Code::NothingToExport, "Name the flows, agents or modules to export.")
            }
            Self::Unnamed(_) => (Code::InvalidValue, "Give it one with `--name`."),
            Self::Foreign(_) => (Code::Exists, "Choose a new or empty folder."),
            Self::Reserved(_) => (Code::InTheWay, "Choose a folder elsewhere."),
        };
        Diagnostic::error(code, self.to_string()).help(help)
    }
}
