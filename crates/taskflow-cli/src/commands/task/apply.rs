//! Carries out a task command, and says what it did.

use std::time::SystemTime;

use taskflow_project::Error;
use taskflow_project::schema::quoted_list;
use taskflow_project::tasks::{Command, EventKind, TaskReport, Tasks, Verb};

use super::text;
use crate::context::Context;
use crate::render::plain;
use crate::ui::Exit;

pub(crate) fn apply(context: &Context, command: &Command<'_>) -> Result<Exit, Error> {
    let (report, verb) = (applied(context, context.workspace()?.tasks(), command)?, command.verb());
    context.ui.report(&report, || answer(verb, &report));
    if verb == Verb::New {
        context.ui.aside(&text::next_steps(&report));
    }
    Ok(Exit::Done)
}

/// Carries out `command`, and prints only its warnings.
pub(crate) fn applied(
    context: &Context,
    tasks: Tasks<'_>,
    command: &Command<'_>,
) -> Result<TaskReport, Error> {
    let report = tasks.apply(command, SystemTime::now())?;
    if command.verb() != Verb::Remove {
        context.ui.diagnostics(&report.warnings);
    }
    Ok(report)
}

pub(crate) fn answer(verb: Verb, report @ TaskReport { task, .. }: &TaskReport) -> String {
    let line = |happened: &str| format!("{}: {}\n", task.id, plain(happened));
    let last_event = || task.history.last().map(text::describe).unwrap_or_default();
    let happened = match verb {
        // Only the id goes to stdout, so that a script can capture it.
        Verb::New => return format!("{}\n", task.id),
        Verb::Edit => return text::facts(report),
        Verb::Doc | Verb::Verify => return line(&last_event()),
        Verb::Remove => return line("removed. Its files stay, as the record of that."),
        Verb::Stop => "nobody has it now".to_owned(),
        Verb::Cancel => match report.subtasks.iter().filter(|it| !it.done).collect::<Vec<_>>() {
            open if open.is_empty() => "cancelled".to_owned(),
            open => format!(
                "cancelled. Its parts go on until they are cancelled too: {}",
                quoted_list(open.iter().map(|it| &it.id), "and")
            ),
        },
        Verb::Purge => {
            let rest = "Revoke any secret that it held. Commits and git's unreachable objects keep the text \
                        until you rewrite them and run `git gc --prune=now`.\n";
            return line(&last_event()) + rest;
        }
        Verb::Approve => return approval(report) + &text::next_steps(report),
        Verb::Start => {
            let name = task.claim.as_ref().map_or("someone", |claim| &claim.name);
            return line(&format!("claimed by {name}")) + &text::hints(report);
        }
        Verb::Ask => "asked".to_owned(),
        Verb::Comment => {
            let Some(last) = task.comments.last() else { return String::new() };
            return line(&format!("comment {} on {}:{}", last.number, last.path, last.line))
                + &text::hints(report);
        }
        Verb::Resolve => {
            let open = task.comments.iter().filter(|comment| !comment.resolved).count();
            return line(&format!("comment answered; {open} still open"));
        }
        Verb::Note
        | Verb::Answer
        | Verb::Advance
        | Verb::Land
        | Verb::Reject
        | Verb::Set
        | Verb::Reopen => last_event(),
    };
    line(&happened) + &text::next_steps(report)
}

/// What a person has said yes to, at the task's present status.
pub(crate) fn approval(TaskReport { task, .. }: &TaskReport) -> String {
    let last_of = |kind| {
        task.events_at_status()
            .take_while(|it| kind == EventKind::Approved || it.to.is_none())
            .find(|it| it.kind == kind)
    };
    let events = [EventKind::GateOpened, EventKind::Approved].into_iter().filter_map(last_of);
    events.map(|event| format!("{}: {}\n", task.id, plain(text::describe(event)))).collect()
}
