//! Claims, which keep two agents from doing one task.

use taskflow_schema::Subcommand::Task;
use taskflow_schema::{Code, Diagnostic, TaskId, hint};

use super::case::{Case, checked_name};
use super::decision::{Decision, NewEvent};
use crate::error::{Refusal, RefusalKind, TaskError};
use crate::event::{Claiming, Payload};
use crate::request::Start;
use crate::state::Claim;

pub(super) fn start(task: Case<'_>, start: &Start<'_>) -> Result<Decision, TaskError> {
    let (standing, Case { id, facts, .. }) = (task.settled_standing()?, task);
    if let Some(claim) = facts.claim.as_ref().filter(|_| !start.force) {
        return Err(claimed(id, claim));
    }
    let is_enforced = |agent| standing.enforced_gate(agent).is_some();
    if standing.is_behind_gate() && standing.handed.iter().all(|turn| is_enforced(&turn.agent)) {
        let message = format!(
            "task `{id}` is behind a closed gate: stop, and ask a person to run \
             `taskflow approve {id}`"
        );
        return Err(standing.refuse(RefusalKind::GateClosed, id, message));
    }
    let name = start.name.map(|name| checked_name("name", name)).transpose()?;
    let name = name.map(str::to_owned).or(facts.user.clone());
    let started = Payload::Started(Claiming { name, worktree: facts.worktree.clone() });
    let mut decision = Decision::from(NewEvent::new(started, None));
    if facts.is_blocked {
        let message = format!("task `{id}` comes after a task that is not finished");
        let help =
            hint!["The claim was made. ", Task.with(format!("show {id}")), " names that task."];
        decision.warnings.push(Diagnostic::warning(Code::Blocked, message).help(help));
    }
    Ok(decision)
}

pub(super) fn stop(task: Case<'_>, force: bool) -> Result<Decision, TaskError> {
    match &task.facts.claim {
        Some(claim) if !claim.here && !force => Err(claimed(task.id, claim)),
        Some(_) => Ok(NewEvent::new(Payload::Stopped, None).into()),
        None => Ok(Decision::default()),
    }
}

fn claimed(id: &TaskId, claim: &Claim) -> TaskError {
    Refusal::new(RefusalKind::Claimed, id, format!("task `{id}` is claimed by {claim}")).into()
}
