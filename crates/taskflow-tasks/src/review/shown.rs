//! Holds a decision to the commit that the person was shown.

use serde::Serialize;
use taskflow_git::{CommitId, Repository};
use taskflow_schema::{Code, hint};

use super::listing::ChangedFile;
use crate::decide::listed;
use crate::error::TaskError;
use crate::store::{Found, Store};

/// The commit that a task has now, in the place of one that was shown.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct NewerCommit {
    /// The commit.
    pub commit: String,
    /// What differs, as in "changes `a.txt`".
    pub difference: String,
}

impl NewerCommit {
    pub(super) fn of(
        repository: &Repository,
        shown: &CommitId,
        now: &CommitId,
    ) -> Result<Self, TaskError> {
        let difference = if repository.has(shown)? {
            let files = repository.span(shown, now).entries()?;
            match &files.iter().map(|file| ChangedFile::of(file).path).collect::<Vec<_>>()[..] {
                [] => "has the same files".to_owned(),
                paths => format!("changes {}", listed(paths)),
            }
        } else {
            "replaces it".to_owned()
        };
        Ok(Self { commit: now.to_string(), difference })
    }
}

/// Refuses a task whose branch is no longer at the commit `shown`.
pub(crate) fn require_shown(
    store: &Store<'_>,
    Found { id, history, .. }: &Found,
    shown: &str,
) -> Result<(), TaskError> {
    let Some((git, branch)) = store.git()?.zip(history.branch()) else { return Ok(()) };
    // A task whose branch is lost can still be sent back.
    let Some(tip) = git.tip(history, branch).ok().filter(|tip| tip.as_str() != shown) else {
        return Ok(());
    };
    let NewerCommit { difference, .. } = NewerCommit::of(git.repository, &shown.parse()?, &tip)?;
    let message = format!(
        "task `{id}` has a newer commit than the one that you saw: {} {difference}",
        tip.short()
    );
    Err(TaskError::declined(Code::StaleRevision, message, hint!["Read that, and then decide."]))
}
