//! `taskflow task list`.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use taskflow_project::Error;
use taskflow_project::tasks::{TaskFilter, TaskReport, Wait};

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
        if context.ui.is_json() {
            let board = workspace.tasks().list_matching(&filter)?;
            context.ui.report(&board, String::new);
            return Ok(Exit::Done);
        }
        let (rows, warnings) = workspace.tasks().list_rows(&filter, Row::of)?;
        context.ui.diagnostics(&warnings);
        context.ui.answer_in_words(&match rows[..] {
            [] if *self != Self::default() => "No task matches.\n".to_owned(),
            [] if warnings.is_empty() => {
                "There are no tasks. Create one with `taskflow task new TITLE`.\n".to_owned()
            }
            [] => "No task can be read. Fix the files that the warnings name.\n".to_owned(),
            _ => table(&rows),
        });
        Ok(Exit::Done)
    }
}

/// What the table shows of one task.
#[derive(Serialize, Deserialize)]
struct Row {
    id: String,
    parent: Option<String>,
    flow: String,
    status: String,
    priority: u8,
    turn: String,
    title: String,
}

impl Row {
    fn of(report @ TaskReport { task, subtasks, .. }: &TaskReport) -> Self {
        let done = subtasks.iter().filter(|it| it.done).count();
        let progress = match subtasks.len() {
            0 => String::new(),
            all => format!(" [{done}/{all} done]"),
        };
        Self {
            id: task.id.to_string(),
            parent: task.parent.as_ref().map(ToString::to_string),
            flow: task.flow.to_string(),
            status: task.status.to_string(),
            priority: task.priority,
            turn: whose_turn(report),
            title: clipped(&task.title, MAX_CELL_CHARS) + &progress,
        }
    }
}

/// By flow and status, with each task's parts below it.
fn table(rows: &[Row]) -> String {
    let listed = BTreeSet::from_iter(rows.iter().map(|row| &row.id));
    let mut parts = BTreeMap::<_, Vec<_>>::new();
    for row in rows {
        parts.entry(row.parent.as_ref().filter(|id| listed.contains(id))).or_default().push(row);
    }
    // Edits in two clones can make tasks each other's parents, and those come last.
    let tops = parts.get(&None).into_iter().flatten().copied().chain(rows);
    let mut pending: Vec<_> = tops.rev().map(|row| (0, row)).collect();
    let (mut shown, mut lines, mut above) = (BTreeSet::new(), Vec::new(), None);
    while let Some((depth, row)) = pending.pop() {
        if !shown.insert(&row.id) {
            continue;
        }
        pending.extend(
            parts.get(&Some(&row.id)).into_iter().flatten().rev().map(|it| (depth + 1, *it)),
        );
        let is_new = above.replace((&row.flow, &row.status)) != above;
        let heading = |text: &str| if is_new { text.to_owned() } else { String::new() };
        lines.push([
            heading(&row.flow),
            heading(&row.status),
            "  ".repeat(MAX_INDENT.min(depth)) + &row.id,
            row.priority.to_string(),
            row.turn.clone(),
            row.title.clone(),
        ]);
    }
    render::table(["FLOW", "STATUS", "TASK", "PRIORITY", "NEXT", "TITLE"], lines)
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
