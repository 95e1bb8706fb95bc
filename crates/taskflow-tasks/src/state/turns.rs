//! The turns that a task's last change of status gave.

use taskflow_resolve::{Routes, Turn};
use taskflow_schema::{AgentId, HandoverMode, StatusId};

use super::history::History;
use crate::event::{Move, Payload};

/// The agents that the task has been handed to. Empty if it was handed to nobody.
pub(super) fn handed(history: &History, routes: &Routes) -> Vec<Turn> {
    let change = history.last_change();
    let status = &change.record.status;
    let step = match change.payload() {
        Payload::Moved(step) => step,
        Payload::Rejected(rejection) => {
            let agents = rejection.agent.iter().chain(&rejection.others);
            let turns: Vec<_> = agents.flat_map(|agent| routes.turn_back_to(agent)).collect();
            let is_gone = turns.is_empty() && rejection.agent.is_some();
            return if is_gone { routes.turns_at(status) } else { turns };
        }
        _ => return Vec::new(),
    };
    let mut turns = turns_after(routes, &step.agent, status);
    for turn in &mut turns {
        if turn.limit.is_some_and(|limit| times_taken(turn, history, routes) >= limit.get()) {
            turn.mode = HandoverMode::Gated;
        }
    }
    if !step.gates.is_empty() {
        let can_move = |agent: &&AgentId| routes.moves_from(agent, status).next().is_some();
        let movers = routes.agents().map(|(agent, _)| agent).filter(can_move);
        keep_recorded_gates(&mut turns, step, routes, movers.collect());
    }
    turns
}

fn turns_after(routes: &Routes, mover: &AgentId, status: &StatusId) -> Vec<Turn> {
    match routes.route(mover) {
        Some(_) => routes.turns_after(mover, status),
        // The mover was renamed or removed, and may have been any agent that has such a move.
        None => routes.turns_at(status),
    }
}

/// Restores the gates that `step` led to, whatever has become of the flow since. Only the agents
/// that were free then are free now.
fn keep_recorded_gates(turns: &mut Vec<Turn>, step: &Move, routes: &Routes, movers: Vec<&AgentId>) {
    let turn_of = |agent: &AgentId| {
        let mut turn = routes.turn_back_to(agent).pop()?;
        turn.from = Some(step.agent.clone());
        Some(turn)
    };
    let lost = step.gates.iter().filter(|agent| turns.iter().all(|turn| turn.agent != **agent));
    turns.extend(lost.filter_map(turn_of).collect::<Vec<_>>());
    if turns.is_empty() {
        turns.extend(movers.into_iter().filter_map(turn_of));
    }
    // A turn that an agent passes on is behind that agent's gate, and needs no second one.
    let mut behind: Vec<AgentId> = Vec::new();
    for turn in turns {
        let is_passed_on =
            turn.from.as_ref().is_some_and(|from| behind.contains(from) && *from != step.agent);
        if !is_passed_on && !step.free.contains(&turn.agent) && turn.mode != HandoverMode::Gated {
            turn.mode = HandoverMode::Gated;
        }
        if is_passed_on || turn.mode == HandoverMode::Gated {
            behind.push(turn.agent.clone());
        }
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
                let turns = turns_after(routes, mover, &event.record.status);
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
