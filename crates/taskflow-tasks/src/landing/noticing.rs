//! Records the changes that have reached the base some other way than by `land`.

use std::time::SystemTime;

use taskflow_git::{Arrival, Change, CommitId};
use taskflow_schema::TaskId;

use crate::command::{Command, LandingStep, Progress};
use crate::error::TaskError;
use crate::event::Recorded;
use crate::git_view::GitView;
use crate::link::Link;
use crate::state::History;
use crate::store::{Among, Store};
use crate::tasks::Tasks;
use crate::work::own_uncommitted;

/// The note of the base's commit in which changes were last looked for.
const LOOKED_AT: &str = ".noticed";

impl Tasks<'_> {
    /// Like [`notice`](Self::notice) for all tasks, unless the base is where it was the last time.
    pub(crate) fn notice_if_base_moved(
        &self,
        store: &Store<'_>,
        link: &mut Link<'_>,
    ) -> Result<(), TaskError> {
        let tip = store.git()?.and_then(|git| git.branches.base_tip());
        if tip.is_some() && store.note::<CommitId>(LOOKED_AT).as_ref() != tip {
            self.notice(store, link, &store.histories(Among::Busy))?;
            store.set_note(LOOKED_AT, &tip);
        }
        Ok(())
    }

    /// Records the landing of each of `histories` whose change the base has, and gives their ids.
    /// The caller holds the clone's lock.
    pub(crate) fn notice(
        &self,
        store: &Store<'_>,
        link: &mut Link<'_>,
        histories: &[History],
    ) -> Result<Vec<TaskId>, TaskError> {
        let mut unlanded =
            histories.iter().filter(|it| it.branch().is_some() && !it.is_cancelled()).peekable();
        let Some(git) = unlanded.peek().map(|_| store.git()).transpose()?.flatten() else {
            return Ok(Vec::new());
        };
        let Some(tip) = git.branches.base_tip() else { return Ok(Vec::new()) };
        // A task whose branch git cannot make sense of must not stop the others, or the command.
        let sought =
            unlanded.filter_map(|history| Some((history, own_change(git, history, tip).ok()??)));
        let sought: Vec<_> = sought.collect();
        if sought.is_empty() || git.repository.require_usable().is_err() {
            return Ok(Vec::new());
        }
        let commits: Vec<_> = sought.iter().map(|(_, change)| &change.commit).collect();
        let may_have = git.repository.trial_merger()?.may_have(tip, &commits);
        let may_have = may_have.unwrap_or_else(|_| vec![true; commits.len()]);
        let mut landed = Vec::new();
        for ((history, change), _) in sought.into_iter().zip(may_have).filter(|(_, may)| *may) {
            let Ok(Arrival::At(at)) = git.arrival(&change) else { continue };
            if is_under_way(store, git, history)? {
                continue;
            }
            // It landed when its commit was made, but after all that is known of the task.
            let now = history
                .events
                .iter()
                .filter_map(Recorded::time)
                .fold(git.repository.time_of(&at)?, SystemTime::max);
            let Some(found) = store.read(&history.key.task).into_task(&history.key) else {
                continue;
            };
            let (id, step) = (found.id.clone(), LandingStep(Progress::Noticed { change, at }));
            let command = Command::Land { id: id.as_str(), step: &step };
            let Ok(decided) =
                self.having_seen(None).decided(store, link, (&command, Some(found)), now)
            else {
                continue;
            };
            self.record(store, &decided)?;
            link.add(&history.key.task, &decided.files);
            landed.push(id);
        }
        Ok(landed)
    }
}

/// The task's change, if it may have landed since it was recorded. A branch that has only taken up
/// another's commits has none.
fn own_change(
    git: GitView<'_>,
    history: &History,
    base: &CommitId,
) -> Result<Option<Change>, TaskError> {
    let Some(branch) = history.branch() else { return Ok(None) };
    if history.last_recorded().map_or(&branch.base, |change| &change.base) == base {
        return Ok(None);
    }
    let is_own = history.last_recorded().is_some() || !git.commits_made_on(branch)?.is_empty();
    if is_own { git.sought(history) } else { Ok(None) }
}

/// Whether the task is claimed and has uncommitted work here, so that what has landed is not all.
fn is_under_way(store: &Store<'_>, git: GitView<'_>, history: &History) -> Result<bool, TaskError> {
    let top =
        history.claim().and(history.branch()).and_then(|it| git.branches.worktree_of(&it.name));
    let Some(worktree) = top.and_then(|top| git.repository.sibling(&top)) else { return Ok(false) };
    Ok(!own_uncommitted(store, &worktree, Some(&history.key.task))?.is_empty())
}
