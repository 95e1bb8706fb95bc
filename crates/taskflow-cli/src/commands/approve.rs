//! `taskflow approve`.

use std::time::SystemTime;

use taskflow_project::Error;
use taskflow_project::tasks::EventKind;

use crate::context::Context;
use crate::ui::Exit;

/// Let a task that waits for a person go on
///
/// The task waits at a gate: a handover to the next agent that needs your go-ahead. This starts no
/// agent. It prints the command to type in your coding agent.
#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The task's id
    id: String,

    /// The agent that may take over; optional when only one is waiting
    #[arg(long)]
    agent: Option<String>,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<Exit, Error> {
        let report = context.workspace()?.tasks().approve(
            &self.id,
            self.agent.as_deref(),
            SystemTime::now(),
        )?;
        let opened = report.task.history.iter().rfind(|event| event.kind == EventKind::GateOpened);
        let agent =
            opened.and_then(|event| event.agent.as_ref()).map(|agent| format!(" for {agent}"));
        Ok(crate::task_text::report(
            context,
            &report,
            &format!("gate opened{}", agent.unwrap_or_default()),
        ))
    }
}
