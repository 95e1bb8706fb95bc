//! `taskflow approve`.

use std::collections::BTreeMap;

use serde::Serialize;
use taskflow_project::schema::Diagnostic;
use taskflow_project::tasks::{Command, Consent, TaskReport, Verb};
use taskflow_project::{Advice, Answer, Error};

use super::land;
use super::task::{answer, applied, approval, changes_since_approval};
use crate::context::Context;
use crate::ui::Exit;

/// Let tasks that wait for a person go on
///
/// A task waits at a gate: a handover to the next agent that needs your go-ahead. The approval covers
/// the task's new documents as they are now, and a later change to one closes the gate again. Where the
/// task's next step is to land, it also covers its present commit, and no later one. This starts no
/// agent. It prints the command to type in your coding agent.
#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The ids of the tasks
    #[arg(required = true, value_name = "ID")]
    ids: Vec<String>,

    /// The agent that may take over; optional when only one is waiting
    #[arg(long)]
    agent: Option<String>,

    /// Land the tasks too
    #[arg(long)]
    land: bool,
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
        let is_synced_between = self.ids.len() > 1 && workspace.config().task_remote.is_some();
        let readings = self.ids.iter().filter(|_| is_synced_between);
        let readings: BTreeMap<_, _> =
            readings.filter_map(|id| Some((id.as_str(), workspace.tasks().reading(id)?))).collect();
        let approve = |id: &str| {
            let changes = workspace.tasks().changed_since_approval(id).unwrap_or_default();
            let (agent, how) = (self.agent.as_deref(), "taskflow approve");
            let approve = Command::Approve { id, agent, how, consent: Consent::Whole };
            let report =
                applied(context, workspace.tasks().having_read(readings.get(id)), &approve)?;
            let said = if self.land { approval(&report) } else { answer(Verb::Approve, &report) };
            let text = changes_since_approval(&changes) + &said;
            Ok::<_, Error>((report, text))
        };
        if let ([id], false) = (&self.ids[..], self.land) {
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
        if self.land && !all.tasks.is_empty() {
            context.ui.for_people(&texts);
            let ids: Vec<_> = all.tasks.iter().map(|report| report.task.id.as_str()).collect();
            let mut landed = land::land(context, &workspace, Some(&ids))?;
            landed.errors.splice(..0, all.errors);
            // People have seen these already.
            let warnings = all.tasks.iter().flat_map(|report| report.warnings.clone());
            landed.warnings.splice(..0, warnings.filter(|_| context.ui.is_json()));
            return Ok(exit.max(land::report(context, &landed)));
        }
        context.ui.report(&all, || texts);
        context.ui.diagnostics(&all.errors);
        Ok(exit)
    }
}
