//! The diff of a task's branch, as the page shows it.

use serde::Serialize;
use taskflow_project::tasks::DiffRange;
use taskflow_project::{Error, Workspace};
use taskflow_schema::{BranchName, Diagnostic};

use crate::{HiddenIds, Masked};

/// A browser is slow to draw a longer diff.
const MAX_DIFF_BYTES: usize = 1 << 20;

/// What a task's branch changes, with secrets masked.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Branch {
    branch: String,
    base: BranchName,
    diff: String,
    is_cut: bool,
    warnings: Vec<Masked<Diagnostic>>,
}

impl Branch {
    /// The branch of the task that the page knows as `id`, if it has one.
    pub fn of(
        workspace: &Workspace,
        id: &str,
        hidden_ids: &HiddenIds,
    ) -> Result<Option<Self>, Error> {
        let (tasks, id) = (workspace.tasks().ignoring_checks(), hidden_ids.real(id));
        if tasks.show(id)?.task.branch.is_none() {
            return Ok(None);
        }
        let found = tasks.diff(id, DiffRange::Whole)?;
        let mut diff = hidden_ids.replace_in(found.diff);
        let is_cut = diff.len() > MAX_DIFF_BYTES;
        diff.truncate(diff.floor_char_boundary(MAX_DIFF_BYTES));
        Ok(Some(Self {
            branch: hidden_ids.shown_text(found.branch.as_str()),
            base: found.base,
            diff,
            is_cut,
            warnings: found.warnings.iter().map(|warning| hidden_ids.shown(warning)).collect(),
        }))
    }
}
