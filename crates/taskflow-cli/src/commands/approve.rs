//! `taskflow approve`.

use serde::Serialize;
use taskflow_project::schema::Diagnostic;
use taskflow_project::tasks::{Command, TaskReport, Verb};
use taskflow_project::{Advice, Answer, Error};

use super::task::{answer, applied, changes_since_approval};
use crate::context::Context;
use crate::ui::Exit;

/// Let tasks that wait for a person go on
///
/// A task waits at a gate: a handover to the next agent that needs your go-ahead. The approval covers
/// the task's new documents as they are now, and a later change to one closes the gate again. This
/// starts no agent. It prints the command to type in your coding agent.
#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The ids of the tasks
    #[arg(required = true, value_name = "ID")]
    ids: Vec<String>,

    /// The agent that may take over; optional when only one is waiting
    #[arg(long)]
    agent: Option<String>,
}

/// The answer for several tasks. One that cannot be approved stops no other.
#[derive(Clone, Default, Serialize)]
struct Approved {
    tasks: Vec<TaskReport>,
    errors: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
}

impl Answer for Approved {
    fn advice(&mut self) -> Advice<'_> {
        Advice { errors: &mut self.errors, ..Advice::of(&mut self.warnings) }
    }
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<Exit, Error> {
        let workspace = context.workspace()?;
        let approve = |id: &str| {
            let changes = workspace.tasks().changed_since_approval(id).unwrap_or_default();
            let (agent, how) = (self.agent.as_deref(), "taskflow approve");
            let report = applied(context, &workspace, &Command::Approve { id, agent, how })?;
            let text = changes_since_approval(&changes) + &answer(Verb::Approve, &report);
            Ok::<_, Error>((report, text))
        };
        if let [id] = &self.ids[..] {
            let (report, text) = approve(id)?;
            context.ui.report(&report, || text);
            return Ok(Exit::Done);
        }
        let (mut all, mut texts, mut exit) = (Approved::default(), String::new(), Exit::Done);
        for id in &self.ids {
            match approve(id) {
                Ok((report, text)) => {
                    all.tasks.push(report);
                    texts += &text;
                }
                Err(error) => {
                    all.errors.extend(error.diagnostics());
                    exit = exit.max(Exit::of(&error));
                }
            }
        }
        context.ui.report(&all, || texts);
        context.ui.diagnostics(&all.errors);
        Ok(exit)
    }
}
