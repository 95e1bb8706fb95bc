//! `taskflow task`, and how a task is shown.

use std::time::SystemTime;

use anstyle::Style;
use taskflow_project::Error;
use taskflow_project::schema::{HandoverMode, TaskId};
use taskflow_project::tasks::{Board, Event, EventKind, NewTask, NextAgent, Set, TaskReport};

use crate::context::Context;
use crate::render::{self, BOLD, paint};
use crate::ui::Exit;

/// How much of a title is printed on the board, and for one task. `--json` has all of it.
const LISTED_TITLE_CHARS: usize = 80;
const SHOWN_TITLE_CHARS: usize = 500;

/// Open, list, show and set tasks
#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(Debug, clap::Subcommand)]
enum Action {
    /// Open a task, and print its id
    New {
        /// What it is about
        title: String,
        /// Its id [default: a slug of the title]
        #[arg(long)]
        id: Option<TaskId>,
        /// Its flow [default: the only installed one, or else `default`]
        #[arg(long, value_name = "ID")]
        flow: Option<String>,
    },
    /// Show the board: the tasks by status, and whose turn it is
    List,
    /// Show a task's history, and the next command
    Show {
        /// The task
        id: String,
    },
    /// Set any status of the task's flow; for people
    Set {
        /// The task
        id: String,
        /// The new status
        status: String,
        /// Move the task into this flow
        #[arg(long, value_name = "ID")]
        flow: Option<String>,
        /// A remark for the task's history
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        note: Option<String>,
    },
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<Exit, Error> {
        let (workspace, ui) = (context.workspace()?, &context.ui);
        match self.action {
            Action::New { title, id, flow } => {
                let mut new = NewTask::new(&title);
                (new.id, new.flow) = (id, flow.as_deref());
                let report = workspace.tasks().create(&new, SystemTime::now())?;
                // Only the id goes to stdout, so that a script can capture it.
                ui.report(&report, || format!("{}\n", report.task.id));
                ui.aside(&next_steps(&report));
            }
            Action::List => {
                let board = workspace.tasks().list()?;
                ui.diagnostics(&board.warnings);
                board.tasks.iter().for_each(|report| ui.diagnostics(&report.warnings));
                ui.report(&board, || board_text(&board));
            }
            Action::Show { id } => {
                let report = workspace.tasks().show(&id)?;
                ui.diagnostics(&report.warnings);
                ui.report(&report, || task_text(&report));
            }
            Action::Set { id, status, flow, note } => {
                let mut set = Set::to(&status);
                (set.flow, set.note) = (flow.as_deref(), note.as_deref());
                report_change(context, &workspace.tasks().set(&id, &set, SystemTime::now())?);
            }
        }
        Ok(Exit::Done)
    }
}

/// Reports the event that was just recorded, and what is due now.
pub(super) fn report_change(context: &Context, report: &TaskReport) -> Exit {
    let last = report.task.history.last().map(describe).unwrap_or_default();
    context.ui.diagnostics(&report.warnings);
    context.ui.report(report, || format!("{}: {last}\n{}", report.task.id, next_steps(report)));
    Exit::Done
}

fn board_text(board: &Board) -> String {
    if board.tasks.is_empty() && !board.warnings.is_empty() {
        return "No task can be read. Mend the files that the warnings name.\n".to_owned();
    }
    if board.tasks.is_empty() {
        return "There are no tasks. Open one with `taskflow task new TITLE`.\n".to_owned();
    }
    let columns = board
        .tasks
        .chunk_by(|a, b| (&a.task.flow, &a.task.status) == (&b.task.flow, &b.task.status));
    let rows = columns.flat_map(|column| {
        column.iter().enumerate().map(|(index, report @ TaskReport { task, .. })| {
            let heading = |text: &str| if index == 0 { text.to_owned() } else { String::new() };
            [
                heading(task.flow.as_str()),
                heading(task.status.as_str()),
                task.id.to_string(),
                whose_turn(report),
                render::clipped(&task.title, LISTED_TITLE_CHARS),
            ]
        })
    });
    render::table(["FLOW", "STATUS", "TASK", "TURN", "TITLE"], rows)
}

fn whose_turn(report: &TaskReport) -> String {
    let agents = report
        .next
        .iter()
        .map(|next| format!("{}{}", next.agent, if next.awaits_gate { " (gated)" } else { "" }));
    match report.next[..] {
        [] => "nobody".to_owned(),
        _ => agents.collect::<Vec<_>>().join(", "),
    }
}

fn task_text(report: &TaskReport) -> String {
    let task = &report.task;
    let history = task.history.iter().map(|event| {
        let note = event.note.as_ref().map(|note| format!(" ({note})")).unwrap_or_default();
        // A note of several lines must not pass for further events.
        let note = note.lines().collect::<Vec<_>>().join("\n      ");
        paint(Style::new(), format_args!("  {}  {}{note}\n", event.time, describe(event)))
    });
    format!(
        "{}\n    flow: {}\n  status: {}\n  folder: .taskflow/tasks/{}/\n\n{}\n{}",
        paint(
            BOLD,
            format_args!("{}: {}", task.id, render::clipped(&task.title, SHOWN_TITLE_CHARS))
        ),
        task.flow,
        task.status,
        task.id,
        history.collect::<String>(),
        next_steps(report),
    )
}

fn describe(event: &Event) -> String {
    let agent = event.agent.as_ref().map_or("a person", |agent| agent.as_str());
    let [from, to] = [&event.from, &event.to]
        .map(|status| status.as_ref().map_or("?", |status| status.as_str()));
    match event.kind {
        EventKind::Created => format!("created at {to}"),
        EventKind::GateOpened => format!("gate opened for {agent}"),
        _ => {
            let flow = event.flow.as_ref().map(|flow| format!(" in the flow {flow}"));
            format!("{from} -> {to}{}, by {agent}", flow.unwrap_or_default())
        }
    }
}

fn next_steps(report: &TaskReport) -> String {
    let lead = match report.next[..] {
        [] if report.terminal => return "The task is finished.\n".to_owned(),
        [] => {
            return "No agent can move the task from here. A person can, with `taskflow task \
                    set`.\n"
                .to_owned();
        }
        _ if report.terminal => "The task may end here. If there is more to do:",
        [_] => "Next:",
        _ => "Next, one of:",
    };
    let steps =
        report.next.iter().map(|NextAgent { agent, mode, when, awaits_gate, command, .. }| {
            let how = match mode {
                _ if *awaits_gate => " (gated: stop, and wait for a person's go-ahead)",
                Some(HandoverMode::Gated) => " (its gate is open)",
                Some(HandoverMode::Auto) => " (auto: invoke it now)",
                _ => "",
            };
            let when = when.as_ref().map(|reason| format!(", when {reason}")).unwrap_or_default();
            paint(
                Style::new(),
                format_args!("  {}{when}{how}\n", command.as_deref().unwrap_or(agent.as_str())),
            )
        });
    format!("{lead}\n{}", steps.collect::<String>())
}
