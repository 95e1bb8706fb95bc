//! A task with all that follows from its flow and from the tasks that it waits for.

use serde::Serialize;
use taskflow_resolve::{LinkEnd, Routes};
use taskflow_schema::{AgentId, Code, Diagnostic, HandoverMode, StatusId, TaskId, quoted_list};

use crate::fold::History;
use crate::ids::Found;
use crate::record::TaskKey;
use crate::standing::Standing;
use crate::store::{self, Contents, Store};
use crate::task::to_the_second;
use crate::{Claim, EventKind, OpenMove, Task, Tasks, backlog, documents};

/// A task, and what can happen to it next.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct TaskReport {
    /// The task.
    #[serde(flatten)]
    pub task: Task,
    /// Its folder, from the project's root.
    pub folder: String,
    /// Whether it may end at its status.
    pub terminal: bool,
    /// Whether a task that it comes after is still open, or is not known in this clone.
    pub blocked: bool,
    /// Whether it is open and unclaimed, and cannot go on until a person acts.
    pub waiting: bool,
    /// Whether it has been handed to nobody, so that any agent is in turn.
    pub anyone_in_turn: bool,
    /// The agents that it has been handed to, or else those that can move it.
    pub next: Vec<NextAgent>,
    /// The moves of the agents that are in turn.
    pub moves: Vec<OpenMove>,
    /// Warnings about the task, and about the request that returned this report.
    pub warnings: Vec<Diagnostic>,
    /// The offset from which its id spells a secret, if it does.
    #[serde(skip)]
    pub secret_in_id: Option<usize>,
}

/// An agent that can take a task next.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct NextAgent {
    /// The agent.
    pub agent: AgentId,
    /// How the task is handed to it, or `None` if it is merely free to take it.
    pub mode: Option<HandoverMode>,
    /// The handover's condition, which says when to choose this agent over the others.
    pub when: Option<String>,
    /// Whether it waits for a person.
    pub awaits_gate: bool,
    /// What to type in the project's first harness, to start it on this task.
    pub command: Option<String>,
}

impl TaskReport {
    /// Whether it is neither at a terminal status nor cancelled.
    pub fn is_open(&self) -> bool {
        !self.terminal && !self.task.cancelled
    }
}

/// A task that another comes after.
#[derive(Clone)]
pub(crate) struct Predecessor {
    id: TaskId,
    blocks: bool,
}

impl Tasks<'_> {
    /// The report of one task, with the damage in its folder among its warnings.
    pub(crate) fn single_report(
        &self,
        store: &Store<'_>,
        found @ Found { history, contents, .. }: &Found,
    ) -> TaskReport {
        let mut report = self
            .report(store, history, contents, |key| self.predecessor(key, &store.read(&key.task)));
        report.warnings.extend(contents.damage.iter().cloned().map(Diagnostic::into_warning));
        if report.blocked {
            report.warnings.extend(backlog::cycle_warning(store, found));
        }
        report
    }

    /// The task `key` among the `contents` of its folder, unless it has been removed.
    pub(crate) fn predecessor(&self, key: &TaskKey, contents: &Contents) -> Option<Predecessor> {
        let history = contents.histories.iter().find(|history| history.key == *key);
        let blocks =
            history.is_none_or(|history| !history.is_cancelled() && !self.is_finished(history));
        (!history.is_some_and(History::is_removed))
            .then(|| Predecessor { id: key.id_among(contents), blocks })
    }

    pub(crate) fn report(
        &self,
        store: &Store<'_>,
        history: &History,
        contents: &Contents,
        predecessor: impl Fn(&TaskKey) -> Option<Predecessor>,
    ) -> TaskReport {
        let mut task = Task::of(history.key.id_among(contents), history);
        let before: Vec<_> =
            history.members(|lists| &lists.after).iter().filter_map(predecessor).collect();
        let blocked = before.iter().any(|other| other.blocks);
        task.after = before.into_iter().map(|other| other.id).collect();
        task.claim = claim(store, history);
        task.docs.extend(contents.loose.iter().filter_map(documents::name_of));
        task.docs.sort();
        task.docs.dedup();

        let mut report = TaskReport {
            folder: store::folder_of(&history.key.task).to_string(),
            terminal: false,
            blocked,
            waiting: false,
            anyone_in_turn: false,
            next: Vec::new(),
            moves: Vec::new(),
            warnings: history_warnings(&task.id, history),
            secret_in_id: history.secret_in_id(),
            task,
        };
        match self.standing(history) {
            Ok(standing) => {
                report.terminal = standing.routes.is_terminal(standing.status);
                if !report.task.cancelled {
                    report.anyone_in_turn = standing.anyone_in_turn;
                    report.next = self.next_agents(&standing, &report.task.id);
                    report.moves = standing.open_moves();
                }
            }
            Err(_) if report.task.cancelled => {}
            Err(stale) => report.warnings.push(stale.into_warning()),
        }
        let needs_a_person =
            history.is_diverged() || report.next.iter().all(|next| next.awaits_gate);
        report.waiting = needs_a_person && report.is_open() && report.task.claim.is_none();
        report
    }

    fn next_agents(&self, standing: &Standing<'_>, task: &TaskId) -> Vec<NextAgent> {
        let Standing { routes, status, history, .. } = standing;
        let next = |agent: &AgentId, mode, when| NextAgent {
            agent: agent.clone(),
            mode,
            when,
            awaits_gate: standing.awaits_gate(agent),
            command: self.command(agent, task).or_else(|| self.request(agent, routes, task)),
        };
        let change = history.last_change();
        let mut handed: Vec<NextAgent> = Vec::new();
        match (change.kind, &change.record.details.agent) {
            (Some(EventKind::Moved), Some(mover)) => {
                for handover in routes.handovers_on(mover, status) {
                    let turn = standing.handed.iter().find(|turn| turn.agent == handover.to);
                    if handed.iter().all(|known| known.agent != handover.to) {
                        let mode = turn.map_or(handover.mode, |turn| turn.mode);
                        handed.push(next(&handover.to, Some(mode), handover.when.clone()));
                    }
                }
            }
            _ => handed.extend(standing.handed.iter().map(|turn| next(&turn.agent, None, None))),
        }
        if !handed.is_empty() {
            return handed;
        }
        let can_act = |agent: &&AgentId| {
            let passes = routes.route(agent).is_some_and(|route| route.moves.is_empty());
            standing.is_in_turn(agent)
                && (routes.moves_from(agent, status).next().is_some()
                    || passes && !standing.anyone_in_turn)
        };
        let mut agents: Vec<_> = routes.agents().map(|(agent, _)| agent).filter(can_act).collect();
        if standing.anyone_in_turn {
            let usual: Vec<_> = usual_agents_at(routes, status).collect();
            let rank = |agent: &AgentId| usual.iter().position(|other| *other == agent);
            agents.sort_by_key(|agent| rank(agent).unwrap_or(usize::MAX));
        }
        agents.into_iter().map(|agent| next(agent, None, None)).collect()
    }

    /// The command that starts `agent` on `task`, in the first enabled harness that has one.
    pub(crate) fn command(&self, agent: &AgentId, task: &TaskId) -> Option<String> {
        let agent = self.registry.agent(agent)?;
        let command = self.config.harnesses.iter().find_map(|harness| agent.invocation(harness))?;
        Some(format!("{command} {task}"))
    }

    /// What to tell a model, to start an agent that has no command in any enabled harness.
    fn request(&self, agent: &AgentId, routes: &Routes, task: &TaskId) -> Option<String> {
        let (flow, harness) = (routes.flow(), self.config.harnesses.iter().next()?);
        let compose = format!("taskflow compose {agent} --flow {flow} --harness {harness}");
        Some(format!("Follow the prompt that `{compose}` prints, for {task}"))
    }
}

/// The agents that a task at `status` usually goes to: first by the flow's edges, then by any
/// handover.
fn usual_agents_at<'a>(
    routes: &'a Routes,
    status: &'a StatusId,
) -> impl Iterator<Item = &'a AgentId> {
    let edges = routes.links().iter().filter_map(|link| match &link.to {
        LinkEnd::Agent(agent) => Some((&link.on, agent)),
        LinkEnd::Status(_) => None,
    });
    let handovers = routes.agents().flat_map(|(_, route)| &route.handovers);
    let ways = edges.chain(handovers.map(|next| (&next.on, &next.to)));
    ways.filter(move |(on, _)| on.as_ref() == Some(status)).map(|(_, agent)| agent)
}

/// The task's current claim, as seen from this worktree.
pub(crate) fn claim(store: &Store<'_>, history: &History) -> Option<Claim> {
    let record = &history.claim()?.record;
    let worktree = record.checkout.and_then(|checkout| store.worktree(checkout));
    // Teammates' containers often have their clones at the same path, so the user must match too.
    let is_own_user = || record.user.as_deref().zip(store.user()).is_none_or(|(a, b)| a == b);
    Some(Claim {
        name: record.details.name.clone().unwrap_or_else(|| "someone".to_owned()),
        worktree: worktree
            .map(ToString::to_string)
            .or(record.details.worktree.clone())
            .unwrap_or_default(),
        branch: record.branch.clone(),
        since: to_the_second(&record.time),
        here: worktree == Some(store.top()) && is_own_user(),
    })
}

fn history_warnings(id: &TaskId, history: &History) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    if history.is_diverged() {
        let status = |index: &usize| &history.events[*index].record.status;
        let message = format!(
            "task `{id}` was moved in two places at once, to {}; `{}` counts, and its gates \
             stay closed",
            quoted_list(history.last_changes.iter().map(status), "and"),
            history.last_change().record.status,
        );
        let help = format!(
            "A person settles it with `taskflow task set {id} STATUS`. The next move does too."
        );
        warnings.push(Diagnostic::warning(Code::Diverged, message).help(help));
    }
    warnings.extend(history.diverged_docs().into_iter().map(|name| {
        let message = format!(
            "the document `{name}` of task `{id}` was stored in two places at once, and only one \
             of the two counts"
        );
        let help = format!(
            "`taskflow task gather {id}` puts both in the task's folder. Join them, and store the \
             result with `taskflow task doc {id} {name} --set FILE`."
        );
        Diagnostic::warning(Code::DivergedDoc, message).help(help)
    }));
    if history.has_gaps {
        let message =
            format!("some events of task `{id}` are not in this clone, so its history has gaps");
        let help = format!(
            "Run `taskflow task sync`, or pull. If they were never shared, whoever has them runs \
             `taskflow task gather {id}` and commits the task's folder."
        );
        warnings.push(Diagnostic::warning(Code::IncompleteTask, message).help(help));
    }
    warnings
}
