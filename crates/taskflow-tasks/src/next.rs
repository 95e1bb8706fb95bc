//! The choice of the next task to do.

use camino::Utf8Path;
use serde::Serialize;
use taskflow_schema::AgentId;

use crate::error::TaskError;
use crate::request::{Place, Start};
use crate::state::{NextAgent, Rules, TaskReport, Wait};
use crate::store::{Among, Store};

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

/// The most urgent free task for `agent`, or any agent, among those that `fit`. Of equally urgent
/// ones, work that was left goes first, and then the oldest.
pub(crate) fn most_urgent(
    store: &Store<'_>,
    rules: Rules<'_>,
    agent: Option<&str>,
    fit: &dyn Fn(&TaskReport) -> bool,
) -> Result<NextTask, TaskError> {
    let (agent, mut first) = (rules.agent_named(agent)?, None);
    store.each_task(rules, Among::Unsettled, &mut |report, history| {
        let task = &report.task;
        let is_free = report.is_free() && fit(&report);
        let rank = (
            task.priority,
            task.claim.is_none(),
            history.events[0].record.time.clone(),
            task.id.clone(),
        );
        if is_free
            && first.as_ref().is_none_or(|(best, _)| rank < *best)
            && let Some(next) = NextTask::of(report, agent)
        {
            first = Some((rank, next));
        }
    })?;
    first.map(|(_, next)| next).ok_or(TaskError::NothingToDo)
}

impl Start<'_> {
    /// Whether this claim, made in the worktree at `top`, may choose the task of `report`.
    pub(crate) fn may_choose(&self, report: &TaskReport, top: &Utf8Path) -> bool {
        // A checkout fetches first, which may mend the branch, and otherwise says what is wrong.
        let may_try = |wait| wait == Wait::Branch && self.place != Place::Here;
        report.waits_for.is_none_or(may_try)
            && !self.passed_over.contains(&report.task.id)
            && (self.place != Place::Branch
                || report.worktree.as_ref().is_none_or(|own| own == top))
    }
}

impl NextTask {
    /// The task with the agent to start on it. An agent that can move the task is preferred to one
    /// that only hands it over.
    pub(crate) fn of(report: TaskReport, wanted: Option<&AgentId>) -> Option<Self> {
        let free = report.next.iter().filter(|next| !next.awaits_gate);
        let free = free.filter(|next| wanted.is_none_or(|agent| *agent == next.agent));
        let best = free.min_by_key(|next| report.moves.iter().all(|open| open.agent != next.agent));
        let NextAgent { agent, command, .. } = best?.clone();
        Some(Self { report, agent, command })
    }
}

impl<'a> Rules<'a> {
    pub(crate) fn agent_named(self, name: Option<&str>) -> Result<Option<&'a AgentId>, TaskError> {
        Ok(name.map(|name| self.registry.find_agent(name)).transpose()?.map(|agent| &agent.id))
    }
}
