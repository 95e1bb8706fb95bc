//! Proof before a move: checks that have passed on the working tree's content, and documents.

use taskflow_resolve::Move;
use taskflow_schema::Subcommand::{Task, Verify};
use taskflow_schema::{CONFIG_PATH, CheckName, Code, Config, Diagnostic, StatusId, did_you_mean};

use super::case::Case;
use super::decision::{Decision, NewEvent};
use crate::error::{Refusal, RefusalKind, TaskError};
use crate::event::{CheckRun, Hash, Payload};
use crate::state::Standing;

pub(super) fn record(run: &CheckRun) -> Decision {
    let checked = Payload::Checked { check: run.clone().into() };
    let mut decision = Decision::from(NewEvent::new(checked, None));
    if run.passed && run.disturbed {
        let name = &run.name;
        let message =
            format!("files changed while the check `{name}` ran, so its result proves nothing");
        let help = "Run it again. If the check itself writes files, add those to `.gitignore`.";
        decision.warnings.push(Diagnostic::warning(Code::ChangedDuringCheck, message).help(help));
    }
    decision
}

/// Refuses `step` unless the evidence that its status needs is there. The files in the task's
/// folder count as stored documents.
pub(super) fn require(task: Case<'_>, step: &Move) -> Result<(), TaskError> {
    let Case { id, history, rules, facts } = task;
    let (mut faults, mut missing) = (Vec::new(), Vec::new());
    for name in &step.needs.checks {
        let command = Hash::of(defined_check(rules.config, name.as_str())?.1.as_bytes());
        let is_it = |run: &CheckRun| run.name == *name && run.command == command;
        let latest = history.latest_runs(&|run| is_it(run) && Some(run.content) == facts.content);
        let fault = match &latest[..] {
            [] if history.latest_runs(&is_it).is_empty() => "has not been run",
            runs if runs.iter().any(|run| !run.passed) => "failed",
            runs if runs.is_empty() || runs.iter().any(|run| run.disturbed) => {
                "has not been run since files changed"
            }
            _ => continue,
        };
        faults.push(format!("the check `{name}` {fault}"));
        missing.push(Verify.with(format!("{id} {name}")));
    }
    for name in &step.needs.docs {
        let stored = history.since_last_change().filter_map(|event| event.payload().document());
        let loose = facts.loose.iter().map(|(name, _)| name);
        if stored.map(|document| &document.name).chain(loose).all(|other| other != name) {
            faults.push(format!("the document `{name}` has not been stored since the last move"));
            missing.push(Task.with(format!("doc {id} {name} --set FILE")));
        }
    }
    if faults.is_empty() {
        return Ok(());
    }
    let message = format!("task `{id}` cannot move to `{}` yet: {}", step.to, faults.join("; "));
    Err(Refusal { missing, ..Refusal::new(RefusalKind::MissingEvidence, id, message) }.into())
}

/// A warning if `status` needs all of the project's checks, and the project has none.
pub(super) fn no_checks_warning(
    config: &Config,
    standing: &Standing<'_>,
    status: &StatusId,
) -> Option<Diagnostic> {
    let in_flow = standing.routes.status(status).map(|status| &status.evidence);
    let mut demands = in_flow.into_iter().chain(config.evidence.get(status));
    (config.checks.is_empty() && demands.any(|demand| demand.all_checks)).then(|| {
        let message = format!("nothing was verified for `{status}`: the project has no checks");
        Diagnostic::warning(Code::NoChecks, message).help(format!(
            "The move was made. A person can add a check to `{CONFIG_PATH}`, as in \
                 `\"checks\": {{\"test\": \"npm test\"}}`."
        ))
    })
}

/// The check called `name`, and its command.
pub(crate) fn defined_check<'a>(
    config: &'a Config,
    name: &str,
) -> Result<(&'a CheckName, &'a String), Diagnostic> {
    config.checks.get_key_value(name).ok_or_else(|| {
        let define = format!("A person can define it under `checks` in `{CONFIG_PATH}`.");
        Diagnostic::error(
            Code::UnknownCheck,
            format!("there is no check `{}`", name.escape_debug()),
        )
        .help(did_you_mean(name, config.checks.keys(), define))
    })
}
