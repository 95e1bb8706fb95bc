//! `taskflow rename`.

use taskflow_project::{Edit, Error};

use crate::context::Context;
use crate::ui::Exit;

/// Rename a definition, its file and every reference to it
///
/// Prose is left as it is, and open tasks follow. Nothing is installed.
#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// One of the project's own modules, agents or flows
    old: String,

    /// Its new id, such as `house-style`
    new: String,

    #[command(flatten)]
    options: super::edit::Options,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<Exit, Error> {
        self.options.run(context, Edit::rename(self.old, self.new))
    }
}
