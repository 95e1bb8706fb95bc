//! `taskflow uninstall`.

use taskflow_project::Error;

use crate::context::Context;
use crate::ui::Exit;

/// Remove the installed files of a flow, agent or module
///
/// It takes the id off the config's `install` list. The definition itself stays, and so does each
/// file that something else still needs.
#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// An id in the config's `install` list, or one that a pack installs
    #[arg(value_name = "ID", required_unless_present = "all", conflicts_with = "all")]
    items: Vec<String>,

    /// Uninstall everything, and give your shared files their exact bytes back
    #[arg(long)]
    all: bool,

    /// Say what would change, and write nothing
    #[arg(long)]
    dry_run: bool,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<Exit, Error> {
        let editor = context.editor()?.dry_run(self.dry_run);
        let items = super::as_strs(&self.items);
        let outcome = if self.all { editor.uninstall_all() } else { editor.uninstall(&items) };
        Ok(context.ui.outcome(&outcome?, &[]))
    }
}
