//! `taskflow reject`.

use taskflow_project::Error;
use taskflow_project::tasks::Command;

use crate::context::Context;
use crate::ui::Exit;

/// Send a task that waits for a person back, with a note
///
/// The task goes to the status that its flow names under `rejectTo`, or else back to its previous
/// status and agent. The agent that gets it sees your note. This also takes back an approval that no
/// move has used yet.
#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The task's id
    id: String,

    /// What the agent is to change
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    note: String,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<Exit, Error> {
        super::task::apply(context, &Command::Reject { id: &self.id, note: &self.note })
    }
}
