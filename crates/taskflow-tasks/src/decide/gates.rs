//! Gates: a person's yes or no, and what a closed one stops.

use std::collections::BTreeMap;

use taskflow_schema::{AgentId, Code, Diagnostic, DocName, HandoverMode, StatusId, quoted_list};

use super::case::{Case, Facts, required};
use super::decision::{Decision, NewEvent};
use crate::error::{Refusal, RefusalKind, TaskError};
use crate::event::{Document, Opening, Payload, Rejection};
use crate::state::Standing;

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
    // The person reads the files in the task's folder as its documents, so those count too.
    let is_edited = edited_file(&standing, task.facts).is_some();
    let waits = |agent| standing.awaits_gate(agent) || is_edited && standing.is_gate_open(agent);
    let waiting: Vec<_> = candidates.iter().filter(|agent| waits(agent)).collect();
    match waiting[..] {
        [&only] => {
            let mut decision = Decision::storing_loose(task.facts);
            let opening = Opening { agent: only.clone(), covers: BTreeMap::new() };
            decision.events.push(NewEvent::new(Payload::GateOpened(opening), Some(how)));
            Ok(decision)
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

/// A file in the task's folder that the next move would store, and so change what was approved.
fn edited_file<'a>(standing: &Standing<'_>, facts: &'a Facts) -> Option<&'a DocName> {
    let is_covered = |name: &&DocName| {
        standing.opened.iter().any(|it| **name == Document::BODY || it.covers.contains_key(*name))
    };
    facts.loose.iter().map(|(name, _)| name).find(is_covered)
}

/// Refuses a move of `agent` to `status` that would pass a closed gate, where that gate binds.
/// Otherwise it adds a warning. Returns whether the move passes one.
pub(super) fn require_open(
    Case { id, history, rules, facts }: Case<'_>,
    standing: &Standing<'_>,
    agent: &AgentId,
    status: &StatusId,
    warnings: &mut Vec<Diagnostic>,
) -> Result<bool, TaskError> {
    let gate = standing.gate_before(agent, status);
    let (problem, remedy) = match (gate, edited_file(standing, facts)) {
        (Some(gate), _) => {
            let behind = if standing.awaits_gate(agent) { agent } else { &gate.agent };
            let cause = match (standing.changed_names(), gate.limit) {
                (Some(names), _) => format!(" again, as {names} changed after the approval"),
                (None, Some(limit)) => {
                    format!(", as its handover has reached its limit of {limit}")
                }
                (None, None) => String::new(),
            };
            let typing = rules.command(behind, id).map(|command| format!("type `{command}` or "));
            let approve = format!("run `taskflow approve {id} --agent {behind}`");
            let remedy = match history.is_diverged() {
                true => format!("settle the task's two moves with `taskflow task set {id} STATUS`"),
                false => typing.unwrap_or_default() + &approve,
            };
            (
                format!("the gate to `{behind}` is closed{cause}"),
                format!("stop, and ask a person to {remedy}"),
            )
        }
        (None, Some(name)) => (
            format!("`{name}.md` in the task's folder is not the text that was approved"),
            format!("delete that file, or ask a person to read it and run `taskflow approve {id}`"),
        ),
        (None, None) => return Ok(false),
    };
    if gate.map_or(rules.config.enforce_gates, |gate| standing.binds(gate)) {
        return Err(standing.refuse(RefusalKind::GateClosed, id, format!("{problem}: {remedy}")));
    }
    let help = "The move was made, since the config has `\"enforceGates\": false`. The history says \
                that nobody approved it.";
    warnings.push(Diagnostic::warning(Code::GateClosed, problem).help(help));
    Ok(true)
}

/// Sends the task back: to the `rejectTo` of its status, or else to the status and the agent of the
/// move that led to its gate. That also takes back an approval which no move has used yet.
pub(super) fn reject(task: Case<'_>, note: &str) -> Result<Decision, TaskError> {
    let note = required("a rejection needs a note", "Say what the agent is to change.", note)?;
    let (standing, id) = (task.standing()?, task.id);
    let Standing { routes, status, .. } = standing;
    let way_back = routes.status(status).and_then(|it| routes.status(it.reject_to.as_ref()?));
    let has_gate = standing.current_turns().iter().any(|turn| turn.mode == HandoverMode::Gated);
    let (back, agents) = match (way_back, task.history.last_change().payload()) {
        (Some(back), _) => {
            (&back.id, routes.turns_at(&back.id).into_iter().map(|it| it.agent).collect())
        }
        (None, Payload::Moved(asked)) if has_gate => (&asked.from, vec![asked.agent.clone()]),
        // No move led to the gate that an entry agent passes its turn through.
        (None, _) if has_gate => (status, Vec::new()),
        (None, _) => {
            task.settled_standing()?;
            let message = format!("task `{id}` is at no gate, so there is no move to reject");
            return Err(standing.refuse(RefusalKind::NoGate, id, message));
        }
    };
    let mut agents = agents.into_iter();
    let rejection =
        Rejection { agent: agents.next(), others: agents.collect(), from: status.clone() };
    Ok(NewEvent::new(Payload::Rejected(rejection), Some(note))
        .leading_to(routes.flow(), back)
        .into())
}
