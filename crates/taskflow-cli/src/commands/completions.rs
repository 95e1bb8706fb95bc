//! `taskflow completions`.

use clap::CommandFactory;
use clap_complete::Shell;
use taskflow_project::Error;
use taskflow_project::schema::Value;

use crate::args::Cli;
use crate::context::Context;
use crate::ui::Exit;

/// Print a script with which your shell completes taskflow's commands
#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The shell
    shell: Shell,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<Exit, Error> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "taskflow", &mut script);
        let script = String::from_utf8_lossy(&script);
        context.ui.document(&Value::object([("text", script.as_ref().into())]), &script);
        Ok(Exit::Done)
    }
}
