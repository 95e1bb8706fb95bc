//! The writes of one operation with the report of them, and how they are committed.

use serde::Serialize;
use taskflow_fs::{Lock, Root, Transaction};
use taskflow_install::Change;
use taskflow_schema::{Code, Diagnostic, Hint, ProjectPath};

use crate::{Error, personal, undo_log};

/// What an operation did, or in a dry run would do.
#[derive(Debug, Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Outcome {
    /// Whether nothing was written.
    pub dry_run: bool,
    /// The changes.
    pub changes: Vec<Change>,
    /// What the user should know.
    pub warnings: Vec<Diagnostic>,
    /// What the user may want to do next, in sentences. Unlike a warning, none is a fault.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub hints: Vec<Hint>,
}

/// The writes of an operation, and the report of them.
#[derive(Default)]
pub(crate) struct Staged {
    pub(crate) transaction: Transaction,
    pub(crate) outcome: Outcome,
    /// Whether `install` can finish the writes after a kill. Otherwise they get an undo log.
    pub(crate) is_resumable: bool,
    /// Whether the operation must be staged again once these writes are done.
    pub(crate) needs_another_pass: bool,
    /// The files that will hold something personal, if the run covers personal definitions.
    pub(crate) personal_files: Option<Vec<ProjectPath>>,
}

/// Reads the project, and stages an operation on it.
pub(crate) type Stage<'a> = &'a mut dyn FnMut(&mut Staged) -> Result<(), Error>;

/// Commits what `stage` writes, under the lock, and says whether the operation is then done.
pub(crate) fn commit(root: &Root, stage: Stage<'_>) -> Result<(Outcome, bool), Error> {
    let mut has_personal_files = false;
    let pass = Lock::of(root).write(|| {
        let mut staged = Staged::default();
        stage(&mut staged)?;
        if !staged.is_resumable {
            staged.transaction = undo_log::with_undo_log(root, staged.transaction)?;
        }
        // Git must ignore a personal file from before it is written until after it is removed.
        if let Some(coming) = &staged.personal_files {
            personal::keep_from_git(root, coming)?;
            has_personal_files = true;
        }
        Ok((staged.transaction, (staged.outcome, !staged.needs_another_pass)))
    });
    if !has_personal_files {
        return pass;
    }
    let tidied = Lock::of(root).read(|| personal::keep_from_git(root, &[]));
    let (mut outcome, is_last) = pass?;
    tidied?;
    if !outcome.changes.is_empty() {
        outcome.warnings.retain(|warning| warning.code != Code::GitVisible);
        outcome.warnings.extend(personal::exposed_files(root)?);
    }
    Ok((outcome, is_last))
}
