//! Claims, which keep two agents from doing one task, and the choice of the next task to do.

use std::fmt;
use std::time::SystemTime;

use serde::Serialize;
use taskflow_schema::{AgentId, Code, Diagnostic};

use crate::ids::Found;
use crate::record::Details;
use crate::store::Store;
use crate::tasks::{Change, EventDraft, Subject};
use crate::{
    Claim, EventKind, NextAgent, Refusal, RefusalKind, TaskError, TaskReport, Tasks, backlog,
    report,
};

/// A claim to make, for this worktree.
#[derive(Debug, Clone, Copy, Default)]
#[non_exhaustive]
pub struct Start<'a> {
    /// Whom it is for. `None` means git's user.
    pub name: Option<&'a str>,
    /// Whether to take it over from someone else, as a person may.
    pub force: bool,
}

/// The task to do next, and how to begin.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct NextTask {
    /// The task.
    #[serde(flatten)]
    pub report: TaskReport,
    /// The agent that is to take it.
    pub agent: AgentId,
    /// The command that starts that agent on the task, in the project's first harness.
    pub command: Option<String>,
}

impl Tasks<'_> {
    /// Claims a task. It is refused if the task is claimed already, or waits at an enforced gate.
    pub fn start(
        &self,
        id: &str,
        start: &Start<'_>,
        now: SystemTime,
    ) -> Result<TaskReport, TaskError> {
        self.update(id, now, |store, found, warnings| {
            let (standing, id) = (self.standing_unless_cancelled(found)?, &found.id);
            if let Some(claim) = report::claim(store, &found.history).filter(|_| !start.force) {
                return Err(claimed(found, &claim));
            }
            let is_enforced = |agent| standing.enforced_gate(agent).is_some();
            if standing.is_behind_gate()
                && standing.handed.iter().all(|turn| is_enforced(&turn.agent))
            {
                let message = format!(
                    "task `{id}` is behind a closed gate: stop, and ask a person to run \
                     `taskflow approve {id}`"
                );
                return Err(standing.refuse(RefusalKind::GateClosed, id, message));
            }
            if self.single_report(store, found).blocked {
                let message = format!("task `{id}` comes after a task that is not finished");
                let help =
                    format!("The claim was made. `taskflow task show {id}` names that task.");
                warnings.push(Diagnostic::warning(Code::Blocked, message).help(help));
            }
            Ok(vec![started(store, start)?])
        })
    }

    /// Ends a task's claim. Ending another worktree's claim needs `force`.
    pub fn stop(&self, id: &str, force: bool, now: SystemTime) -> Result<TaskReport, TaskError> {
        self.update(id, now, |store, found, _| match report::claim(store, &found.history) {
            Some(claim) if !claim.here && !force => Err(claimed(found, &claim)),
            claim => Ok(claim
                .map(|_| EventDraft::noting(EventKind::Stopped, None))
                .into_iter()
                .collect()),
        })
    }

    /// The most urgent, then oldest, task that `agent`, or any agent, can take now: one that is
    /// open, unclaimed, unblocked and behind no closed gate.
    pub fn next(&self, agent: Option<&str>) -> Result<NextTask, TaskError> {
        let agent = self.agent_named(agent)?;
        let report = self.most_urgent(&self.store(), agent)?;
        Ok(NextTask::of(report, agent).expect("the task was chosen for having an agent to start"))
    }

    /// Like [`next`](Self::next), and claims the task. Callers in one clone get different tasks.
    pub fn start_next(
        &self,
        agent: Option<&str>,
        start: &Start<'_>,
        now: SystemTime,
    ) -> Result<NextTask, TaskError> {
        let agent = self.agent_named(agent)?;
        let report = self.write(now, |store| {
            let found = store.find(self.most_urgent(store, agent)?.task.id.as_str())?;
            let drafts = vec![started(store, start)?];
            Ok(Change { subject: Subject::Existing(Box::new(found)), drafts, warnings: Vec::new() })
        })?;
        NextTask::of(report, agent).ok_or(TaskError::NothingToDo)
    }

    fn agent_named(&self, name: Option<&str>) -> Result<Option<&AgentId>, TaskError> {
        Ok(name.map(|name| self.registry.find_agent(name)).transpose()?.map(|agent| &agent.id))
    }

    fn most_urgent(
        &self,
        store: &Store<'_>,
        agent: Option<&AgentId>,
    ) -> Result<TaskReport, TaskError> {
        let mut ready = Vec::new();
        self.each_task(store, |report, history| {
            let is_free = report.is_open()
                && !report.blocked
                && !report.waiting
                && report.task.claim.is_none();
            if is_free && agent_to_start(&report, agent).is_some() {
                let opened = history.events[0].record.time.clone();
                ready.push(((report.task.priority, opened, report.task.id.clone()), report));
            }
        })?;
        let first = ready.into_iter().min_by(|(a, _), (b, _)| a.cmp(b));
        first.map(|(_, report)| report).ok_or(TaskError::NothingToDo)
    }
}

impl NextTask {
    fn of(report: TaskReport, agent: Option<&AgentId>) -> Option<Self> {
        let NextAgent { agent, command, .. } = agent_to_start(&report, agent)?.clone();
        Some(Self { report, agent, command })
    }
}

/// The agent to start on a task. An agent that can move the task is preferred to one that only
/// hands it over.
fn agent_to_start<'a>(report: &'a TaskReport, wanted: Option<&AgentId>) -> Option<&'a NextAgent> {
    let free = report
        .next
        .iter()
        .filter(|next| !next.awaits_gate && wanted.is_none_or(|agent| *agent == next.agent));
    free.min_by_key(|next| report.moves.iter().all(|open| open.agent != next.agent))
}

fn started(store: &Store<'_>, start: &Start<'_>) -> Result<EventDraft, Diagnostic> {
    let name = start.name.map(|name| backlog::checked_name("name", name)).transpose()?;
    // Only the folder's name is stored, because events are shared and a full path would reveal
    // details of the user's machine.
    let worktree = store.top().file_name().map(str::to_owned);
    Ok(EventDraft::new(
        EventKind::Started,
        Details { name: name.map(str::to_owned), worktree, ..Details::default() },
    ))
}

fn claimed(Found { id, .. }: &Found, claim: &Claim) -> TaskError {
    Refusal::new(RefusalKind::Claimed, id, format!("task `{id}` is claimed by {claim}")).into()
}

/// Who has it, where, and since when.
impl fmt::Display for Claim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = if self.here { "this worktree" } else { "the worktree" };
        let branch = self.branch.as_ref().map(|branch| format!(" on the branch `{branch}`"));
        let (Self { name, worktree, since, .. }, branch) = (self, branch.unwrap_or_default());
        // An event from another clone may hold any text.
        let line = format!("{name} in {place} `{worktree}`{branch}, since {since}");
        f.write_str(&line.replace(char::is_control, " "))
    }
}
