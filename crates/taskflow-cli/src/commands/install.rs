//! `taskflow install`.

use taskflow_project::Error;

use crate::context::Context;
use crate::ui::Exit;

/// Add items to the config, and bring the installed files in line with it
#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// `flow:ID`, `agent:ID` or `module:ID`; `agent:*` and `module:*` mean all of the project's own
    #[arg(value_name = "ITEM")]
    items: Vec<String>,

    /// Say what would change, and write nothing
    #[arg(long)]
    dry_run: bool,

    /// Overwrite hand edits and files that are in the way, keeping a copy of each
    #[arg(long)]
    force: bool,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<Exit, Error> {
        let editor = context.editor()?.dry_run(self.dry_run).force(self.force);
        Ok(super::report_outcome(context, &editor.install(&super::as_strs(&self.items))?, ""))
    }
}
