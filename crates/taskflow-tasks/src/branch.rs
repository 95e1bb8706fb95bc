//! The work that has been done for a task, as the diff of its branch.

use taskflow_git::BranchDiff;
use taskflow_schema::{Code, Diagnostic};

use crate::{EventKind, TaskError, Tasks};

impl Tasks<'_> {
    /// The diff from the default branch to the branch on which the task was last worked, if there
    /// is one.
    pub fn branch_diff(&self, id: &str) -> Result<Option<BranchDiff>, TaskError> {
        use EventKind::{Checked, Moved, Started};

        let store = self.store();
        let found = store.find(id)?;
        let Some(repository) = &store.repository else { return Ok(None) };
        // A person may approve or add a note from any branch, so only events of work tell the
        // task's branch.
        let work =
            found.history.known().filter(|(kind, _)| matches!(kind, Started | Moved | Checked));
        let branches = work.rev().filter_map(|(_, event)| event.record.branch.as_deref());
        repository.branch_diff(branches).map_err(|error| {
            Diagnostic::error(Code::Git, format!("git gave no diff for task `{id}`: {error}"))
                .help("Run `git fetch`, and try again.")
                .into()
        })
    }
}
