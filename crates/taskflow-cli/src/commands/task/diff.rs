//! `taskflow task diff`.

use std::io::IsTerminal;

use taskflow_project::Error;
use taskflow_project::tasks::DiffRange;

use crate::context::Context;
use crate::render::coloured_diff;
use crate::ui::Exit;

/// Print what a task's branch changes, from any worktree
#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// The task's id
    id: String,
    /// Only what came after a person last approved or rejected it
    #[arg(long)]
    since_decision: bool,
}

impl Args {
    pub(super) fn run(&self, context: &Context) -> Result<Exit, Error> {
        let range = if self.since_decision { DiffRange::SinceDecision } else { DiffRange::Whole };
        let (change, ui) = (context.workspace()?.tasks().diff(&self.id, range)?, &context.ui);
        ui.diagnostics(&change.warnings);
        // A program gets the exact text, and a terminal none that could steer it.
        if ui.is_json() || std::io::stdout().is_terminal() {
            ui.report(&change, || coloured_diff(&change.diff));
        } else {
            ui.document(&change, &change.diff);
        }
        if change.diff.is_empty() {
            let since = if change.since.is_some() { " since the last decision" } else { "" };
            ui.aside(&format!("Task `{}` has committed no change{since}.\n", change.id));
        }
        Ok(Exit::Done)
    }
}
