//! The three ways in which a task changes: an agent's move, a person's say-so, and an opened gate.

use std::time::SystemTime;

use taskflow_schema::{AgentId, Diagnostic, StatusId, did_you_mean, quoted_list};

use crate::standing::Standing;
use crate::{Event, EventKind, Refusal, RefusalKind, TaskError, TaskReport, Tasks};

/// A move that an agent asks for.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Advance<'a> {
    /// The agent.
    pub agent: &'a str,
    /// The new status. It may be left out when only one move applies.
    pub to: Option<&'a str>,
    /// A remark for the history.
    pub note: Option<&'a str>,
}

impl<'a> Advance<'a> {
    /// The one move that `agent` has.
    pub fn by(agent: &'a str) -> Self {
        Self { agent, to: None, note: None }
    }

    /// The agent's move to `status`.
    #[must_use]
    pub fn to(self, status: &'a str) -> Self {
        Self { to: Some(status), ..self }
    }

    /// The same move, with a remark for the history.
    #[must_use]
    pub fn noting(self, note: &'a str) -> Self {
        Self { note: Some(note), ..self }
    }
}

/// A status that a person sets.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Set<'a> {
    /// Any status of the flow.
    pub status: &'a str,
    /// Another flow to move the task into.
    pub flow: Option<&'a str>,
    /// A remark for the history.
    pub note: Option<&'a str>,
}

impl<'a> Set<'a> {
    /// Sets `status`, within the task's flow.
    pub fn to(status: &'a str) -> Self {
        Self { status, flow: None, note: None }
    }
}

impl Tasks<'_> {
    /// Makes one of an agent's moves. With `enforceGates`, turns and gates bind as well.
    pub fn advance(
        &self,
        id: &str,
        request: &Advance<'_>,
        now: SystemTime,
    ) -> Result<TaskReport, TaskError> {
        self.update(id, |task, warnings| {
            let standing = self.standing(task)?;
            let agent = self.agent(&standing, request.agent)?;
            let to = self.destination(&standing, &agent, request.to)?;

            if !standing.is_in_turn(&agent) {
                let turns =
                    quoted_list(standing.current_turns().iter().map(|turn| &turn.agent), "or");
                let message = format!("`{agent}` is out of turn: task `{id}` is with {turns}");
                if self.config.enforce_gates {
                    return Err(self.refuse(&standing, RefusalKind::OutOfTurn, message));
                }
                warnings.push(
                    Diagnostic::warning("out-of-turn", message)
                        .help("The move was made. `enforceGates` in the config would refuse it."),
                );
            }
            if self.config.enforce_gates && standing.awaits_gate(&agent) {
                let typing = self
                    .command(&agent, task)
                    .map(|command| format!("type `{command}` or "))
                    .unwrap_or_default();
                let message = format!(
                    "the gate to `{agent}` is closed: stop, and ask a person to {typing}run \
                     `taskflow approve {id} --agent {agent}`"
                );
                return Err(self.refuse(&standing, RefusalKind::GateClosed, message));
            }
            let event = Event::new(EventKind::Moved, now, request.note);
            Ok(Some(Event {
                agent: Some(agent),
                from: Some(task.status.clone()),
                to: Some(to),
                ..event
            }))
        })
    }

    /// Sets any status, as a person may. It also repairs a task whose flow or status is gone.
    pub fn set(
        &self,
        id: &str,
        request: &Set<'_>,
        now: SystemTime,
    ) -> Result<TaskReport, TaskError> {
        self.update(id, |task, _| {
            let routes = match (request.flow, self.registry.routes(&task.flow)) {
                (Some(flow), _) => self.registry.find_routes(flow)?,
                (None, Some(routes)) => routes,
                (None, None) => self.standing(task)?.routes,
            };
            let Some(status) = routes.status(request.status) else {
                let known = || routes.statuses().map(|status| &status.id);
                let message = format!(
                    "`{}` is not a status of the flow `{}`",
                    request.status.escape_debug(),
                    routes.flow()
                );
                let help = did_you_mean(
                    request.status,
                    known(),
                    format!("Use {}.", quoted_list(known(), "or")),
                );
                return Err(Diagnostic::error("unknown-status", message).help(help).into());
            };
            let flow = Some(routes.flow().clone()).filter(|flow| *flow != task.flow);
            let event = Event::new(EventKind::Set, now, request.note);
            Ok(Some(Event {
                from: Some(task.status.clone()),
                to: Some(status.id.clone()),
                flow,
                ..event
            }))
        })
    }

    /// Opens the gate of `agent`, or the only one that is waiting. An open gate stays as it is.
    pub fn approve(
        &self,
        id: &str,
        agent: Option<&str>,
        now: SystemTime,
    ) -> Result<TaskReport, TaskError> {
        self.update(id, |task, _| {
            let standing = self.standing(task)?;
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
            let is_open = |agent: &&AgentId| {
                task.since_last_change().1.iter().any(|event| event.agent.as_ref() == Some(agent))
            };
            match waiting[..] {
                [&only] => Ok(Some(gate_opened(only, "taskflow approve", now))),
                [] if candidates.iter().any(is_open) => Ok(None),
                [] => {
                    let whose =
                        named.as_ref().map(|agent| format!(" for `{agent}`")).unwrap_or_default();
                    Err(self.refuse(
                        &standing,
                        RefusalKind::NoGate,
                        format!("task `{id}` has no gate waiting{whose}"),
                    ))
                }
                _ => {
                    let message = format!(
                        "several gates are waiting: choose {} with `--agent`",
                        quoted_list(&waiting, "or")
                    );
                    Err(self.refuse(&standing, RefusalKind::Ambiguous, message))
                }
            }
        })
    }

    /// The agent that `name` fits. One in the task's own flow wins over a built-in of that name.
    fn agent(&self, standing: &Standing<'_>, name: &str) -> Result<AgentId, TaskError> {
        let agents = || standing.routes.agents().map(|(agent, _)| agent);
        match agents()
            .find(|agent| **agent == name)
            .or_else(|| agents().find(|agent| agent.bare() == name))
        {
            Some(agent) => Ok(agent.clone()),
            None => Ok(self.registry.find_agent(name)?.id.clone()),
        }
    }

    fn destination(
        &self,
        standing: &Standing<'_>,
        agent: &AgentId,
        asked: Option<&str>,
    ) -> Result<StatusId, TaskError> {
        let Standing { task, routes, .. } = standing;
        let mut possible: Vec<_> =
            routes.moves_from(agent, &task.status).map(|step| &step.to).collect();
        possible.sort();
        possible.dedup();
        possible.retain(|to| {
            asked.is_none_or(|asked| routes.status(asked).is_some_and(|status| status.id == **to))
        });

        let (id, status) = (&task.id, &task.status);
        let (kind, message) = match (&possible[..], asked) {
            ([only], _) => return Ok((*only).clone()),
            ([], _) if routes.route(agent).is_none() => (
                RefusalKind::NoSuchMove,
                format!(
                    "`{agent}` is not in the flow `{}`, which task `{id}` belongs to",
                    task.flow
                ),
            ),
            ([], Some(asked)) => (
                RefusalKind::NoSuchMove,
                format!(
                    "`{agent}` cannot move task `{id}` from `{status}` to `{}`",
                    asked.escape_debug()
                ),
            ),
            ([], None) => (
                RefusalKind::NoSuchMove,
                format!("`{agent}` has no move from `{status}`, where task `{id}` is"),
            ),
            _ => (
                RefusalKind::Ambiguous,
                format!(
                    "`{agent}` can move task `{id}` to {}: say which with `--to`",
                    quoted_list(&possible, "or")
                ),
            ),
        };
        Err(self.refuse(standing, kind, message))
    }

    fn refuse(&self, standing: &Standing<'_>, kind: RefusalKind, message: String) -> TaskError {
        let open = self.report(standing.task.clone()).moves;
        TaskError::Refused(Box::new(Refusal {
            kind,
            task: standing.task.id.clone(),
            message,
            open,
        }))
    }
}

pub(crate) fn gate_opened(agent: &AgentId, how: &str, now: SystemTime) -> Event {
    Event { agent: Some(agent.clone()), ..Event::new(EventKind::GateOpened, now, Some(how)) }
}
