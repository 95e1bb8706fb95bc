//! What a runner needs that starts one agent after another: the next task, which may be one that an
//! agent has left, and the end of the claims that nobody will come back to.

use std::time::{Duration, SystemTime};

use serde::Serialize;
use taskflow_schema::TaskId;
use taskflow_sessions::{Session, State};

use crate::command::Command;
use crate::error::TaskError;
use crate::next::{NextTask, most_urgent};
use crate::request::Start;
use crate::state::{History, MAX_TRIES};
use crate::tasks::Tasks;

/// The pause after a client's first failure to begin. It doubles with each further one.
const FIRST_PAUSE: Duration = Duration::from_secs(2);
const LONGEST_PAUSE: Duration = Duration::from_secs(300);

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
    /// claim's `name` holds in this clone is given back, unless that is the task.
    pub fn start_next(
        &self,
        agent: Option<&str>,
        start: &Start<'_>,
        now: SystemTime,
    ) -> Result<NextTask, TaskError> {
        let tasks = Tasks { returning: start.name, ..*self };
        // The new claim comes first, so that no other clone takes a task whose work lies here.
        let taken = tasks.apply(&Command::Start { id: None, agent, start: *start }, now);
        if start.name.is_some() && taken.is_ok() || matches!(taken, Err(TaskError::NothingToDo)) {
            let kept = taken.as_ref().ok().map(|report| &report.task.id);
            tasks.give_back(&|id, _| Some(id) != kept, now)?;
        }
        NextTask::of(taken?, self.rules.agent_named(agent)?).ok_or(TaskError::NothingToDo)
    }

    /// Whether [`start_next`](Self::start_next) would find a task among those that this clone has.
    pub fn has_next(&self, agent: Option<&str>, start: &Start<'_>) -> Result<bool, TaskError> {
        let store = Tasks { returning: start.name, ..*self }.store();
        match most_urgent(&store, self.rules, agent, &|it| it.is_in_reach(start.place, store.top()))
        {
            Err(TaskError::NothingToDo) => Ok(false),
            found => found.map(|_| true),
        }
    }

    /// If the last client of the runner `name` called no tool, as under a rate limit, gives its claim
    /// back and says how long to wait before the next.
    pub fn back_off(&self, name: &str, now: SystemTime) -> Result<Option<Duration>, TaskError> {
        let tasks = Tasks { returning: Some(name), ..*self };
        let streak =
            tasks.give_back(&|_, was_idle| was_idle, now)?.iter().map(History::idle_claims).max();
        Ok(streak.map(|earlier| LONGEST_PAUSE.min(FIRST_PAUSE * (1 << earlier.min(16)))))
    }

    /// The sessions of this clone: those that wait first, and those that have ended last.
    pub fn sessions(&self) -> Vec<SessionReport> {
        let store = self.store();
        let sessions = store.sessions().iter().cloned();
        let mut reports: Vec<_> =
            sessions.map(|session| SessionReport { session, task: None }).collect();
        let mut claimed = if reports.is_empty() { Vec::new() } else { store.histories() };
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

    /// Ends the claims of the returning runner, and those of tasks that have used up their tries, as
    /// far as they `fit` by their task and by whether they were idle. Gives their tasks as they were.
    fn give_back(
        &self,
        fit: &dyn Fn(&TaskId, bool) -> bool,
        now: SystemTime,
    ) -> Result<Vec<History>, TaskError> {
        let (store, mut ended) = (self.store(), Vec::new());
        for history in store.histories() {
            let Some(claim) = store.claim(&history).filter(|claim| claim.abandoned) else {
                continue;
            };
            let is_last_try = claim.ending.tried && history.tries() + 1 >= MAX_TRIES;
            let is_own = self.returning.is_some_and(|name| name.trim() == claim.name);
            let id = store.id_of(&history.key);
            // Work that is not committed can go on only in this clone, once it has its answer.
            let must_stay = || {
                history.open_question().is_some()
                    && self
                        .brief(Some(id.as_str()))
                        .is_ok_and(|it| !it.report.uncommitted.is_empty())
            };
            if !(is_own || is_last_try) || !fit(&id, claim.ending.idle) || must_stay() {
                continue;
            }
            // Another runner may have taken the task in the meantime.
            let tasks = self.having_seen(Some(history.known().count()));
            match tasks.stop(id.as_str(), false, now) {
                Ok(_) => ended.push(history),
                Err(error @ TaskError::Fs(_)) => return Err(error),
                Err(_) => {}
            }
        }
        Ok(ended)
    }
}
