//! Where a task stands in its flow: whose turn it is, which gates are closed, and which moves are open.

use taskflow_resolve::{Move, Registry, Routes, Turn};
use taskflow_schema::Subcommand::Task;
use taskflow_schema::{
    AgentId, Code, Config, Diagnostic, Evidence, HandoverMode, StatusId, TaskId, hint, quoted_list,
};

use super::approvals::Superseded;
use super::history::History;
use super::turns;
use crate::error::OpenMove;
use crate::event::{Opening, Payload, Record, Recorded};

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
    /// The approvals since the last move that still hold.
    pub(crate) opened: Vec<&'a Opening>,
    /// The documents that have changed since the last approval that no longer holds.
    pub(crate) changed: Vec<Superseded<'a>>,
}

impl<'a> Standing<'a> {
    fn new(history: &'a History, routes: &'a Routes, enforces_gates: bool) -> Self {
        let change = history.last_change();
        let status = &change.record.status;
        let handed = turns::handed(history, routes);
        // In a diverged task no gate counts as open, because the person may have approved the other
        // of the two moves.
        let later = history.since_last_change().filter(|_| !history.is_diverged());
        let (mut opened, mut outdated) = (Vec::new(), Vec::new());
        for (event, opening) in later.filter_map(|it| Some((it, it.payload().opening()?))) {
            match history.superseded(event) {
                changed if changed.is_empty() => opened.push(opening),
                changed => outdated.push((&opening.agent, changed)),
            }
        }
        outdated.retain(|(agent, _)| opened.iter().all(|opening| opening.agent != **agent));
        // A task that is new or was sent back is with the entry agents, if with no other.
        let is_with_entry = matches!(change.payload(), Payload::Created(_) | Payload::Rejected(_));
        Self {
            history,
            routes,
            status,
            enforces_gates,
            anyone_in_turn: handed.is_empty() && !is_with_entry,
            handed,
            entry_turns: routes.standing_turns(status),
            opened,
            changed: outdated.pop().map(|(_, changed)| changed).unwrap_or_default(),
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
        self.opened.iter().any(|opening| opening.agent == *agent)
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
        self.closed_gate(agent).filter(|turn| self.binds(turn))
    }

    pub(crate) fn binds(&self, gate: &Turn) -> bool {
        self.enforces_gates || gate.limit.is_some()
    }

    /// The closed gate that a move of `agent` to `status` would pass: its own, or the one at which
    /// the task waits for another agent. An entry agent may still take the task back from there,
    /// except at a `limit`, since that would start the same loop again.
    pub(crate) fn gate_before(&self, agent: &AgentId, status: &StatusId) -> Option<&Turn> {
        if self.awaits_gate(agent) || self.handed.iter().any(|turn| turn.agent == *agent) {
            return self.closed_gate(agent);
        }
        let mut closed = self.handed.iter().filter_map(|turn| self.closed_gate(&turn.agent));
        let is_held = self.is_behind_gate() && !self.leads_back(agent, status);
        closed.clone().find(|gate| gate.limit.is_some()).or(closed.next().filter(|_| is_held))
    }

    /// Whether the task had `status` before it first came to its present one, or else would wait at
    /// a gate again, no further on in its flow.
    fn leads_back(&self, agent: &AgentId, status: &StatusId) -> bool {
        let had = self.history.events.iter().map(|event| &event.record.status);
        let place = |id: &StatusId| self.routes.statuses().position(|known| known.id == *id);
        let asks_again = || {
            let mut turns = self.routes.turns_after(agent, status);
            turns.retain(|turn| turn.from.as_ref() == Some(agent));
            !turns.is_empty() && turns.iter().all(|turn| turn.mode == HandoverMode::Gated)
        };
        !self.routes.is_terminal(status)
            && (had.take_while(|had| *had != self.status).any(|had| had == status)
                || place(status) <= place(self.status) && asks_again())
    }

    /// Whether only a person can settle the task's two changes of status: one is a person's act, or
    /// led to a gate which the next move would drop.
    pub(crate) fn needs_settling(&self) -> bool {
        let mut changes =
            self.history.last_changes.iter().map(|index| &self.history.events[*index]);
        let has_gate = |event: &Recorded| {
            let Payload::Moved(step) = event.payload() else { return false };
            let turns = self.routes.turns_after(&step.agent, &event.record.status);
            !step.gates.is_empty() || turns.iter().any(|turn| turn.mode == HandoverMode::Gated)
        };
        self.history.is_contested()
            || self.enforces_gates && self.history.is_diverged() && changes.any(has_gate)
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

    /// Each move from the task's status, whoever is in turn. Those of agents in turn come first.
    pub(crate) fn all_moves(&self) -> impl Iterator<Item = (&'a AgentId, &'a Move)> {
        let (routes, status) = (self.routes, self.status);
        let mut agents: Vec<_> = routes.agents().map(|(agent, _)| agent).collect();
        agents.sort_by_key(|agent| !self.is_in_turn(agent));
        let moves_of = move |agent| routes.moves_from(agent, status).map(move |it| (agent, it));
        agents.into_iter().flat_map(moves_of)
    }

    /// The move that landing the task's change makes.
    pub(crate) fn landing_move(&self) -> Option<(&'a AgentId, &'a Move)> {
        self.all_moves().find(|(_, step)| step.needs.needs_landing())
    }

    /// What a move to the present status needs, if the flow has one.
    pub(crate) fn needs_here(&self) -> Option<&'a Evidence> {
        let mut moves = self.routes.agents().flat_map(|(_, agent)| &agent.moves);
        moves.find(|step| step.to == *self.status).map(|step| &step.needs)
    }

    /// Whether the change of a finished task is meant for the base: its last status asks for work on
    /// a branch, or a person has approved some there. Another last status may mean that it was given up.
    pub(crate) fn is_meant_to_land(&self) -> bool {
        let is_on_branch = |needs: &Evidence| needs.branch.is_some() && !needs.needs_landing();
        self.history.approved().is_some()
            || self.needs_here().is_some_and(is_on_branch) && !self.history.is_said_to_be_merged()
    }

    /// Whether the task was handed on, and only for moves whose needs `fit`.
    pub(crate) fn is_handed_only_for(&self, fit: &dyn Fn(&Evidence) -> bool) -> bool {
        let is_handed = |agent: &AgentId| {
            self.anyone_in_turn || self.handed.iter().any(|turn| turn.agent == *agent)
        };
        let mut moves = self.all_moves().filter(|(agent, _)| is_handed(agent)).peekable();
        moves.peek().is_some() && moves.all(|(_, step)| fit(&step.needs))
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
                    awaits_gate: self.gate_before(agent, &step.to).is_some_and(|it| self.binds(it)),
                    needs: step.needs.clone(),
                };
                moves.extend((!moves.contains(&open)).then_some(open));
            }
        }
        moves
    }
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

    /// Whether a task is at a terminal status. Making a status terminal is no way past its gate.
    pub(crate) fn is_finished(self, history: &History) -> bool {
        let record = &history.last_change().record;
        let is_held = || {
            matches!(&record.payload, Payload::Moved(it) if !it.gates.is_empty() && !it.terminal)
                && self.standing(history).is_ok_and(|standing| standing.is_behind_gate())
        };
        self.registry.routes(&record.flow).is_some_and(|routes| routes.is_terminal(&record.status))
            && !is_held()
    }

    /// Whether a task that comes after this one must still wait: for its end, or for its change to
    /// land. A person who has set a status that stands for a landing is believed.
    pub(crate) fn holds_up_others(self, history: &History) -> bool {
        let Record { flow, status, .. } = &history.last_change().record;
        let stands_for_landing = || {
            let routes = self.registry.routes(flow).into_iter().flat_map(Routes::agents);
            let mut moves = routes.flat_map(|(_, route)| &route.moves);
            history.is_said_to_be_merged()
                || moves.any(|step| step.to == *status && step.needs.needs_landing())
        };
        let is_unlanded = || history.branch().and(history.last_recorded()).is_some();
        !history.is_cancelled()
            && (!self.is_finished(history) || is_unlanded() && !stands_for_landing())
    }

    /// Whether the task is finished, rejected, or waiting at a gate or for an approval. No agent
    /// goes on with it then, so its claim ends.
    pub(crate) fn should_end_claim(self, history: &History, by_host: bool) -> bool {
        let lacks_approval = |needs: &Evidence| {
            needs_approval(needs, by_host)
                && history.branch().is_some()
                && history.approved().is_none()
        };
        self.is_finished(history)
            || matches!(history.last_change().payload(), Payload::Rejected(_))
            || self.standing(history).is_ok_and(|standing| {
                standing.is_behind_gate() || standing.is_handed_only_for(&lacks_approval)
            })
    }
}

/// Whether `needs` asks for a person's `approve`. Where work lands `by_host`, the merge there is
/// their yes.
pub(crate) fn needs_approval(needs: &Evidence, by_host: bool) -> bool {
    needs.approval && !(by_host && needs.needs_landing())
}
