//! Changes of a task's status: by an agent's move, or as a person sets it.

use taskflow_schema::{
    AgentId, Code, Diagnostic, Evidence, StatusId, Subcommand, TaskId, did_you_mean, hint,
    quoted_list,
};

use super::case::{Base, Case};
use super::decision::{Decision, NewEvent};
use super::{evidence, gates, landing, talk};
use crate::error::{Refusal, RefusalKind, TaskError};
use crate::event::{Move, Payload, Setting};
use crate::request::{Advance, Set};
use crate::state::Standing;

pub(super) fn advance(task: Case<'_>, request: &Advance<'_>) -> Result<Decision, TaskError> {
    // The sync before this command may have noticed the landing, and made the move.
    let last = task.history.last_change();
    if let Payload::Moved(made) = last.payload()
        && made.lands
        && [made.agent.as_str(), made.agent.bare()].contains(&request.agent)
        && request.to.is_none_or(|to| last.record.status == to)
    {
        return Ok(Decision::default());
    }
    let mut warnings = Vec::new();
    let (standing, step, mut moved) = allowed(task, request, &mut warnings)?;
    // A branch that is older than a gate or a check must not skip it, since its moves count on
    // every branch.
    for base in &task.facts.bases {
        let Some(rules) = base.rules() else {
            let message = "its project has moved, or does not load in this version of taskflow";
            let refusal = Refusal::new(RefusalKind::NoSuchMove, task.id, message.to_owned());
            return Err(on_base(refusal.into(), task.id, &base.branch));
        };
        let same = Advance::by(moved.agent.as_str()).to(step.to.as_str());
        let mut more = Vec::new();
        let (.., on_base) = allowed(Case { rules, ..task }, &same, &mut more)
            .map_err(|error| on_base(error, task.id, &base.branch))?;
        if on_base.unapproved && !moved.unapproved {
            (moved.unapproved, warnings) = (true, more);
        }
    }
    warnings.extend(evidence::no_checks_warning(task.rules.config, &standing, &step.to));
    if let Some(claim) = task.facts.claim.as_ref().filter(|claim| !claim.here && !claim.abandoned) {
        let message = format!("task `{}` is claimed by {claim}", task.id);
        let help = "The move was made. Tell them, so that the work is not done twice.";
        warnings.push(Diagnostic::warning(Code::Claimed, message).help(help));
    }

    let mut decision = Decision::storing_loose(task.facts);
    decision.warnings.splice(..0, warnings);
    if let Some(work) = task.facts.branch().filter(|_| step.needs.needs_landing())
        && let Some((change, at)) = work.change.as_ref().zip(work.landed_at.as_ref())
    {
        decision.events.extend(landing::landed(task, change, at, true));
        moved.lands = true;
    }
    let moved = NewEvent::new(Payload::Moved(moved), request.note);
    decision.events.push(moved.leading_to(standing.routes.flow(), &step.to));
    Ok(decision)
}

/// The move that `request` means, if the task's rules allow it now.
fn allowed<'a>(
    task: Case<'a>,
    request: &Advance<'_>,
    warnings: &mut Vec<Diagnostic>,
) -> Result<(Standing<'a>, &'a taskflow_resolve::Move, Move), TaskError> {
    let standing = task.settled_standing()?;
    let agent = task.agent(&standing, request.agent)?;
    let step = chosen_move(&standing, task.id, &agent, request.to)?;
    require_turn(task, &standing, &agent, warnings)?;
    talk::require_answered(task)?;
    talk::require_resolved(task, &standing)?;
    let unapproved = gates::require_open(task, &standing, &agent, &step.to, warnings)?;
    evidence::require(task, &step.needs, &format!("move to `{}`", step.to))?;
    let moved = Move { unapproved, ..Move::new(agent, standing.status.clone()) };
    Ok((standing, step, moved))
}

/// `error`, which the rules of the base `branch` gave, as a refusal that says so.
fn on_base(error: TaskError, id: &TaskId, branch: &str) -> TaskError {
    let mut refusal = match error {
        TaskError::Refused(refusal) => *refusal,
        other => {
            Refusal::new(RefusalKind::NoSuchMove, id, other.diagnostics().swap_remove(0).message)
        }
    };
    refusal.message = format!("`{branch}` has newer rules than this branch: {}", refusal.message);
    refusal.unmerged = Some(branch.to_owned());
    refusal.into()
}

impl<'a> Case<'a> {
    /// What the move needs, under the task's rules and under those of each base. Some of that is
    /// slow to find out.
    pub(crate) fn needs_of(self, request: &Advance<'_>) -> Vec<Evidence> {
        let under = |task: Self, request: &Advance<'_>| {
            let standing = task.standing().ok()?;
            let agent = task.agent(&standing, request.agent).ok()?;
            let step = chosen_move(&standing, task.id, &agent, request.to).ok()?;
            Some((step.to.clone(), step.needs.clone()))
        };
        let Some((to, own)) = under(self, request) else { return Vec::new() };
        let bases = self.facts.bases.iter().filter_map(Base::rules);
        let more =
            bases.filter_map(|rules| under(Case { rules, ..self }, &request.to(to.as_str())));
        more.map(|(_, needs)| needs).chain([own]).collect()
    }
}

/// Sets any status. That also repairs a task whose flow or status is gone, and settles one that has
/// diverged.
pub(super) fn set(task: Case<'_>, request: &Set<'_>) -> Result<Decision, TaskError> {
    let (present, registry) = (&task.history.last_change().record, task.rules.registry);
    let routes = match (request.flow, registry.routes(&present.flow)) {
        (Some(flow), _) => registry.find_routes(flow)?,
        (None, Some(routes)) => routes,
        (None, None) => task.rules.standing(task.history)?.routes,
    };
    let Some(status) = routes.status(request.status) else {
        let known = || routes.statuses().map(|status| &status.id);
        let message = format!(
            "`{}` is not a status of the flow `{}`",
            request.status.escape_debug(),
            routes.flow()
        );
        let help =
            did_you_mean(request.status, known(), format!("Use {}.", quoted_list(known(), "or")));
        return Err(Diagnostic::error(Code::UnknownStatus, message).help(help).into());
    };

    let (history, changes_flow) = (task.history, *routes.flow() != present.flow);
    let is_repeated = !changes_flow && status.id == present.status && !history.is_diverged();
    let recorded = history.last_recorded().map(|change| &change.commit);
    let has_gone_on = task.facts.change().is_some_and(|now| Some(&now.commit) != recorded);
    let merged = is_repeated && task.facts.may_be_merged && !has_gone_on;
    let setting = Setting { from: Some(present.status.clone()), changes_flow, merged };
    let set = NewEvent::new(
        Payload::Set(setting),
        request.note.or(merged.then_some("Merged with edits.")),
    );
    let mut decision = Decision::storing_loose(task.facts);
    if task.rules.standing(task.history).is_ok_and(|standing| standing.needs_settling()) {
        let message = format!("task `{}` now waits at no gate: any agent can take it", task.id);
        let help = "To be asked again, set the status before the gate instead.";
        decision.warnings.push(Diagnostic::warning(Code::Diverged, message).help(help));
    }
    if merged {
        let message = format!("task `{}` now counts as merged with edits, on your word", task.id);
        let approve = Subcommand::Approve.with(format!("{} --land", task.id));
        let help = hint!["If the base lacks its work, run ", approve, "."];
        decision.warnings.push(Diagnostic::warning(Code::NotLandable, message).help(help));
    }
    decision.events.push(set.leading_to(routes.flow(), &status.id));
    Ok(decision)
}

/// Refuses a move that is out of turn, where turns are enforced. Otherwise it adds a warning.
fn require_turn(
    task: Case<'_>,
    standing: &Standing<'_>,
    agent: &AgentId,
    warnings: &mut Vec<Diagnostic>,
) -> Result<(), TaskError> {
    let Case { id, rules, .. } = task;
    if rules.config.enforce_gates && standing.history.lacks_last_change() {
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
        let help = "The move was made, since the config has `\"enforceGates\": false`.";
        warnings.push(Diagnostic::warning(Code::OutOfTurn, message).help(help));
    }
    Ok(())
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
