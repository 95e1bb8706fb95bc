//! A person's yes or no at a gate.

use std::time::SystemTime;

use taskflow_schema::{AgentId, HandoverMode, quoted_list};

use crate::record::Details;
use crate::tasks::EventDraft;
use crate::{EventKind, Refusal, RefusalKind, TaskError, TaskReport, Tasks, backlog};

impl Tasks<'_> {
    /// Opens the gate of `agent`, or the only one that is waiting. An open gate stays as it is.
    pub fn approve(
        &self,
        id: &str,
        agent: Option<&str>,
        now: SystemTime,
    ) -> Result<TaskReport, TaskError> {
        self.approve_noting(id, agent, "taskflow approve", now)
    }

    /// Like [`approve`](Self::approve), and records `how` as the event's note.
    pub fn approve_noting(
        &self,
        id: &str,
        agent: Option<&str>,
        how: &str,
        now: SystemTime,
    ) -> Result<TaskReport, TaskError> {
        self.update(id, now, |_, found, _| {
            let (standing, id) = (self.standing_unless_cancelled(found)?, &found.id);
            if found.history.is_diverged() {
                let message =
                    format!("task `{id}` was moved in two places at once, so no gate can open");
                return Err(Refusal::new(RefusalKind::Diverged, id, message).into());
            }
            let named = agent.map(|name| self.agent(&standing, name)).transpose()?;
            // Of a chain of gates, the first is the one that a person is being asked about.
            let first = standing.current_turns().iter().filter(|turn| {
                turn.from.as_ref().is_none_or(|from| {
                    *from == turn.agent
                        || standing.current_turns().iter().all(|other| other.agent != *from)
                        || !standing.awaits_gate(from)
                })
            });
            let candidates: Vec<_> = named
                .as_ref()
                .map_or_else(|| first.map(|turn| &turn.agent).collect(), |agent| vec![agent]);
            let waiting: Vec<_> =
                candidates.iter().filter(|agent| standing.awaits_gate(agent)).collect();
            match waiting[..] {
                [&only] => Ok(vec![gate_opened(only, how)]),
                [] if candidates.iter().any(|agent| standing.is_gate_open(agent)) => Ok(Vec::new()),
                [] => {
                    let whose =
                        named.as_ref().map(|agent| format!(" for `{agent}`")).unwrap_or_default();
                    Err(standing.refuse(
                        RefusalKind::NoGate,
                        id,
                        format!("task `{id}` has no gate waiting{whose}"),
                    ))
                }
                _ => {
                    let gates = quoted_list(&waiting, "or");
                    let message =
                        format!("several gates are waiting: choose {gates} with `--agent`");
                    Err(standing.refuse(RefusalKind::Ambiguous, id, message))
                }
            }
        })
    }

    /// Rejects the move that led to a gate. The task returns to its previous status and to the
    /// agent that made the move, which sees `note`.
    pub fn reject(&self, id: &str, note: &str, now: SystemTime) -> Result<TaskReport, TaskError> {
        let note = backlog::required(
            "a rejection needs a note",
            "Say what the agent is to change.",
            note,
        )?;
        self.update(id, now, |_, found, _| {
            let (standing, id) = (self.standing_unless_cancelled(found)?, &found.id);
            let asked = &found.history.last_change().record.details;
            let has_gate = standing.handed.iter().any(|turn| turn.mode == HandoverMode::Gated);
            let Some(before) = asked.from.as_ref().filter(|_| has_gate) else {
                let message = format!("task `{id}` is at no gate, so there is no move to reject");
                return Err(standing.refuse(RefusalKind::NoGate, id, message));
            };
            let details = Details {
                agent: asked.agent.clone(),
                from: Some(standing.status.clone()),
                note: Some(note.to_owned()),
                ..Details::default()
            };
            Ok(vec![
                EventDraft::new(EventKind::Rejected, details)
                    .leading_to(standing.routes.flow(), before),
            ])
        })
    }
}

pub(crate) fn gate_opened(agent: &AgentId, how: &str) -> EventDraft {
    let details =
        Details { agent: Some(agent.clone()), note: Some(how.to_owned()), ..Details::default() };
    EventDraft::new(EventKind::GateOpened, details)
}
