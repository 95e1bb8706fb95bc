//! Claims, which keep two agents from doing one task.

use taskflow_schema::Subcommand::Task;
use taskflow_schema::{Code, Diagnostic, TaskId, hint};

use super::case::{Case, Facts, checked_name};
use super::decision::{Decision, NewEvent};
use crate::command::Actor;
use crate::error::{Refusal, RefusalKind, TaskError};
use crate::event::{Claiming, Payload, Stopping};
use crate::request::{Place, Start};
use crate::state::Claim;

pub(super) fn start(task: Case<'_>, start: &Start<'_>) -> Result<Decision, TaskError> {
    let (standing, Case { id, facts, .. }) = (task.settled_standing()?, task);
    let seat = facts.seat.as_ref().and_then(|seat| seat.as_ref().ok());
    // Whoever has the claim may come back for its branch, also after a run that was cut short.
    let is_own = |claim: &Claim| {
        start.place != Place::Here
            && start.name.is_none_or(|name| name.trim() == claim.name)
            && (claim.here || seat.is_some_and(|seat| seat.has_claim && seat.is_new))
    };
    let [left, live] =
        [true, false].map(|is_left| facts.claim.as_ref().filter(|it| it.abandoned == is_left));
    if let Some(claim) = live.filter(|claim| !start.force && !is_own(claim)) {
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
    let held = live.filter(|claim| is_own(claim));
    let name = name.or(held.map(|claim| claim.name.as_str())).or(facts.user.as_deref());
    let mut decision = seated(facts)?;
    decision
        .events
        .splice(..0, left.map(|claim| NewEvent::new(Payload::Stopped(claim.ending), None)));
    if held.is_none() || seat.is_some_and(|seat| !seat.has_claim || seat.branching.is_some()) {
        let (name, worktree) = (name.map(str::to_owned), facts.worktree.clone());
        let started = Payload::Started(Claiming { name, worktree, pushed: facts.is_pushed });
        decision.events.push(NewEvent::new(started, None));
    }
    if facts.is_blocked {
        let message = format!("task `{id}` waits for a task that has not finished or landed");
        let help =
            hint!["The claim was made. ", Task.with(format!("show {id}")), " names that task."];
        decision.warnings.push(Diagnostic::warning(Code::Blocked, message).help(help));
    }
    Ok(decision)
}

/// A decision that starts by giving the task its branch, if it gets one.
pub(super) fn seated(facts: &Facts) -> Result<Decision, TaskError> {
    let seat = facts.seat.clone().transpose().map_err(TaskError::Declined)?;
    let branched = seat.and_then(|seat| seat.branching).map(|it| Payload::Branched(it.into()));
    Ok(branched.map(|payload| NewEvent::new(payload, None).into()).unwrap_or_default())
}

pub(super) fn stop(task: Case<'_>, force: bool) -> Result<Decision, TaskError> {
    let Case { id, history, facts, .. } = task;
    let ending = match &facts.claim {
        None => return Ok(Decision::default()),
        Some(claim) if claim.abandoned => claim.ending,
        Some(claim) if !claim.here && !force => return Err(claimed(id, claim)),
        // An agent that gives up would otherwise be started on the task again and again.
        Some(_) => {
            let has_given_up = facts.actor != Actor::Person && !force && !facts.is_blocked;
            Stopping { tried: has_given_up && !history.has_got_on(), idle: false }
        }
    };
    Ok(NewEvent::new(Payload::Stopped(ending), None).into())
}

fn claimed(id: &TaskId, claim: &Claim) -> TaskError {
    Refusal::new(RefusalKind::Claimed, id, format!("task `{id}` is claimed by {claim}")).into()
}
