//! Proof before a move: checks that have passed on the task's work, documents, the state of its
//! branch, and a person's approval.

use taskflow_schema::Subcommand::{Approve, Land, Reject, Task, Verify};
use taskflow_schema::{
    BranchName, BranchStage, CONFIG_PATH, CheckName, Code, Config, Diagnostic, Evidence, Hint,
    StatusId, TaskId, did_you_mean, hint, quoted_list,
};

use super::case::{BranchWork, Case, Work};
use super::decision::{Decision, NewEvent};
use crate::command::Actor;
use crate::error::{Refusal, RefusalKind, TaskError};
use crate::event::{CheckRun, Hash, Payload};
use crate::state::{Approval, Standing, needs_approval};

/// How many files a message names.
const MOST_NAMED: usize = 5;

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

/// Refuses unless the evidence that is needed to reach `goal`, such as "land", is there. The files
/// in the task's folder count as stored documents.
pub(super) fn require(task: Case<'_>, needs: &Evidence, goal: &str) -> Result<(), TaskError> {
    let Case { id, history, rules, facts } = task;
    let of_branch = match &facts.work {
        _ if needs.branch.is_none() && !needs.approval => Vec::new(),
        Work::Unbranched { .. } if needs.needs_landing() && history.rests_landed() => Vec::new(),
        Work::Unbranched { offer } if facts.actor != Actor::Person => {
            return Err(no_branch(id, &format!("cannot {goal}"), offer.as_ref()));
        }
        Work::OutsideGit | Work::Unbranched { .. } => Vec::new(),
        Work::Unusable(problem) => return Err(TaskError::Declined(problem.clone())),
        Work::Branch(work) => branch_faults(task, work, needs),
    };
    let (mut faults, mut missing): (Vec<_>, Vec<_>) = of_branch.into_iter().unzip();
    for name in &needs.checks {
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
        missing.push(Hint::bare(Verify.with(format!("{id} {name}"))));
    }
    for name in &needs.docs {
        let stored = history.since_last_change().filter_map(|event| event.payload().document());
        let loose = facts.loose.iter().map(|(name, _)| name);
        if stored.map(|document| &document.name).chain(loose).all(|other| other != name) {
            faults.push(format!("the document `{name}` has not been stored since the last move"));
            missing.push(Hint::bare(Task.with(format!("doc {id} {name} --set FILE"))));
        }
    }
    if faults.is_empty() {
        return Ok(());
    }
    let message = format!("task `{id}` cannot {goal} yet: {}", faults.join("; "));
    Err(Refusal { missing, ..Refusal::new(RefusalKind::MissingEvidence, id, message) }.into())
}

/// What the task's branch lacks of `needs`, each with the step that supplies it.
fn branch_faults(task: Case<'_>, work: &BranchWork, needs: &Evidence) -> Vec<(String, Hint)> {
    let (Case { id, facts, .. }, name, mut faults) = (task, &work.name, Vec::new());
    let commit = || Hint::from("git add FILES && git commit  (in the task's worktree)");
    if needs.needs_landing() {
        if work.landed_at.is_none() {
            let base = facts.base.as_ref().map_or("the base".to_owned(), |it| format!("`{it}`"));
            faults.push((format!("{base} lacks its change"), Hint::bare(Land.with(id.as_str()))));
        }
    } else if needs.branch.is_some() && !work.uncommitted.is_empty() {
        faults.push((format!("it has not committed {}", listed(&work.uncommitted)), commit()));
    } else if work.change.is_none() {
        faults.push((format!("its branch `{name}` has no change"), commit()));
    }
    if let Some(remote) = &work.unpushed_to
        && needs.branch == Some(BranchStage::Pushed)
    {
        let push = Hint::bare(Task.with(format!("push {id}")));
        faults.push((format!("`{remote}` lacks its commit"), push));
    }
    if needs_approval(needs, facts.by_host) && work.approval != Approval::Holds {
        let fault = match work.approval {
            Approval::Stale => "its code has changed since a person approved it",
            _ if work.changes_checks => "no person has approved its change to `checks` or `setup`",
            _ => "no person has approved its commit",
        };
        let ask = hint![Hint::bare(Approve.with(id.as_str())), "  (stop, and ask a person to)"];
        faults.insert(0, (fault.to_owned(), ask));
    }
    faults
}

/// The first few of `paths`, as a phrase.
pub(crate) fn listed(paths: &[String]) -> String {
    let shown = paths.iter().take(MOST_NAMED).map(|path| path.escape_debug().to_string());
    match paths.len().saturating_sub(MOST_NAMED) {
        0 => quoted_list(shown, "and"),
        more => format!("`{}` and {more} more", shown.collect::<Vec<_>>().join("`, `")),
    }
}

/// The refusal of a task that has no branch, and so `cannot` do something.
pub(crate) fn no_branch(id: &TaskId, cannot: &str, offer: Option<&BranchName>) -> TaskError {
    let adopt = |name: &str| {
        Task.with(format!("edit {id} --branch {}", shlex::try_quote(name).unwrap_or_default()))
    };
    let start = Task.with(format!("start {id} --branch"));
    let help = match offer {
        Some(name) => {
            hint![
                format!("It was worked on `{name}`. If that has its work, run "),
                adopt(name.as_str()),
                "."
            ]
        }
        None => hint!["Run ", start, " to make one, or ", adopt("NAME"), " if one has its work."],
    };
    TaskError::declined(Code::NoBranch, format!("task `{id}` has no branch, so it {cannot}"), help)
}

/// What a person must know of a task that changes how work is checked.
pub(crate) fn changed_checks_warning(id: &TaskId) -> Diagnostic {
    let message = format!("task `{id}` changes `checks` or `setup` in `{CONFIG_PATH}`");
    let reject = Reject.with(format!("{id} --note TEXT"));
    Diagnostic::warning(Code::ChangesChecks, message).help(hint![
        "Once it is approved, the new commands decide whether it lands. If they prove less, run ",
        reject,
        "."
    ])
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
