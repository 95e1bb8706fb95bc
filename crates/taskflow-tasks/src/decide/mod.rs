//! The rules of every command, as a pure function from a task's state to new events.

mod backlog;
mod case;
mod claims;
mod decision;
mod documents;
mod evidence;
mod gates;
mod landing;
mod moves;
mod talk;
#[cfg(test)]
mod tests;
mod tokens;

pub(crate) use backlog::{adoption, open, waits_for_itself};
pub(crate) use case::{Base, BranchWork, Case, Facts, Seat, Work};
pub(crate) use decision::{Decision, Stamp};
pub(crate) use documents::{checked_text, document_name};
pub(crate) use evidence::{changed_checks_warning, defined_check, listed, no_branch};
pub(crate) use gates::has_way_back;

use crate::command::Command;
use crate::error::TaskError;
use crate::state::Rules;

/// Decides `command`. `task` is the one that it is about, if that exists.
pub(crate) fn decide(
    command: &Command<'_>,
    task: Option<Case<'_>>,
    rules: Rules<'_>,
    facts: &Facts,
) -> Result<Decision, TaskError> {
    let task = || task.ok_or(TaskError::NothingToDo);
    match command {
        Command::New { task } => backlog::open(rules, facts, task, None),
        Command::Edit { edit, .. } => backlog::edit(task()?, edit),
        Command::Note { text, .. } => backlog::note(text),
        Command::Ask { text, options, .. } => talk::ask(task()?, text, options),
        Command::Answer { text, .. } => talk::answer(task()?, text),
        Command::Comment { text, .. } => talk::comment(task()?, text),
        Command::Resolve { number, note, .. } => talk::resolve(task()?, *number, note),
        Command::Start { start, .. } => claims::start(task()?, start),
        Command::Stop { force, .. } => claims::stop(task()?, *force),
        Command::Doc { name, text, .. } => documents::store(facts, name, text),
        Command::Advance { advance, .. } => moves::advance(task()?, advance),
        Command::Verify { run, .. } => Ok(evidence::record(&run.0)),
        Command::Approve { agent, how, consent, .. } => {
            gates::approve(task()?, *agent, how, *consent)
        }
        Command::Land { step, .. } => landing::record(task()?, &step.0),
        Command::Purge { name, .. } => documents::purge(task()?, name),
        Command::Reject { note, .. } => gates::reject(task()?, note),
        Command::Set { set, .. } => moves::set(task()?, set),
        Command::Cancel { note, .. } => Ok(backlog::cancel(task()?, *note)),
        Command::Reopen { note, .. } => backlog::reopen(task()?, *note),
        Command::Remove { .. } => Ok(backlog::remove()),
    }
}
