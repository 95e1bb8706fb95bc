//! Whether a task may land, and the record of what became of its change.

use taskflow_git::{Change, CommitId};
use taskflow_schema::{BranchStage, Code, Diagnostic, Evidence, Subcommand, hint};

use super::case::{Case, Work};
use super::decision::{Decision, NewEvent};
use super::{documents, evidence, gates, talk};
use crate::command::Progress;
use crate::error::TaskError;
use crate::event::{Landing, Move, Payload, with_lf};
use crate::state::{Approval, Standing, needs_approval};

/// The document that says why a landing failed.
const LOG: &str = "landing";

pub(super) fn record(task: Case<'_>, progress: &Progress) -> Result<Decision, TaskError> {
    if let Progress::Noticed { change, at } = progress {
        return Ok(noticed(task, change, at));
    }
    let (standing, mut decision) = (task.settled_standing()?, Decision::default());
    talk::require_answered(task)?;
    decision.warnings.extend(talk::open_comments_warning(task));
    let step = require_ready(task, &standing, &mut decision)?;
    if let Progress::Merged { change, .. } | Progress::Failed { change, .. } = progress
        && task.change_to_land().is_none_or(|now| now.commit != change.commit)
    {
        let message = format!("task `{}` has changed while it was being landed", task.id);
        let help = hint!["Run ", Subcommand::Land.with(task.id.as_str()), " again."];
        return Err(TaskError::declined(Code::StaleRevision, message, help));
    }
    match progress {
        Progress::Asked | Progress::Noticed { .. } => {}
        Progress::Merged { change, at } => {
            // For a task that is finished, a person's `land` is their yes.
            let approval = NewEvent::new(Payload::Approved, Some("taskflow land")).about(change);
            let is_approved = task.history.approved().is_some_and(|it| it.commit == change.commit);
            decision.events.extend((step.is_none() && !is_approved).then_some(approval));
            decision.events.extend(landed(task, change, at, false));
            decision.events.extend(step.map(|step| step.about(change)));
        }
        Progress::Proposed { advice } => {
            if task.history.proposed().map(|it| &it.commit)
                != task.facts.change().map(|it| &it.commit)
            {
                decision.events.push(NewEvent::new(Payload::Proposed, Some(advice)));
            }
        }
        Progress::Failed { change, cause, log } => {
            decision.store(&documents::document_name(LOG)?, &with_lf(log));
            let cause = taskflow_schema::secrets::mask(cause);
            let note = format!("It could not land: {cause}. The document `{LOG}` has more.");
            let back = gates::sending_back(&standing, &note, true, true);
            let back = back.unwrap_or_else(|| NewEvent::new(Payload::Noted, Some(&note)));
            decision.events.push(back.about(change));
        }
    }
    Ok(decision)
}

impl<'a> Case<'a> {
    /// The change that a person approved, if that approval holds, or else the present one. A newer
    /// commit with the same files may have added a file and deleted it again.
    pub(crate) fn change_to_land(self) -> Option<&'a Change> {
        let work = self.facts.branch()?;
        self.history
            .approved()
            .filter(|_| work.approval == Approval::Holds)
            .or(work.change.as_ref())
    }
}

/// Refuses a task that may not land. Gives the move that landing makes, which a task that is
/// finished has none of. Any agent's turn will do, since the yes is a person's.
fn require_ready(
    task: Case<'_>,
    standing: &Standing<'_>,
    decision: &mut Decision,
) -> Result<Option<NewEvent>, TaskError> {
    let Case { id, facts, .. } = task;
    let found = standing.landing_move();
    if found.is_none() && !task.rules.is_finished(task.history) {
        let message =
            format!("task `{id}` is at `{}`, from where no move lands it", standing.status);
        let show = Subcommand::Task.with(format!("show {id}"));
        let help = hint![
            show,
            " names its next step. Only a status with `\"branch\": \"landed\"` in its `evidence` is reached by landing."
        ];
        return Err(TaskError::declined(Code::NotLandable, message, help));
    }
    let work = match &facts.work {
        Work::Branch(work) => work,
        Work::Unusable(problem) => return Err(TaskError::Declined(problem.clone())),
        Work::Unbranched { offer } => {
            return Err(evidence::no_branch(id, "cannot land", offer.as_ref()));
        }
        Work::OutsideGit => return Err(evidence::no_branch(id, "cannot land", None)),
    };
    let mut needs = found.map_or_else(Evidence::default, |(_, step)| step.needs.clone());
    if let (None, Some(last)) = (found, standing.needs_here()) {
        needs.checks.clone_from(&last.checks);
    }
    // For finished work, a yes at an earlier status was to something else.
    let was_approved = found.is_some() || task.history.approved().is_some();
    needs.approval = needs_approval(&needs, facts.by_host)
        || work.approval == Approval::Stale && was_approved
        || work.changes_checks && work.approval != Approval::Holds;
    // Where the host merges, the checks must have passed on what is pushed. Otherwise they are run
    // on the merge.
    needs.branch = (facts.by_host || work.change.is_none()).then_some(BranchStage::Committed);
    needs.checks.retain(|_| facts.by_host);
    let Some((agent, step)) = found else {
        if work.approval != Approval::Holds {
            facts.actor.may_land_finished(id.as_str())?;
        }
        if work.has_moved_on && !was_approved {
            let message = format!("task `{id}` has commits from after its last move");
            let help = hint![
                "They go with it. Read them with ",
                Subcommand::Task.with(format!("diff {id}")),
                "."
            ];
            decision.warnings.push(Diagnostic::warning(Code::Changed, message).help(help));
        }
        evidence::require(task, &needs, "land")?;
        return Ok(None);
    };
    evidence::require(task, &needs, "land")?;
    let unapproved = gates::require_open(task, standing, agent, &step.to, &mut decision.warnings)?;
    let moved =
        Move { unapproved, lands: true, ..Move::new(agent.clone(), standing.status.clone()) };
    Ok(Some(
        NewEvent::new(Payload::Moved(moved), None).leading_to(standing.routes.flow(), &step.to),
    ))
}

/// Records a change that the base has, and moves an open task to the status that stands for that.
fn noticed(task: Case<'_>, change: &Change, at: &CommitId) -> Decision {
    let Case { history, rules, facts, .. } = task;
    let mut decision = Decision::default();
    decision.events.extend(landed(task, change, at, true));
    let Some(standing) = task.standing().ok().filter(|_| !rules.is_finished(history)) else {
        return decision;
    };
    let from_elsewhere = || {
        let routes = standing.routes.agents();
        let mut moves =
            routes.flat_map(|(agent, it)| it.moves.iter().map(move |step| (agent, step)));
        moves.find(|(_, step)| step.needs.needs_landing())
    };
    let found = standing.landing_move().or_else(from_elsewhere);
    if let Some((agent, step)) = found.filter(|(_, step)| step.to != *standing.status) {
        let is_approved = facts.branch().is_none_or(|work| work.approval == Approval::Holds);
        let unapproved = needs_approval(&step.needs, facts.by_host) && !is_approved;
        let moved =
            Move { unapproved, lands: true, ..Move::new(agent.clone(), standing.status.clone()) };
        let moved = NewEvent::new(Payload::Moved(moved), None).about(change);
        decision.events.push(moved.leading_to(standing.routes.flow(), &step.to));
    }
    decision
}

/// The event that says that the base has had `change` since `at`, unless the history says so.
pub(super) fn landed(
    task: Case<'_>,
    change: &Change,
    at: &CommitId,
    noticed: bool,
) -> Option<NewEvent> {
    let (of, into) = (task.history.branch()?.name.clone(), task.facts.base.clone()?);
    let landing = Landing { of, into, at: at.clone(), noticed };
    Some(NewEvent::new(Payload::Landed(landing.into()), None).about(change))
}
