//! `taskflow approve`.

use std::time::SystemTime;

use taskflow_project::Error;

use crate::context::Context;
use crate::ui::Exit;

/// Open the gate that a task is waiting at; for people
#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The task
    id: String,

    /// Whose gate; optional when only one is waiting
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
        Ok(super::task::report_change(context, &report))
    }
}
