//! What one run of `land` carries from round to round.

use std::collections::BTreeMap;
use std::time::{Instant, SystemTime};

use taskflow_git::{CommitId, TreeId};
use taskflow_schema::TaskId;

use super::answer::{Landed, LandedTask, LandingOutcome};
use crate::command::{Command, LandingStep, Progress};
use crate::error::TaskError;
use crate::link::{Link, Sent};
use crate::recording::Decided;
use crate::shell::Shell;
use crate::store::{Found, Store};
use crate::tasks::Tasks;

pub(super) struct Run<'a> {
    /// Gives the clone's lock. Its events and branches are out of date.
    pub(super) outside: &'a Store<'a>,
    pub(super) link: Link<'a>,
    pub(super) shell: &'a mut dyn Shell,
    pub(super) answer: Landed,
    /// The tasks that are yet to land, or to be refused.
    pub(super) pending: Vec<TaskId>,
    /// The commit of each named task that this clone had before it fetched.
    pub(super) seen: BTreeMap<TaskId, CommitId>,
    /// How the checks ended on each tree, so that a lost race repeats none that it need not.
    pub(super) verdicts: BTreeMap<TreeId, Verdict>,
    /// How often a push has failed only because the remote's tasks had changed.
    pub(super) overtaken_records: usize,
    pub(super) started: (SystemTime, Instant),
}

/// How the checks ended on one commit.
#[derive(Debug, Clone)]
pub(super) enum Verdict {
    Green,
    /// The job `name` failed. That is `setup` if the fault may be the machine's.
    Red {
        name: String,
        is_setup: bool,
        output: String,
    },
}

impl Run<'_> {
    pub(super) fn now(&self) -> SystemTime {
        self.started.0 + self.started.1.elapsed()
    }

    /// Decides what `progress` means for the task `id`, under the rules of `tasks`.
    pub(super) fn decide(
        &mut self,
        tasks: &Tasks<'_>,
        store: &Store<'_>,
        id: &TaskId,
        progress: Progress,
    ) -> Result<Decided, TaskError> {
        let (now, step) = (self.now(), LandingStep(progress));
        let command = Command::Land { id: id.as_str(), step: &step };
        tasks.decided(store, &mut self.link, (&command, Some(store.find(id.as_str())?)), now)
    }

    /// Records `progress`. The remote gets it first, so that two clones never both send a task back.
    pub(super) fn record(
        &mut self,
        tasks: &Tasks<'_>,
        id: &TaskId,
        progress: Progress,
    ) -> Result<Found, TaskError> {
        let _clone_lock = self.outside.lock_clone();
        self.link.forget();
        loop {
            self.link.receive(Some(id.as_str()), false)?;
            let store = tasks.store_under_lock();
            let decided = self.decide(tasks, &store, id, progress.clone())?;
            if self.link.send(&Vec::from_iter(decided.new_events()))? != Sent::Overtaken {
                return tasks.record(&store, &decided).map(|()| decided.found);
            }
        }
    }

    pub(super) fn settle(
        &mut self,
        Found { id, history, .. }: &Found,
        outcome: LandingOutcome,
        advice: Option<String>,
    ) {
        self.pending.retain(|other| other != id);
        self.answer.tasks.push(LandedTask {
            id: id.clone(),
            outcome,
            status: history.last_change().record.status.clone(),
            landed: history.landing().map(|(_, landing)| landing.at.to_string()),
            advice,
        });
    }

    pub(super) fn refuse(&mut self, id: &TaskId, error: &TaskError) {
        self.pending.retain(|other| other != id);
        self.answer.refuse(error);
    }
}
