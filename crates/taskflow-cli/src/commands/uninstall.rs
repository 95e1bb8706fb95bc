//! `taskflow uninstall`.

use taskflow_project::Error;

use crate::context::Context;
use crate::ui::Exit;

/// Remove items from the config, and with them the files that nothing else wants
#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// An item of the config's `install` list, or one that arrived with a pack
    #[arg(value_name = "ITEM", required_unless_present = "all", conflicts_with = "all")]
    items: Vec<String>,

    /// Remove every item, those of packs too
    #[arg(long)]
    all: bool,

    /// Say what would change, and write nothing
    #[arg(long)]
    dry_run: bool,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<Exit, Error> {
        let editor = context.editor()?.dry_run(self.dry_run);
        let outcome = if self.all {
            editor.uninstall_all()
        } else {
            editor.uninstall(&super::as_strs(&self.items))
        };
        Ok(super::report_outcome(context, &outcome?, ""))
    }
}
