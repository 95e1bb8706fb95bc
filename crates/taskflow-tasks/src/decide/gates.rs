//! A person's yes or no at a gate.

use taskflow_schema::{HandoverMode, quoted_list};

use super::case::{Case, required};
use super::decision::{Decision, NewEvent};
use crate::error::{Refusal, RefusalKind, TaskError};
use crate::event::{Opening, Payload, Rejection};

/// Opens the gate of `agent`, or the only one that is waiting. An open gate stays as it is.
pub(super) fn approve(
    task: Case<'_>,
    agent: Option<&str>,
    how: &str,
) -> Result<Decision, TaskError> {
    let (standing, id) = (task.standing()?, task.id);
    if task.history.is_diverged() {
        let message = format!("task `{id}` was moved in two places at once, so no gate can open");
        return Err(Refusal::new(RefusalKind::Diverged, id, message).into());
    }
    let named = agent.map(|name| task.agent(&standing, name)).transpose()?;
    // Of a chain of gates, the first is the one that a person is being asked about.
    let first = standing.current_turns().iter().filter(|turn| {
        turn.from.as_ref().is_none_or(|from| {
            *from == turn.agent
                || standing.current_turns().iter().all(|other| other.agent != *from)
                || !standing.awaits_gate(from)
        })
    });
    let candidates: Vec<_> =
        named.as_ref().map_or_else(|| first.map(|turn| &turn.agent).collect(), |agent| vec![agent]);
    let waiting: Vec<_> = candidates.iter().filter(|agent| standing.awaits_gate(agent)).collect();
    match waiting[..] {
        [&only] => {
            let opened = Payload::GateOpened(Opening { agent: only.clone() });
            Ok(NewEvent::new(opened, Some(how)).into())
        }
        [] if candidates.iter().any(|agent| standing.is_gate_open(agent)) => {
            Ok(Decision::default())
        }
        [] => {
            let whose = named.as_ref().map(|agent| format!(" for `{agent}`")).unwrap_or_default();
            Err(standing.refuse(
                RefusalKind::NoGate,
                id,
                format!("task `{id}` has no gate waiting{whose}"),
            ))
        }
        _ => {
            let gates = quoted_list(&waiting, "or");
            let message = format!("several gates are waiting: choose {gates} with `--agent`");
            Err(standing.refuse(RefusalKind::Ambiguous, id, message))
        }
    }
}

/// Rejects the move that led to a gate. The task returns to its previous status and to the agent
/// that made the move, which sees `note`.
pub(super) fn reject(task: Case<'_>, note: &str) -> Result<Decision, TaskError> {
    let note = required("a rejection needs a note", "Say what the agent is to change.", note)?;
    let (standing, id) = (task.standing()?, task.id);
    let has_gate = standing.handed.iter().any(|turn| turn.mode == HandoverMode::Gated);
    let (Payload::Moved(asked), true) = (task.history.last_change().payload(), has_gate) else {
        let message = format!("task `{id}` is at no gate, so there is no move to reject");
        return Err(standing.refuse(RefusalKind::NoGate, id, message));
    };
    let rejection = Rejection { agent: Some(asked.agent.clone()), from: standing.status.clone() };
    let rejected = NewEvent::new(Payload::Rejected(rejection), Some(note));
    Ok(rejected.leading_to(standing.routes.flow(), &asked.from).into())
}
