//! Changes a task's status: by an agent's move (`taskflow advance`), or as a person sets it
//! (`taskflow task set`).

use std::time::SystemTime;

use taskflow_schema::{AgentId, Code, Diagnostic, StatusId, TaskId, did_you_mean, quoted_list};

use crate::ids::Found;
use crate::record::Details;
use crate::standing::Standing;
use crate::tasks::EventDraft;
use crate::{EventKind, Refusal, RefusalKind, TaskError, TaskReport, Tasks, documents, report};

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
    /// A request for the only move that `agent` has from the task's status.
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
    /// Makes one of an agent's moves, once the evidence for the new status is there. With
    /// `enforceGates`, a move out of turn or through a closed gate is refused. It never runs a
    /// check.
    pub fn advance(
        &self,
        id: &str,
        request: &Advance<'_>,
        now: SystemTime,
    ) -> Result<TaskReport, TaskError> {
        self.update(id, now, |store, found, warnings| {
            let standing = self.standing_unless_cancelled(found)?;
            let agent = self.agent(&standing, request.agent)?;
            let step = chosen_move(&standing, &found.id, &agent, request.to)?;
            self.require_turn(&standing, &found.id, &agent, warnings)?;

            let loose = documents::unstored(store, found, warnings);
            self.require_evidence(store, &standing, &found.id, step, &loose)?;
            warnings.extend(self.no_checks_warning(&standing, &step.to));
            if let Some(claim) = report::claim(store, &found.history).filter(|claim| !claim.here) {
                let message = format!("task `{}` is claimed by {claim}", found.id);
                let help = "The move was made. Tell them, so that the work is not done twice.";
                warnings.push(Diagnostic::warning(Code::Claimed, message).help(help));
            }

            let mut drafts = documents::drafts(loose, warnings);
            let details = Details {
                agent: Some(agent),
                from: Some(standing.status.clone()),
                note: request.note.map(str::to_owned),
                ..Details::default()
            };
            drafts.push(
                EventDraft::new(EventKind::Moved, details)
                    .leading_to(standing.routes.flow(), &step.to),
            );
            Ok(drafts)
        })
    }

    /// Sets any status, as a person may. It also repairs a task whose flow or status is gone, and
    /// settles one that has diverged.
    pub fn set(
        &self,
        id: &str,
        request: &Set<'_>,
        now: SystemTime,
    ) -> Result<TaskReport, TaskError> {
        self.update(id, now, |store, found, warnings| {
            let present = &found.history.last_change().record;
            let routes = match (request.flow, self.registry.routes(&present.flow)) {
                (Some(flow), _) => self.registry.find_routes(flow)?,
                (None, Some(routes)) => routes,
                (None, None) => self.standing(&found.history)?.routes,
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
                return Err(Diagnostic::error(Code::UnknownStatus, message).help(help).into());
            };
            let mut drafts =
                documents::drafts(documents::unstored(store, found, warnings), warnings);
            let details = Details {
                from: Some(present.status.clone()),
                changes_flow: *routes.flow() != present.flow,
                note: request.note.map(str::to_owned),
                ..Details::default()
            };
            drafts.push(
                EventDraft::new(EventKind::Set, details).leading_to(routes.flow(), &status.id),
            );
            Ok(drafts)
        })
    }

    /// Where a task stands in its flow. A cancelled task is refused.
    pub(crate) fn standing_unless_cancelled<'s>(
        &'s self,
        Found { id, history, .. }: &'s Found,
    ) -> Result<Standing<'s>, TaskError> {
        if history.is_cancelled() {
            return Err(Refusal::new(
                RefusalKind::Cancelled,
                id,
                format!("task `{id}` is cancelled"),
            )
            .into());
        }
        Ok(self.standing(history)?)
    }

    /// The agent that `name` fits. One in the task's own flow wins over a built-in of that name.
    pub(crate) fn agent(&self, standing: &Standing<'_>, name: &str) -> Result<AgentId, TaskError> {
        let agents = || standing.routes.agents().map(|(agent, _)| agent);
        match agents()
            .find(|agent| **agent == name)
            .or_else(|| agents().find(|agent| agent.bare() == name))
        {
            Some(agent) => Ok(agent.clone()),
            None => Ok(self.registry.find_agent(name)?.id.clone()),
        }
    }

    /// Refuses a move that is out of turn or behind a closed gate, where those are enforced.
    /// Otherwise a move out of turn adds a warning.
    fn require_turn(
        &self,
        standing: &Standing<'_>,
        id: &TaskId,
        agent: &AgentId,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<(), TaskError> {
        if self.config.enforce_gates && standing.history.lacks_last_change() {
            let message = format!(
                "the last move of task `{id}` is not in this clone, so its gates are not known"
            );
            return Err(Refusal::new(RefusalKind::Incomplete, id, message).into());
        }
        if !standing.is_in_turn(agent) {
            let turns = quoted_list(standing.current_turns().iter().map(|turn| &turn.agent), "or");
            let message = format!("`{agent}` is out of turn: task `{id}` is with {turns}");
            if standing.enforces_turns() {
                return Err(standing.refuse(RefusalKind::OutOfTurn, id, message));
            }
            let help = "The move was made. `enforceGates` in the config would refuse it.";
            warnings.push(Diagnostic::warning(Code::OutOfTurn, message).help(help));
        }
        let Some(gate) = standing.enforced_gate(agent) else { return Ok(()) };
        let cause =
            gate.limit.map(|limit| format!(", as its handover has reached its limit of {limit}"));
        // Only the hooks of `enforceGates` see that a person has typed a command.
        let typing = self.command(agent, id).filter(|_| self.config.enforce_gates);
        let opening = if standing.history.is_diverged() {
            format!("settle the task's two moves with `taskflow task set {id} STATUS`")
        } else {
            let typing = typing.map(|command| format!("type `{command}` or ")).unwrap_or_default();
            format!("{typing}run `taskflow approve {id} --agent {agent}`")
        };
        let message = format!(
            "the gate to `{agent}` is closed{}: stop, and ask a person to {opening}",
            cause.unwrap_or_default()
        );
        Err(standing.refuse(RefusalKind::GateClosed, id, message))
    }
}

/// The move of `agent` to the status `asked`, or its only move if no status was asked for.
fn chosen_move<'a>(
    standing: &Standing<'a>,
    id: &TaskId,
    agent: &AgentId,
    asked: Option<&str>,
) -> Result<&'a taskflow_resolve::Move, TaskError> {
    let Standing { routes, status, .. } = *standing;
    let is_asked = |to: &StatusId| {
        asked.is_none_or(|asked| routes.status(asked).is_some_and(|status| status.id == *to))
    };
    let mut possible: Vec<_> =
        routes.moves_from(agent, status).filter(|step| is_asked(&step.to)).collect();
    possible.sort_by_key(|step| &step.to);
    possible.dedup_by_key(|step| &step.to);

    let message = match (&possible[..], asked) {
        ([only], _) => return Ok(only),
        ([], _) if routes.route(agent).is_none() => {
            format!(
                "`{agent}` is not in the flow `{}`, which task `{id}` belongs to",
                routes.flow()
            )
        }
        ([], Some(asked)) => {
            format!(
                "`{agent}` cannot move task `{id}` from `{status}` to `{}`",
                asked.escape_debug()
            )
        }
        ([], None) => format!("`{agent}` has no move from `{status}`, where task `{id}` is"),
        (several, _) => {
            let statuses = quoted_list(several.iter().map(|step| &step.to), "or");
            let message =
                format!("`{agent}` can move task `{id}` to {statuses}: say which with `--to`");
            return Err(standing.refuse(RefusalKind::Ambiguous, id, message));
        }
    };
    Err(standing.refuse(RefusalKind::NoSuchMove, id, message))
}

impl Standing<'_> {
    /// A refusal that lists the moves which are open.
    pub(crate) fn refuse(&self, kind: RefusalKind, id: &TaskId, message: String) -> TaskError {
        Refusal { open: self.open_moves(), ..Refusal::new(kind, id, message) }.into()
    }
}
