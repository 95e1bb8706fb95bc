//! What can go wrong on the disk.

use std::io;

use camino::Utf8PathBuf;
use taskflow_schema::limits::SOURCE_FILES;
use taskflow_schema::{Code, Diagnostic, ProjectPath};

/// The most folders above a path, since each takes a stack frame to resolve.
pub(crate) const MAX_FOLDERS: usize = 100;

/// A read or a write that failed, or was refused.
#[derive(Debug, thiserror::Error)]
pub enum FsError {
    /// The system refused. The cause names the operation and the path.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// A link leads where taskflow never goes.
    #[error("`{path}` is a link that leads outside the project or into `.git`")]
    Escapes {
        /// The link.
        path: String,
    },
    /// Links lead round in a circle.
    #[error("`{path}` is a link that leads back to itself")]
    LinkLoop {
        /// The link.
        path: String,
    },
    /// A link leads to nothing.
    #[error("`{0}` is a link to something that does not exist")]
    Dangling(ProjectPath),
    /// A folder, pipe or device is where a file should be.
    #[error("`{0}` is not a regular file")]
    NotAFile(ProjectPath),
    /// A file is where a folder should be.
    #[error("`{0}` is not a folder")]
    NotAFolder(String),
    /// A name is not UTF-8, or has a character that other systems refuse.
    #[error("`{}` has a name that is not portable", .0.as_str().escape_debug())]
    BadName(Utf8PathBuf),
    /// A file is larger than its limit.
    #[error("`{path}` is over the limit of {} MiB", .limit >> 20)]
    TooLarge {
        /// The file.
        path: ProjectPath,
        /// The limit, in bytes.
        limit: u64,
    },
    /// A folder holds more than the limit of source files.
    #[error("`{0}` takes the project over the limit of {SOURCE_FILES} source files")]
    TooMany(ProjectPath),
    /// A path has too many folders in it.
    #[error("`{0}/...` is over the limit of {MAX_FOLDERS} nested folders")]
    TooDeep(String),
    /// A file is no longer as it was when the change was planned. Nothing was written.
    #[error("`{0}` changed after the plan was made, so nothing was written")]
    Changed(ProjectPath),
    /// A write failed, and all earlier ones were undone.
    #[error("could not write `{path}`, so every change was undone: {cause}")]
    RolledBack {
        /// The file or folder.
        path: ProjectPath,
        /// Why not.
        cause: io::Error,
    },
    /// A write failed, and so did undoing the earlier ones. Each file is wholly old or wholly new.
    #[error("could not write `{path}`, nor undo the changes before it: {cause}")]
    Interrupted {
        /// The file or folder.
        path: ProjectPath,
        /// Why not.
        cause: io::Error,
    },
}

impl FsError {
    /// The error with its stable code and a next step.
    pub fn diagnostic(&self) -> Diagnostic {
        let (code, help) = match self {
            Self::Io(_) => (Code::Io, "Check that the path exists, and that you may use it."),
            Self::Escapes { .. } => (
                Code::OutsideProject,
                "Replace the link with a copy, or point it into the project.",
            ),
            Self::LinkLoop { .. } | Self::Dangling(_) => {
                (Code::BrokenLink, "Fix the link, or delete it.")
            }
            Self::NotAFile(_) | Self::NotAFolder(_) => (Code::InTheWay, "Move it out of the way."),
            Self::BadName(_) => {
                (Code::BadName, "Rename it, in UTF-8 and without `\\` or control characters.")
            }
            Self::TooLarge { .. } => {
                (Code::Limit, "Split the file, or move it out of taskflow's reach.")
            }
            Self::TooMany(_) => (Code::Limit, "Move what is not a definition out of `.taskflow/`."),
            Self::TooDeep(_) => (Code::Limit, "Use a shorter path."),
            Self::Changed(_) => (Code::Changed, "Run the command again."),
            Self::RolledBack { .. } => (Code::Io, "Fix the cause, and run the command again."),
            Self::Interrupted { .. } => {
                (Code::Io, "Fix the cause, and run the command again: it picks up from here.")
            }
        };
        Diagnostic::error(code, self.to_string()).help(help)
    }
}
