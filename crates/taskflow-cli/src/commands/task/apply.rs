//! Carries out a task command, and says what it did.

use std::time::SystemTime;

use taskflow_project::tasks::{Command, EventKind, TaskReport, Verb};
use taskflow_project::{Error, Workspace};

use super::text;
use crate::context::Context;
use crate::render::plain;
use crate::ui::Exit;

pub(crate) fn apply(context: &Context, command: &Command<'_>) -> Result<Exit, Error> {
    let (report, verb) = (applied(context, &context.workspace()?, command)?, command.verb());
    context.ui.report(&report, || answer(verb, &report));
    if verb == Verb::New {
        context.ui.aside(&text::next_steps(&report));
    }
    Ok(Exit::Done)
}

/// Carries out `command`, and prints only its warnings.
pub(crate) fn applied(
    context: &Context,
    workspace: &Workspace,
    command: &Command<'_>,
) -> Result<TaskReport, Error> {
    let report = workspace.tasks().apply(command, SystemTime::now())?;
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
        Verb::Cancel => "cancelled".to_owned(),
        Verb::Approve => {
            let opened = task.history.iter().rfind(|event| event.kind == EventKind::GateOpened);
            opened.map(text::describe).unwrap_or_default()
        }
        Verb::Note | Verb::Start | Verb::Advance | Verb::Reject | Verb::Set | Verb::Reopen => {
            last_event()
        }
    };
    line(&happened) + &text::next_steps(report)
}
