//! All that an agent with an empty context needs to take a task up.

mod text;

use serde::Serialize;
use taskflow_schema::{Code, Subcommand, hint};

use crate::error::TaskError;
use crate::state::{History, TaskReport};
use crate::store::{Among, Found, Store};
use crate::tasks::Tasks;
use crate::work::own_uncommitted;

/// A task, and the gist of it as text.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Brief {
    /// The task.
    #[serde(flatten)]
    pub report: TaskReport,
    /// Under 2 KB, for a model. What others have written is quoted, and marked as data.
    pub brief: String,
}

impl From<TaskReport> for Brief {
    fn from(report: TaskReport) -> Self {
        Self { brief: text::of(&report), report }
    }
}

impl Tasks<'_> {
    /// The brief of the task `id`, or else of the one that is worked on in this worktree.
    pub fn brief(&self, id: Option<&str>) -> Result<Brief, TaskError> {
        let store = self.store();
        let found = match id {
            Some(id) => store.find(id)?,
            None => self.task_here(&store)?.ok_or_else(|| {
                let [next, brief] = ["next", "brief ID"].map(|it| Subcommand::Task.with(it));
                let help = hint!["Name one, as in ", brief, ", or find one with ", next, "."];
                TaskError::declined(Code::NoTask, "this worktree has no task", help)
            })?,
        };
        let mut report = store.report(self.rules, &found);
        store.list_uncommitted(&mut report, &found.history)?;
        if self.compares_content {
            store.mark_current(&mut report, &found.history);
        }
        Ok(report.into())
    }

    /// The open task whose branch is checked out here, or else the one that was last claimed here.
    fn task_here(&self, store: &Store<'_>) -> Result<Option<Found>, TaskError> {
        let branch = store.git()?.and_then(|git| git.branches.current());
        let is_on_branch = |history: &History| {
            history.branch().is_some_and(|it| Some(&it.name) == branch.as_ref())
                && !history.is_cancelled()
                && !self.rules.is_finished(history)
        };
        // Most branches spell their task's id, which spares a look at all the others.
        let spelled = branch.as_ref().and_then(|name| name.as_str().strip_prefix("task/"));
        let spelled = spelled.and_then(|id| store.lookup(id).ok()?);
        if let Some(found) = spelled.filter(|found| is_on_branch(&found.history)) {
            return Ok(Some(found));
        }
        let mut histories = store.histories(Among::Busy);
        histories.retain(|it| is_on_branch(it) || store.claimed_worktree(it) == Some(store.top()));
        let last = histories
            .iter()
            .max_by_key(|it| (is_on_branch(it), it.claim().map(|claim| claim.time())));
        Ok(last.and_then(|History { key, .. }| store.read(&key.task).into_task(key)))
    }
}

impl Store<'_> {
    /// Adds to `report` the files that the task has not committed in its worktree, and the state of that.
    pub(crate) fn list_uncommitted(
        &self,
        report: &mut TaskReport,
        history: &History,
    ) -> Result<(), TaskError> {
        let place = self.repository.as_ref().zip(report.worktree.as_deref());
        if let Some(worktree) = place.and_then(|(clone, top)| clone.sibling(top.into())) {
            report.uncommitted = own_uncommitted(self, &worktree, Some(&history.key.task))?;
            if let Some((git, branch)) = self.git()?.zip(history.branch()) {
                report.is_rebasing = git.branches.is_rebasing(&branch.name);
                report.is_off_branch = git.branches.worktree_of(&branch.name).is_none();
            }
        }
        Ok(())
    }
}
