//! `taskflow task watch`.

use taskflow_project::Error;
use taskflow_project::tasks::Seen;

use crate::context::Context;
use crate::ui::Exit;

/// Print a line of JSON for each change of a task, until you stop it
#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// Print one for each new thing that waits for a person instead
    #[arg(long)]
    waiting: bool,
}

impl Args {
    pub(super) fn run(&self, context: &Context) -> Result<Exit, Error> {
        let (mut watcher, mut seen) = (context.task_watcher()?, Seen::default());
        seen.catch_up(&watcher.workspace().tasks())?;
        context.ui.aside("Watching the tasks. Press Ctrl-C to stop.\n");
        loop {
            context.wait_for_news(&mut watcher)?;
            let (changes, waits) = seen.catch_up(&watcher.workspace().tasks())?;
            if !if self.waiting { waits } else { changes }.iter().all(|it| context.ui.stream(it)) {
                return Ok(Exit::Done);
            }
        }
    }
}
