//! Everything that can stop an operation on a project.

use camino::Utf8PathBuf;
use serde::{Serialize, Serializer};
use taskflow_compose::ComposeError;
use taskflow_fs::FsError;
use taskflow_install::{Change, InstallError};
use taskflow_resolve::LookupError;
use taskflow_schema::{
    CONFIG_PATH, Code, DefinitionId, Diagnostic, Diagnostics, Hint, Subcommand, hint,
};
use taskflow_tasks::TaskError;

use crate::{ExportError, PackError};

/// Why an operation on a project did not happen.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There is no `.taskflow/config.json`.
    #[error("`{path}` is not in a taskflow project: there is no `{CONFIG_PATH}`")]
    #[non_exhaustive]
    NotAProject {
        /// Where the search started.
        path: Utf8PathBuf,
    },
    /// Definitions, files or the request are invalid. Each problem has a stable code.
    #[error(transparent)]
    Invalid(#[from] Diagnostics),
    /// A name fits no definition, or several.
    #[error(transparent)]
    Lookup(#[from] LookupError),
    /// A prompt could not be composed as asked.
    #[error(transparent)]
    Compose(#[from] ComposeError),
    /// Something of the user's would be overwritten. Nothing was written.
    #[error("{}", InstallError::Conflicts(.0.clone()))]
    Conflicts(Vec<Change>),
    /// A definition has changed since the caller read it. Nothing was written.
    #[error("`{id}` has changed since you read it, and is now at revision {revision}")]
    #[non_exhaustive]
    Stale {
        /// The definition.
        id: DefinitionId,
        /// Its present revision.
        revision: String,
    },
    /// The request is valid and the answer is no, as for removing what is still used.
    #[error(transparent)]
    Refused(Diagnostics),
    /// A task could not be found, read or moved.
    #[error(transparent)]
    Task(#[from] TaskError),
    /// A pack could not be added, updated or removed.
    #[error(transparent)]
    Pack(#[from] PackError),
    /// A plugin could not be exported.
    #[error(transparent)]
    Export(#[from] ExportError),
    /// The disk failed, or a path was refused.
    #[error(transparent)]
    Fs(#[from] FsError),
}

impl Error {
    pub(crate) fn invalid(code: Code, message: String, help: impl Into<Hint>) -> Self {
        Diagnostic::error(code, message).help(help).into()
    }

    /// The error as problems, each with a stable code and a next step.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let one = |code, help: Hint| vec![Diagnostic::error(code, self.to_string()).help(help)];
        match self {
            Self::NotAProject { .. } => {
                let import = hint![Subcommand::Import, " to adopt an existing set-up."];
                one(Code::NotAProject, hint!["Run ", Subcommand::Init, ", or ", import])
            }
            Self::Invalid(problems) | Self::Refused(problems) => problems.to_vec(),
            Self::Stale { id, .. } => {
                let show = Subcommand::Show.with(format!("{id} --json"));
                let help = hint!["Read it again with ", show, ", and base your change on that."];
                one(Code::StaleRevision, help)
            }
            Self::Lookup(error) => vec![error.diagnostic()],
            Self::Task(error) => error.diagnostics(),
            Self::Compose(ComposeError::Template(error)) => vec![(**error).clone()],
            Self::Compose(_) => one(
                Code::CannotCompose,
                hint!["Run ", Subcommand::Show, " on the agent to see what uses it."],
            ),
            Self::Conflicts(changes) => {
                changes.iter().filter_map(|change| change.conflict.clone()).collect()
            }
            Self::Pack(error) => vec![error.diagnostic()],
            Self::Export(error) => vec![error.diagnostic()],
            Self::Fs(error) => vec![error.diagnostic()],
        }
    }

    /// Whether a valid request was refused, as opposed to something being broken.
    pub fn is_refusal(&self) -> bool {
        match self {
            Self::Task(error) => error.is_refusal(),
            other => matches!(other, Self::Conflicts(_) | Self::Stale { .. } | Self::Refused(_)),
        }
    }
}

impl From<Diagnostic> for Error {
    fn from(problem: Diagnostic) -> Self {
        Self::Invalid(problem.into())
    }
}

impl From<InstallError> for Error {
    fn from(error: InstallError) -> Self {
        match error {
            InstallError::Invalid(problems) => Self::Invalid(problems),
            InstallError::Conflicts(changes) => Self::Conflicts(changes),
            InstallError::Fs(error) => Self::Fs(error),
            other => Diagnostic::error(Code::Install, other.to_string())
                .help(hint!["Run ", Subcommand::Check, " to look for the cause."])
                .into(),
        }
    }
}

/// An [`Error`] as an answer.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Failure {
    /// What stopped the operation.
    pub errors: Vec<Diagnostic>,
    /// What else was found.
    pub warnings: Vec<Diagnostic>,
    /// What of the user's would have been overwritten.
    pub conflicts: Vec<Change>,
    /// The present revision, after a stale edit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub revision: Option<String>,
}

impl From<&Error> for Failure {
    fn from(error: &Error) -> Self {
        let (errors, warnings) = error.diagnostics().into_iter().partition(Diagnostic::is_error);
        let (conflicts, revision) = match error {
            Error::Conflicts(changes) => (changes.clone(), None),
            Error::Stale { revision, .. } => (Vec::new(), Some(revision.clone())),
            _ => (Vec::new(), None),
        };
        Self { errors, warnings, conflicts, revision }
    }
}

/// Serialises as its [`Failure`].
impl Serialize for Error {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Failure::from(self).serialize(serializer)
    }
}
