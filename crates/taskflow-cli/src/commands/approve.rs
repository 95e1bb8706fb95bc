//! `taskflow approve`.

use taskflow_project::Error;
use taskflow_project::tasks::Command;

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
        let (id, agent) = (&self.id, self.agent.as_deref());
        super::task::apply(context, &Command::Approve { id, agent, how: "taskflow approve" })
    }
}
