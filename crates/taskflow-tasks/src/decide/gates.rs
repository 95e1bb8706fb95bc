//! Gates: a person's yes or no, and what a closed one stops.

use std::collections::BTreeMap;

use taskflow_schema::{
    AgentId, Code, Diagnostic, DocName, HandoverMode, StatusId, Subcommand, TaskId, hint,
    quoted_list,
};

use super::case::{Case, Facts, Work, required};
use super::decision::{Decision, NewEvent};
use super::evidence;
use crate::error::{Refusal, RefusalKind, TaskError};
use crate::event::{Document, Opening, Payload, Rejection};
use crate::request::Consent;
use crate::state::Standing;

/// Opens the gate of `agent`, or the only one that is waiting, and approves the task's commit where
/// its next move asks for that. What is open or approved stays as it is.
pub(super) fn approve(
    task: Case<'_>,
    agent: Option<&str>,
    how: &str,
    consent: Consent<'_>,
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
    let of_commit = approve_commit(task, &standing, named.is_some(), how, consent)?;
    match waiting[..] {
        [&only] => {
            let mut decision = Decision::storing_loose(task.facts);
            let opening = Opening { agent: only.clone(), covers: BTreeMap::new() };
            decision.events.push(NewEvent::new(Payload::GateOpened(opening), Some(how)));
            let of_commit = of_commit.unwrap_or_else(|lack| Decision {
                warnings: Vec::from_iter(lack.map(covers_no_commit)),
                ..Decision::default()
            });
            decision.events.extend(of_commit.events);
            decision.warnings.extend(of_commit.warnings);
            Ok(decision)
        }
        [] if let Ok(decision) = of_commit => Ok(decision),
        [] if let Err(Some(lack)) = of_commit => Err(TaskError::Declined(lack)),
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

/// The approval of the task's commit. Where there is none to give, it is the reason, or `None` if
/// none is asked for.
fn approve_commit(
    task: Case<'_>,
    standing: &Standing<'_>,
    names_agent: bool,
    how: &str,
    consent: Consent<'_>,
) -> Result<Result<Decision, Option<Diagnostic>>, TaskError> {
    let Case { id, facts, .. } = task;
    // Where a finished task was handed to an agent, a yes is one to that, and not to its work.
    let is_left_to_land = task.rules.is_finished(task.history)
        && task.history.branch().is_some()
        && !names_agent
        && (standing.handed.is_empty()
            || facts.branch().is_some_and(|it| it.changes_checks || standing.is_meant_to_land()));
    let is_asked = is_left_to_land
        || standing.all_moves().any(|(_, it)| it.needs.approval || it.needs.needs_landing());
    let work = match &facts.work {
        _ if !is_asked || consent == Consent::Gate => return Ok(Err(None)),
        Work::OutsideGit | Work::Unbranched { offer: None } => return Ok(Err(None)),
        Work::Unbranched { offer } => {
            let refusal = evidence::no_branch(id, "has no commit to approve", offer.as_ref());
            return Ok(Err(refusal.diagnostics().pop()));
        }
        Work::Unusable(problem) => return Err(TaskError::Declined(problem.clone())),
        Work::Branch(work) => work,
    };
    let Some(change) = &work.change else {
        return Ok(Err(is_left_to_land.then(|| nothing_to_approve(id))));
    };
    if matches!(consent, Consent::Commit(seen) if seen != change.commit.as_str()) {
        let message = format!("task `{id}` has a newer commit than the one that you saw");
        let help = "Read its change again, and then decide.";
        return Err(TaskError::declined(Code::StaleRevision, message, help));
    }
    let mut decision = Decision::default();
    // What lands is the approved commit, so a person must be able to approve its rebase too.
    if task.history.approved().is_none_or(|approved| approved.commit != change.commit) {
        decision.events.push(NewEvent::new(Payload::Approved, Some(how)));
    }
    decision.warnings.extend(work.changes_checks.then(|| evidence::changed_checks_warning(id)));
    if work.has_moved_on {
        let message =
            format!("the approval of task `{id}` includes commits made after its last move");
        let diff = Subcommand::Task.with(format!("diff {id}"));
        let help = hint![
            "No agent has reviewed them. If you have not read them in ",
            diff,
            ", reject the task."
        ];
        decision.warnings.push(Diagnostic::warning(Code::Changed, message).help(help));
    }
    if !work.uncommitted.is_empty() {
        let files = evidence::listed(&work.uncommitted);
        let message = format!("the approval of task `{id}` leaves out the uncommitted {files}");
        let help = "If that is part of the work, have it committed, and approve again.";
        decision.warnings.push(Diagnostic::warning(Code::Uncommitted, message).help(help));
    }
    Ok(Ok(decision))
}

fn nothing_to_approve(id: &TaskId) -> Diagnostic {
    let message = format!("the branch of task `{id}` has no change that the base lacks");
    let [land, cancel] =
        [Subcommand::Land.with(id.as_str()), Subcommand::Task.with(format!("cancel {id}"))];
    let help =
        hint!["If it was merged by hand, ", land, " records that. If not, run ", cancel, "."];
    Diagnostic::error(Code::NoGate, message).help(help)
}

fn covers_no_commit(mut lack: Diagnostic) -> Diagnostic {
    lack.help = lack.help.map(|help| help.then(" Then approve again."));
    lack.into_warning()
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
    // Finished work that has not landed, such as that of `flow/quick`, waits for a person too.
    let is_unlanded = task.rules.is_finished(task.history) && task.history.branch().is_some();
    match sending_back(&standing, note, false, is_unlanded) {
        Some(event) => Ok(event.into()),
        None => {
            task.settled_standing()?;
            let message = format!("task `{id}` is at no gate, so there is no move to reject");
            Err(standing.refuse(RefusalKind::NoGate, id, message))
        }
    }
}

/// Whether a rejection would be taken.
pub(crate) fn has_way_back(standing: &Standing<'_>, is_unlanded: bool) -> bool {
    sending_back(standing, "", false, is_unlanded).is_some()
}

/// The event of a rejection or of a failed `landing`, if the task has a way back.
pub(super) fn sending_back(
    standing: &Standing<'_>,
    note: &str,
    landing: bool,
    is_unlanded: bool,
) -> Option<NewEvent> {
    let Standing { routes, status, history, .. } = *standing;
    let way_back = routes.status(status).and_then(|it| routes.status(it.reject_to.as_ref()?));
    let has_gate = standing.current_turns().iter().any(|turn| turn.mode == HandoverMode::Gated);
    let is_asked = has_gate || standing.is_handed_only_for(&|needs| needs.approval);
    let way_back = way_back.map(|back| &back.id).or_else(|| {
        // No move led here, so the work goes back to the last status at which it was open.
        let is_set = matches!(history.last_change().payload(), Payload::Set(_));
        let mut had = history.events.iter().rev().map(|event| &event.record.status);
        had.find(|it| *it != status && routes.status(it).is_some() && !routes.is_terminal(it))
            .filter(|_| is_set && is_unlanded)
    });
    let (back, agents) = match (way_back, history.last_change().payload()) {
        (Some(back), _) => (back, routes.turns_at(back).into_iter().map(|it| it.agent).collect()),
        (None, Payload::Moved(asked)) if is_asked || is_unlanded => {
            (&asked.from, vec![asked.agent.clone()])
        }
        // No move led to the gate that an entry agent passes its turn through.
        (None, _) if has_gate => (status, Vec::new()),
        (None, _) => return None,
    };
    let mut agents = agents.into_iter();
    let (agent, others, from) = (agents.next(), agents.collect(), status.clone());
    let rejected = Payload::Rejected(Rejection { agent, others, from, landing });
    Some(NewEvent::new(rejected, Some(note)).leading_to(routes.flow(), back))
}
