//! Whether the results of checks still hold for a task's work as it is now.

use std::cell::LazyCell;

use super::content::WorkPlace;
use super::places::Store;
use crate::event::Hash;
use crate::state::{History, TaskReport};

impl Store<'_> {
    /// Clears `stale` on each result in `report` that holds. For a task whose work has no place of
    /// its own, a result is about the worktree in which the check ran, or else this one.
    pub(crate) fn mark_current(&self, report: &mut TaskReport, history: &History) {
        let (Some(rules), is_open) = (self.rules, report.is_open()) else { return };
        let own = LazyCell::new(|| {
            let landed = history.landing().and(history.last_recorded()).filter(|_| !is_open);
            let place = match landed {
                Some(change) => Ok(Some(WorkPlace::Commit(change.commit.clone()))),
                None => self.place_of_work(history),
            };
            place.transpose().map(|place| match place.ok()? {
                WorkPlace::Worktree(top) => self.content_at(&top).ok(),
                // A long list of finished tasks must not cost a run of git for each.
                WorkPlace::Commit(commit) if !is_open => history.content_of(&commit),
                WorkPlace::Commit(commit) => self.content_of_commit(history, &commit).ok(),
            })
        });
        report.task.mark_current(history, &mut |checkout, run| {
            let where_it_ran = || {
                let top = checkout.and_then(|it| self.worktree(it)).unwrap_or(self.top());
                self.content_at(top).ok()
            };
            let command = rules.config.checks.get(&run.name).map(|it| Hash::of(it.as_bytes()));
            command == Some(run.command) && own.unwrap_or_else(where_it_ran) == Some(run.content)
        });
    }
}
