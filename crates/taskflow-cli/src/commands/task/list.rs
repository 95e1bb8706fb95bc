//! `taskflow task list`.

use std::collections::{BTreeMap, BTreeSet};

use taskflow_project::Error;
use taskflow_project::tasks::{Board, TaskFilter, TaskReport, Wait};

use crate::commands::as_strs;
use crate::context::Context;
use crate::render::{self, clipped};
use crate::ui::Exit;

/// How much of a title, or of a claim's name, is printed. `--json` has all of it.
const MAX_CELL_CHARS: usize = 80;

/// How many levels of subtasks are set apart.
const MAX_INDENT: usize = 8;

/// List the tasks by status, with the agent that comes next
#[derive(Debug, Default, PartialEq, clap::Args)]
pub(super) struct Args {
    /// Only those that are neither finished nor cancelled
    #[arg(long)]
    open: bool,
    /// Only those that wait for a person
    #[arg(long)]
    waiting: bool,
    /// Only those at this status; may be repeated
    #[arg(long)]
    status: Vec<String>,
    /// Only those of this flow
    #[arg(long, value_name = "ID")]
    flow: Option<String>,
    /// Only those with this label; if repeated, with all of them
    #[arg(long, value_name = "LABEL")]
    label: Vec<String>,
    /// Only those of this owner
    #[arg(long, value_name = "NAME")]
    owner: Option<String>,
    /// Only those with all these words in their id, title, labels, notes or documents
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    search: Option<String>,
}

impl Args {
    pub(super) fn run(&self, context: &Context) -> Result<Exit, Error> {
        let mut filter = TaskFilter::default();
        (filter.open, filter.waiting) = (self.open, self.waiting);
        (filter.statuses, filter.labels) = (as_strs(&self.status), as_strs(&self.label));
        (filter.flow, filter.owner) = (self.flow.as_deref(), self.owner.as_deref());
        filter.search = self.search.as_deref();
        let workspace = context.workspace()?;
        let tasks = workspace.tasks();
        let board = if context.ui.is_json() { tasks } else { tasks.ignoring_checks() }
            .list_matching(&filter)?;
        context.ui.diagnostics(&board.warnings);
        let of_tasks = board.tasks.iter().flat_map(|report| &report.warnings);
        context.ui.diagnostics(&of_tasks.cloned().collect::<Vec<_>>());
        context.ui.report(&board, || match board.tasks[..] {
            [] if *self != Self::default() => "No task matches.\n".to_owned(),
            [] if board.warnings.is_empty() => {
                "There are no tasks. Create one with `taskflow task new TITLE`.\n".to_owned()
            }
            [] => "No task can be read. Fix the files that the warnings name.\n".to_owned(),
            _ => table(&board),
        });
        Ok(Exit::Done)
    }
}

/// By flow and status, with each task's parts below it.
fn table(board: &Board) -> String {
    let by_id: BTreeMap<_, _> =
        board.tasks.iter().map(|report| (&report.task.id, report)).collect();
    let mut parts = BTreeMap::<_, Vec<_>>::new();
    for report in &board.tasks {
        parts
            .entry(report.task.parent.as_ref().filter(|id| by_id.contains_key(id)))
            .or_default()
            .push(report);
    }
    // Edits in two clones can make tasks each other's parents, and those come last.
    let tops = parts.get(&None).into_iter().flatten().copied().chain(&board.tasks);
    let mut pending: Vec<_> = tops.rev().map(|report| (0, report)).collect();
    let (mut shown, mut rows, mut above) = (BTreeSet::new(), Vec::new(), None);
    while let Some((depth, report @ TaskReport { task, subtasks, .. })) = pending.pop() {
        if !shown.insert(&task.id) {
            continue;
        }
        pending.extend(
            parts.get(&Some(&task.id)).into_iter().flatten().rev().map(|it| (depth + 1, *it)),
        );
        let is_new = above.replace((&task.flow, &task.status)) != above;
        let heading = |text: &str| if is_new { text.to_owned() } else { String::new() };
        let done = subtasks.iter().filter(|it| it.done).count();
        let progress = if subtasks.is_empty() {
            String::new()
        } else {
            format!(" [{done}/{} done]", subtasks.len())
        };
        rows.push([
            heading(task.flow.as_str()),
            heading(task.status.as_str()),
            "  ".repeat(MAX_INDENT.min(depth)) + task.id.as_str(),
            task.priority.to_string(),
            whose_turn(report),
            clipped(&task.title, MAX_CELL_CHARS) + &progress,
        ]);
    }
    render::table(["FLOW", "STATUS", "TASK", "PRIORITY", "NEXT", "TITLE"], rows)
}

fn whose_turn(report: &TaskReport) -> String {
    let agents = report
        .next
        .iter()
        .map(|next| format!("{}{}", next.agent, if next.awaits_gate { " (gated)" } else { "" }));
    match &report.task.claim {
        _ if report.task.cancelled => "nobody (cancelled)".to_owned(),
        _ if report.waits_for == Some(Wait::Answer) => "an answer".to_owned(),
        _ if report.waits_for == Some(Wait::Advice) => {
            format!("advice, after {} tries", report.tries)
        }
        _ if report.waits_for == Some(Wait::Landing) => "a landing that it waits for".to_owned(),
        _ if report.waits_for == Some(Wait::Claim) => "a look at its silent claim".to_owned(),
        _ if report.waits_for == Some(Wait::Branch) => "the repair of its branch".to_owned(),
        Some(claim) if claim.abandoned => {
            format!("abandoned by {}", clipped(&claim.name, MAX_CELL_CHARS))
        }
        Some(claim) => format!("claimed by {}", clipped(&claim.name, MAX_CELL_CHARS)),
        None if report.awaits_host => "a merge on the host".to_owned(),
        None if report.awaits_approval
            && report.waiting
            && report.next.iter().all(|it| !it.awaits_gate) =>
        {
            "an approval".to_owned()
        }
        None if report.blocked && !report.terminal => "nobody (blocked)".to_owned(),
        None if report.terminal && report.task.branch.is_some() && report.task.landed.is_none() => {
            "nobody (not landed)".to_owned()
        }
        None if report.next.is_empty() => "nobody".to_owned(),
        None => agents.collect::<Vec<_>>().join(", "),
    }
}
