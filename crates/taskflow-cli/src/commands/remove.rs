//! `taskflow remove`.

use taskflow_project::{Edit, Error};

use crate::context::Context;
use crate::ui::Exit;

/// Delete a definition that nothing uses, keeping a backup
///
/// Removing an ejected copy brings its original back. Nothing is uninstalled.
#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// One of the project's own modules, agents or flows
    id: String,

    #[command(flatten)]
    options: super::edit::Options,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<Exit, Error> {
        self.options.run(context, Edit::remove(self.id))
    }
}
