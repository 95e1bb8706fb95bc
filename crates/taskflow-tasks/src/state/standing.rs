//! Where a task stands in its flow: whose turn it is, which gates are closed, and which moves are open.

use taskflow_resolve::{Registry, Routes, Turn};
use taskflow_schema::Subcommand::Task;
use taskflow_schema::{
    AgentId, Code, Config, Diagnostic, HandoverMode, StatusId, TaskId, hint, quoted_list,
};

use super::history::History;
use crate::error::OpenMove;
use crate::event::Payload;

/// The flows and the config by which tasks move.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Rules<'a> {
    pub(crate) registry: &'a Registry,
    pub(crate) config: &'a Config,
}

/// A task's position in its flow, worked out from its history and the flow's moves and handovers.
pub(crate) struct Standing<'a> {
    pub(crate) history: &'a History,
    pub(crate) routes: &'a Routes,
    pub(crate) status: &'a StatusId,
    enforces_gates: bool,
    /// The turns that the last move gave.
    pub(crate) handed: Vec<Turn>,
    /// The turns that entry agents always have, and pass on.
    entry_turns: Vec<Turn>,
    /// Whether the task has been handed to nobody, so that any agent is in turn.
    pub(crate) anyone_in_turn: bool,
    /// The agents whose gates a person has opened since the last move.
    opened: Vec<&'a AgentId>,
}

impl<'a> Standing<'a> {
    fn new(history: &'a History, routes: &'a Routes, enforces_gates: bool) -> Self {
        let change = history.last_change();
        let status = &change.record.status;
        let mut handed = match (change.payload(), change.payload().agent()) {
            (Payload::Moved(_), Some(mover)) => routes.turns_after(mover, status),
            (Payload::Rejected(_), Some(mover)) => routes.turn_back_to(mover),
            _ => Vec::new(),
        };
        for turn in &mut handed {
            if turn.limit.is_some_and(|limit| times_taken(turn, history, routes) >= limit.get()) {
                turn.mode = HandoverMode::Gated;
            }
        }
        // In a diverged task no gate counts as open, because the person may have approved the other
        // of the two moves.
        let opened = history.since_last_change().filter(|_| !history.is_diverged());
        let opened = opened.filter(|event| matches!(event.payload(), Payload::GateOpened(_)));
        Self {
            history,
            routes,
            status,
            enforces_gates,
            anyone_in_turn: handed.is_empty() && !matches!(change.payload(), Payload::Created(_)),
            handed,
            entry_turns: routes.standing_turns(status),
            opened: opened.filter_map(|event| event.payload().agent()).collect(),
        }
    }

    /// The turn of `agent`, if it has one. A handover outranks an entry agent's permanent turn, so
    /// a gate holds an entry agent back too.
    pub(crate) fn turn_of(&self, agent: &AgentId) -> Option<&Turn> {
        let entry_turns = self.entry_turns.iter().filter(|_| !self.anyone_in_turn);
        self.handed.iter().chain(entry_turns).find(|turn| turn.agent == *agent)
    }

    pub(crate) fn is_in_turn(&self, agent: &AgentId) -> bool {
        self.anyone_in_turn || self.turn_of(agent).is_some()
    }

    pub(crate) fn is_gate_open(&self, agent: &AgentId) -> bool {
        self.opened.contains(&agent)
    }

    /// The closed gate of `agent`, or of an agent that passes it the turn by `auto`.
    pub(crate) fn closed_gate(&self, agent: &AgentId) -> Option<&Turn> {
        let is_handed = self.handed.iter().any(|turn| turn.agent == *agent);
        let turns = if is_handed { &self.handed } else { &self.entry_turns };
        let mut sought = self.turn_of(agent).map(|turn| &turn.agent);
        // Each turn is listed after the turn that passed it on, so one backward pass follows the
        // chain.
        for turn in turns.iter().rev() {
            if Some(&turn.agent) != sought {
                continue;
            }
            if self.is_gate_open(&turn.agent) {
                return None;
            }
            if turn.mode == HandoverMode::Gated {
                return Some(turn);
            }
            sought = turn.from.as_ref();
        }
        None
    }

    pub(crate) fn awaits_gate(&self, agent: &AgentId) -> bool {
        self.closed_gate(agent).is_some()
    }

    /// The closed gate of `agent`, if it refuses a move: under `enforceGates`, or at a `limit`.
    pub(crate) fn enforced_gate(&self, agent: &AgentId) -> Option<&Turn> {
        self.closed_gate(agent).filter(|turn| self.enforces_gates || turn.limit.is_some())
    }

    /// Whether a move out of turn is refused: under `enforceGates`, and also at a handover's
    /// `limit`, which such a move would bypass.
    pub(crate) fn enforces_turns(&self) -> bool {
        self.enforces_gates
            || self.handed.iter().any(|turn| self.enforced_gate(&turn.agent).is_some())
    }

    /// Whether every agent that the task was handed to must wait for a person.
    pub(crate) fn is_behind_gate(&self) -> bool {
        !self.handed.is_empty() && self.handed.iter().all(|turn| self.awaits_gate(&turn.agent))
    }

    /// The turns that the last move gave, or else those of the entry agents. Empty if any agent is
    /// in turn.
    pub(crate) fn current_turns(&self) -> &[Turn] {
        match self.handed[..] {
            [] if self.anyone_in_turn => &[],
            [] => &self.entry_turns,
            _ => &self.handed,
        }
    }

    pub(crate) fn open_moves(&self) -> Vec<OpenMove> {
        let agents = self.routes.agents().map(|(agent, _)| agent);
        let mut agents: Vec<_> = agents.filter(|agent| self.is_in_turn(agent)).collect();
        agents.sort_by_key(|agent| self.handed.iter().all(|turn| turn.agent != **agent));
        let mut moves: Vec<OpenMove> = Vec::new();
        for agent in agents {
            for step in self.routes.moves_from(agent, self.status) {
                let open = OpenMove {
                    agent: agent.clone(),
                    to: step.to.clone(),
                    awaits_gate: self.enforced_gate(agent).is_some(),
                    needs: step.needs.clone(),
                };
                moves.extend((!moves.contains(&open)).then_some(open));
            }
        }
        moves
    }
}

/// How often the handover of `turn` has been taken since a person last acted, not counting the last
/// move.
fn times_taken(turn: &Turn, history: &History, routes: &Routes) -> u32 {
    use Payload::{GateOpened, Moved, Rejected, Reopened, Set};

    let mut next_mover = history.last_change().payload().agent();
    let mut times = 0;
    for event in history.events[..history.last_change_index()].iter().rev() {
        match event.payload() {
            GateOpened(_) | Set(_) | Rejected(_) | Reopened => break,
            Moved(step) => {
                let mover = &step.agent;
                let turns = routes.turns_after(mover, &event.record.status);
                let is_this =
                    |other: &Turn| (&other.from, &other.agent) == (&turn.from, &turn.agent);
                // Only one of several handovers on a status is taken, and the next agent to move
                // shows which.
                let chose_another = turns.iter().any(|other| {
                    Some(&other.agent) == next_mover && other.from == turn.from && !is_this(other)
                });
                times += u32::from(turns.iter().any(is_this) && !chose_another);
                next_mover = Some(mover);
            }
            _ => {}
        }
    }
    times
}

impl<'a> Rules<'a> {
    /// Where a task stands in its flow. It is an error if its flow or status no longer exists.
    pub(crate) fn standing(self, history: &'a History) -> Result<Standing<'a>, Diagnostic> {
        let record = &history.last_change().record;
        let (id, flow, status) = (&record.task, &record.flow, &record.status);
        let Some(routes) = self.registry.routes(flow) else {
            self.registry
                .require_whole(&flow.clone().into())
                .map_err(|error| error.diagnostic())?;
            let message =
                format!("task `{id}` belongs to the flow `{flow}`, which no longer exists");
            let help = hint![
                "A person can move it with ",
                Task.with(format!("set {id} STATUS --flow FLOW")),
                "."
            ];
            return Err(Diagnostic::error(Code::StaleTask, message).help(help));
        };
        if routes.statuses().all(|known| known.id != *status) {
            let statuses = quoted_list(routes.statuses().map(|status| &status.id), "or");
            let message = format!(
                "task `{id}` is at `{status}`, which is no longer a status of the flow `{flow}`"
            );
            let help = hint![
                "A person can repair it with ",
                Task.with(format!("set {id} STATUS")),
                format!(", using {statuses}.")
            ];
            return Err(Diagnostic::error(Code::StaleTask, message).help(help));
        }
        Ok(Standing::new(history, routes, self.config.enforce_gates))
    }

    /// The command that starts `agent` on `task`, in the first enabled harness that has one.
    pub(crate) fn command(self, agent: &AgentId, task: &TaskId) -> Option<String> {
        let agent = self.registry.agent(agent)?;
        let command = self.config.harnesses.iter().find_map(|harness| agent.invocation(harness))?;
        Some(format!("{command} {task}"))
    }

    /// Whether a task is at a terminal status.
    pub(crate) fn is_finished(self, history: &History) -> bool {
        let record = &history.last_change().record;
        self.registry.routes(&record.flow).is_some_and(|routes| routes.is_terminal(&record.status))
    }

    /// Whether the task is finished, rejected or waiting at a gate. No agent goes on with it then,
    /// so its claim ends.
    pub(crate) fn should_end_claim(self, history: &History) -> bool {
        self.is_finished(history)
            || matches!(history.last_change().payload(), Payload::Rejected(_))
            || self.standing(history).is_ok_and(|standing| standing.is_behind_gate())
    }
}
