//! The landings that the page has started. They belong to the server, and outlast any tab.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use taskflow_page::LandingProgress;
use taskflow_project::tasks::Landed;
use taskflow_project::{Error, Workspace};

/// The last landing of each task, by its id.
#[derive(Debug, Default)]
pub(crate) struct Landings(Mutex<BTreeMap<String, Landing>>);

#[derive(Debug, Clone)]
struct Landing {
    progress: LandingProgress,
    /// Where the task stood when the landing ended.
    ended_at: Option<Position>,
}

/// How far a task has come. A comment or a note does not change it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Position {
    moves: usize,
    has_landed: bool,
}

impl Position {
    pub(crate) fn of(workspace: &Workspace, id: &str) -> Option<Self> {
        let task = workspace.tasks().ignoring_checks().show(id).ok()?.task;
        let moves = task.history.iter().filter(|event| event.to.is_some()).count();
        Some(Self { moves, has_landed: task.landed.is_some() })
    }
}

impl Landings {
    /// The task's last landing, without its problems if the task has since gone on to `position`.
    pub(crate) fn of(
        &self,
        id: &str,
        position: impl FnOnce() -> Option<Position>,
    ) -> Option<LandingProgress> {
        let Landing { mut progress, ended_at } = self.all().get(id).cloned()?;
        if ended_at.is_some_and(|then| position().is_some_and(|now| now != then)) {
            progress.problems.clear();
        }
        Some(progress)
    }

    /// Notes `progress` as a new landing of the task. Returns `false` if one is under way.
    pub(crate) fn begin(&self, id: &str, progress: LandingProgress) -> bool {
        let mut all = self.all();
        let is_free = all.get(id).is_none_or(|last| !last.progress.is_under_way);
        all.extend(is_free.then(|| (id.to_owned(), Landing { progress, ended_at: None })));
        is_free
    }

    pub(crate) fn tell(&self, id: &str, step: &str) {
        if let Some(landing) = self.all().get_mut(id) {
            step.clone_into(&mut landing.progress.step);
        }
    }

    /// Notes the `outcome` of the task's landing, which has left it at `position`.
    pub(crate) fn end(&self, id: &str, outcome: Result<Landed, Error>, position: Option<Position>) {
        if let Some(landing) = self.all().get_mut(id) {
            landing.progress.end(id, outcome);
            landing.ended_at = position;
        }
    }

    fn all(&self) -> MutexGuard<'_, BTreeMap<String, Landing>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use taskflow_project::schema::{Code, Diagnostic};

    use super::*;

    #[test]
    fn an_error_is_shown_until_the_task_moves_or_lands() {
        let (landings, then) = (Landings::default(), Position { moves: 2, has_landed: false });
        landings.begin("a", LandingProgress::default());
        landings.end("a", Err(Diagnostic::error(Code::Internal, "failed").into()), Some(then));
        let later = [then, Position { moves: 3, ..then }, Position { has_landed: true, ..then }];
        let shown = later.map(|now| landings.of("a", || Some(now)).map(|it| it.problems.len()));
        assert_eq!(shown, [Some(1), Some(0), Some(0)]);
    }
}
