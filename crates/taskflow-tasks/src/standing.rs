//! Where a task stands: whose turn it is, which gates are open, and which moves.

use serde::Serialize;
use taskflow_resolve::{Routes, Turn};
use taskflow_schema::{AgentId, Diagnostic, HandoverMode};

use crate::{EventKind, OpenMove, Task, Tasks};

/// A task, and what can happen to it next.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct TaskReport {
    /// The task.
    #[serde(flatten)]
    pub task: Task,
    /// Whether it may end at its status.
    pub terminal: bool,
    /// Whether it has been handed to nobody, so that any agent is in turn.
    pub anyone_in_turn: bool,
    /// The agents that it has been handed to, or else those that can move it.
    pub next: Vec<NextAgent>,
    /// The moves of the agents that are in turn.
    pub moves: Vec<OpenMove>,
    /// What is amiss with the task, or was with the last request.
    pub warnings: Vec<Diagnostic>,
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
    /// The reason that tells it from the others.
    pub when: Option<String>,
    /// Whether it waits for a person.
    pub awaits_gate: bool,
    /// What starts it on this task, in the project's first harness.
    pub command: Option<String>,
}

pub(crate) struct Standing<'a> {
    pub(crate) task: &'a Task,
    pub(crate) routes: &'a Routes,
    /// The turns that the last move gave.
    handed: Vec<Turn>,
    /// The turns that entry agents always have, and pass on.
    standing: Vec<Turn>,
    anyone: bool,
}

impl<'a> Standing<'a> {
    pub(crate) fn new(task: &'a Task, routes: &'a Routes) -> Self {
        let last = task.since_last_change().0.filter(|event| event.kind != EventKind::Created);
        let mover = last
            .filter(|event| event.kind == EventKind::Moved)
            .and_then(|event| event.agent.as_ref());
        let handed = mover.map(|agent| routes.turns_after(agent, &task.status)).unwrap_or_default();
        let anyone = last.is_some() && handed.is_empty();
        Self { task, routes, handed, standing: routes.standing_turns(&task.status), anyone }
    }

    /// A handover outranks a standing turn, so a gate binds an entry agent too.
    pub(crate) fn turn_of(&self, agent: &AgentId) -> Option<&Turn> {
        let standing = self.standing.iter().filter(|_| !self.anyone);
        self.handed.iter().chain(standing).find(|turn| turn.agent == *agent)
    }

    pub(crate) fn is_in_turn(&self, agent: &AgentId) -> bool {
        self.anyone || self.turn_of(agent).is_some()
    }

    /// Whether `agent`, or one that passes it the turn by `auto`, has a gate that is still closed.
    pub(crate) fn awaits_gate(&self, agent: &AgentId) -> bool {
        let turns = if self.handed.iter().any(|turn| turn.agent == *agent) {
            &self.handed
        } else {
            &self.standing
        };
        let opened = self.task.since_last_change().1;
        let mut sought = self.turn_of(agent).map(|turn| &turn.agent);
        // Each turn stands after the one that passed it on, so one pass backward follows the chain.
        for turn in turns.iter().rev() {
            if Some(&turn.agent) != sought {
                continue;
            }
            if opened.iter().any(|event| event.agent.as_ref() == sought) {
                return false;
            }
            if turn.mode == HandoverMode::Gated {
                return true;
            }
            sought = turn.from.as_ref();
        }
        false
    }

    /// The turns that the task itself points to: those that were handed, or else the standing ones.
    pub(crate) fn current_turns(&self) -> &[Turn] {
        match self.handed[..] {
            [] if self.anyone => &[],
            [] => &self.standing,
            _ => &self.handed,
        }
    }

    pub(crate) fn open_moves(&self) -> Vec<OpenMove> {
        let mut agents: Vec<_> = self
            .routes
            .agents()
            .map(|(agent, _)| agent)
            .filter(|agent| self.is_in_turn(agent))
            .collect();
        agents.sort_by_key(|agent| self.handed.iter().all(|turn| turn.agent != **agent));
        let mut moves: Vec<OpenMove> = Vec::new();
        for agent in agents {
            for step in self.routes.moves_from(agent, &self.task.status) {
                let open = OpenMove {
                    agent: agent.clone(),
                    to: step.to.clone(),
                    awaits_gate: self.awaits_gate(agent),
                };
                moves.extend((!moves.contains(&open)).then_some(open));
            }
        }
        moves
    }
}

impl Tasks<'_> {
    /// Where `task` stands, unless its flow or status is gone.
    pub(crate) fn standing<'a>(&'a self, task: &'a Task) -> Result<Standing<'a>, Diagnostic> {
        let (id, flow, status) = (&task.id, &task.flow, &task.status);
        let Some(routes) = self.registry.routes(flow) else {
            self.registry
                .require_whole(&flow.clone().into())
                .map_err(|error| error.diagnostic())?;
            return Err(Diagnostic::error(
                "stale-task",
                format!("task `{id}` belongs to the flow `{flow}`, which no longer exists"),
            )
            .help(format!(
                "A person can move it with `taskflow task set {id} STATUS --flow FLOW`."
            )));
        };
        if routes.statuses().all(|known| known.id != *status) {
            let statuses =
                taskflow_schema::quoted_list(routes.statuses().map(|status| &status.id), "or");
            return Err(Diagnostic::error(
                "stale-task",
                format!(
                    "task `{id}` is at `{status}`, which is no longer a status of the flow `{flow}`"
                ),
            )
            .help(format!(
                "A person can repair it with `taskflow task set {id} STATUS`, using {statuses}."
            )));
        }
        Ok(Standing::new(task, routes))
    }

    pub(crate) fn report(&self, task: Task) -> TaskReport {
        let (terminal, anyone_in_turn, next, moves, warnings) = match self.standing(&task) {
            Ok(standing) => {
                let mut moves = standing.open_moves();
                moves.iter_mut().for_each(|open| open.awaits_gate &= self.config.enforce_gates);
                (
                    standing.routes.is_terminal(&task.status),
                    standing.anyone,
                    self.next(&standing),
                    moves,
                    Vec::new(),
                )
            }
            Err(stale) => (false, false, Vec::new(), Vec::new(), vec![stale.into_warning()]),
        };
        TaskReport { task, terminal, anyone_in_turn, next, moves, warnings }
    }

    fn next(&self, standing: &Standing<'_>) -> Vec<NextAgent> {
        let Standing { task, routes, .. } = standing;
        let next = |agent: &AgentId, mode, when| NextAgent {
            agent: agent.clone(),
            mode,
            when,
            awaits_gate: standing.awaits_gate(agent),
            command: self.command(agent, task),
        };
        let last = task.since_last_change().0.filter(|event| event.kind == EventKind::Moved);
        let handovers = last
            .and_then(|event| event.agent.as_ref())
            .into_iter()
            .flat_map(|mover| routes.handovers_on(mover, &task.status));
        let mut handed: Vec<NextAgent> = Vec::new();
        for handover in handovers {
            let mode = standing
                .handed
                .iter()
                .find(|turn| turn.agent == handover.to)
                .map_or(handover.mode, |turn| turn.mode);
            if handed.iter().all(|known| known.agent != handover.to) {
                handed.push(next(&handover.to, Some(mode), handover.when.clone()));
            }
        }
        if !handed.is_empty() {
            return handed;
        }
        let can_act = |agent: &&AgentId| {
            let passes = routes.route(agent).is_some_and(|route| route.moves.is_empty());
            standing.is_in_turn(agent)
                && (routes.moves_from(agent, &task.status).next().is_some()
                    || passes && !standing.anyone)
        };
        routes
            .agents()
            .map(|(agent, _)| agent)
            .filter(can_act)
            .map(|agent| next(agent, None, None))
            .collect()
    }

    pub(crate) fn command(&self, agent: &AgentId, task: &Task) -> Option<String> {
        let agent = self.registry.agent(agent)?;
        let command = self.config.harnesses.iter().find_map(|harness| agent.invocation(harness))?;
        Some(format!("{command} {}", task.id))
    }
}
