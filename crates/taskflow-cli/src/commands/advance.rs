//! `taskflow advance`.

use taskflow_project::Error;
use taskflow_project::tasks::{Advance, Command};

use crate::context::Context;
use crate::ui::Exit;

/// Move a task to its next status
///
/// An agent runs this when its work is done; its prompt has the exact command. It prints who takes
/// the task next. A move that the flow does not allow, or that lacks its evidence, is refused with
/// exit code 1.
#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The task's id
    id: String,

    /// The agent that makes the move
    #[arg(long)]
    agent: String,

    /// The new status; optional when the agent has only one to choose
    #[arg(long, value_name = "STATUS")]
    to: Option<String>,

    /// A note for the task's history
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    note: Option<String>,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<Exit, Error> {
        let mut request = Advance::by(&self.agent);
        (request.to, request.note) = (self.to.as_deref(), self.note.as_deref());
        super::task::apply(context, &Command::Advance { id: &self.id, advance: request })
    }
}
