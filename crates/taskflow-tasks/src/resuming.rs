//! What a runner needs that starts one agent after another: the next task, which may be one that an
//! agent has left, and the end of the claims that nobody will come back to.

use std::time::{Duration, SystemTime};

use serde::Serialize;
use taskflow_schema::{Diagnostic, TaskId, quoted_list};
use taskflow_sessions::{Session, State};

use crate::command::Command;
use crate::error::TaskError;
use crate::event::Branching;
use crate::next::{NextTask, most_urgent};
use crate::request::Start;
use crate::state::{Claim, History, MAX_TRIES, TaskReport};
use crate::store::{Among, Store};
use crate::tasks::Tasks;
use crate::work::own_uncommitted;

/// The pause after a client's first failure to begin. It doubles with each further one.
const FIRST_PAUSE: Duration = Duration::from_secs(2);
const LONGEST_PAUSE: Duration = Duration::from_secs(300);

/// When the checkouts of this many tasks have failed, the fault is taken to be the clone's, such as
/// a full disk. Going on would leave a claim and its end in every task.
const MAX_FAILED_CHECKOUTS: usize = 5;

/// A harness session, with the task that it works on.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct SessionReport {
    /// The session.
    #[serde(flatten)]
    pub session: Session,
    /// The task.
    pub task: Option<TaskId>,
}

impl Tasks<'_> {
    /// Like [`next`](Self::next), and claims the task. No two callers get the same one. What the
    /// claim's `name` holds in this clone is given back, unless that is the task, or has work
    /// that would be stranded. A task whose branch cannot be checked out is passed over, with a
    /// warning.
    pub fn start_next(
        &self,
        agent: Option<&str>,
        start: &Start<'_>,
        now: SystemTime,
    ) -> Result<NextTask, TaskError> {
        let tasks = Tasks { returning: start.name, ..*self };
        // The new claim comes first, so that no other clone takes a task whose work lies here.
        let taken = tasks.claim_first_usable(agent, start, now);
        let has_none = matches!(taken, Err(TaskError::NothingToDo | TaskError::PassedOver { .. }));
        if start.name.is_some() && taken.is_ok() || has_none {
            let kept = taken.as_ref().ok().map(|report| &report.task.id);
            tasks.give_back(&|id, _| Some(id) != kept, now)?;
        }
        NextTask::of(taken?, self.rules.agent_named(agent)?).ok_or(TaskError::NothingToDo)
    }

    /// Whether [`start_next`](Self::start_next) would find a task among those that this clone has.
    pub fn has_next(&self, agent: Option<&str>, start: &Start<'_>) -> Result<bool, TaskError> {
        let store = Tasks { returning: start.name, ..*self }.store();
        match most_urgent(&store, self.rules, agent, &|it| start.may_choose(it, store.top())) {
            Err(TaskError::NothingToDo) => Ok(false),
            found => found.map(|_| true),
        }
    }

    /// How long to wait before the next claim, if the last client called no tool, as under a rate
    /// limit. What the runner `name` holds for that client is given back.
    pub fn back_off(
        &self,
        name: Option<&str>,
        now: SystemTime,
    ) -> Result<Option<Duration>, TaskError> {
        let tasks = Tasks { returning: name, ..*self };
        let is_idle =
            |claim: &Claim| claim.ending.idle && name.is_none_or(|it| it.trim() == claim.name);
        let streak = tasks
            .give_back(&|_, claim| is_idle(claim), now)?
            .iter()
            .map(History::idle_claims)
            .max();
        Ok(streak.map(|earlier| LONGEST_PAUSE.min(FIRST_PAUSE * (1 << earlier.min(16)))))
    }

    /// The sessions of this clone: those that wait first, and those that have ended last.
    pub fn sessions(&self) -> Vec<SessionReport> {
        let store = self.store();
        let sessions = store.sessions().iter().cloned();
        let mut reports: Vec<_> =
            sessions.map(|session| SessionReport { session, task: None }).collect();
        let mut claimed =
            if reports.is_empty() { Vec::new() } else { store.histories(Among::Busy) };
        claimed.retain(|history| history.claim().is_some());
        claimed.sort_by_cached_key(|history| history.claim().and_then(|claim| claim.time()));
        for history in &claimed {
            let (under, worktree) =
                (store.sessions_under(history), store.claimed_worktree(history));
            for SessionReport { session, task } in &mut reports {
                let is_there =
                    session.state != State::Ended && Some(&*session.worktree) == worktree;
                if is_there || under.iter().any(|it| it.id == session.id) {
                    *task = Some(store.id_of(&history.key));
                }
            }
        }
        reports.sort_by_key(|report| report.session.state);
        reports
    }

    /// Claims one task after another, until the checkout of one succeeds.
    fn claim_first_usable(
        &self,
        agent: Option<&str>,
        start: &Start<'_>,
        now: SystemTime,
    ) -> Result<TaskReport, TaskError> {
        let (mut problems, mut given_back) = (Vec::new(), Vec::new());
        while given_back.len() < MAX_FAILED_CHECKOUTS {
            let passed_over = [start.passed_over, given_back.as_slice()].concat();
            let start = start.passing_over(&passed_over);
            let (more, failed) = match self.apply(&Command::Start { id: None, agent, start }, now) {
                Ok(mut report) => {
                    report.warnings.extend(problems.into_iter().map(Diagnostic::into_warning));
                    return Ok(report);
                }
                Err(TaskError::PassedOver { problems, given_back }) => (problems, given_back),
                Err(TaskError::NothingToDo) if !problems.is_empty() => (Vec::new(), Vec::new()),
                Err(error) => return Err(error),
            };
            problems.extend(more);
            if failed.is_empty() {
                return Err(TaskError::PassedOver { problems, given_back });
            }
            given_back.extend(failed);
        }
        let (mut first, tasks) = (problems.swap_remove(0), quoted_list(&given_back, "and"));
        first.message = format!("no more tasks are tried after {tasks} failed: {}", first.message);
        Err(TaskError::Declined(first))
    }

    /// Gives the tasks whose abandoned claims `fit`. Of those claims it ends the returning runner's,
    /// and each that was its task's last try.
    fn give_back(
        &self,
        fit: &dyn Fn(&TaskId, &Claim) -> bool,
        now: SystemTime,
    ) -> Result<Vec<History>, TaskError> {
        let (store, mut found) = (self.store(), Vec::new());
        for history in store.histories(Among::Busy) {
            let Some(claim) = store.claim(&history).filter(|claim| claim.abandoned) else {
                continue;
            };
            let id = store.id_of(&history.key);
            if !fit(&id, &claim) {
                continue;
            }
            let is_last_try = claim.ending.tried && history.tries() + 1 >= MAX_TRIES;
            let is_own = self.returning.is_some_and(|name| name.trim() == claim.name);
            if is_last_try || is_own && !self.must_stay(&store, &history)? {
                // It is refused if another runner has taken the task in the meantime.
                let tasks = self.having_seen(Some(history.known().count()));
                if let Err(error @ TaskError::Fs(_)) = tasks.stop(id.as_str(), false, now) {
                    return Err(error);
                }
            }
            found.push(history);
        }
        Ok(found)
    }

    /// Whether only its claim keeps the task with work that no other clone, or no branch, has.
    fn must_stay(&self, store: &Store<'_>, history: &History) -> Result<bool, TaskError> {
        let is_shared = self.rules.config.task_remote.is_some();
        let Some(git) = store.git()?.filter(|_| is_shared || history.open_question().is_some())
        else {
            return Ok(false);
        };
        let is_unpushed = history.branch().is_some_and(|Branching { name, start, .. }| {
            let pushed =
                git.branches.push_remote(name).and_then(|it| git.branches.tracked(it, name));
            git.branches.local(name).is_some_and(|tip| {
                let mut known = pushed.into_iter().chain(git.branches.base_tip()).chain([start]);
                !known.any(|it| git.repository.is_within(tip, it).unwrap_or(false))
            })
        });
        let worktree = store.claimed_worktree(history).and_then(|top| git.repository.sibling(top));
        let files =
            worktree.map(|it| own_uncommitted(store, &it, Some(&history.key.task))).transpose()?;
        Ok(is_shared && is_unpushed || files.is_some_and(|files| !files.is_empty()))
    }
}
