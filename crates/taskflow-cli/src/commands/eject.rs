//! `taskflow eject`.

use taskflow_project::schema::{Subcommand, hint};
use taskflow_project::{Answer, Error};

use crate::context::Context;
use crate::render;
use crate::ui::Exit;

/// Copy a built-in or a pack's definition into the project, to change it
#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// A module, agent or flow
    id: String,

    /// Compare the project's copy with today's original
    #[arg(long)]
    diff: bool,

    /// Say that you have seen today's original, which ends a `stale-override` warning
    #[arg(long, conflicts_with = "diff")]
    seen: bool,

    /// Say what would be written, and write nothing
    #[arg(long, conflicts_with = "diff")]
    dry_run: bool,
}

#[derive(Clone, serde::Serialize)]
struct Report<'a> {
    diff: Option<&'a str>,
}

impl Answer for Report<'_> {}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<Exit, Error> {
        if self.seen {
            let outcome = context.editor()?.dry_run(self.dry_run).mark_original_seen(&self.id)?;
            return Ok(context.ui.outcome(&outcome, &[]));
        }
        if !self.diff {
            let outcome = context.editor()?.dry_run(self.dry_run).eject(&self.id)?;
            let next = (!self.dry_run)
                .then(|| hint!["Edit the copy, then run ", Subcommand::Install, "."]);
            return Ok(context.ui.outcome(&outcome, next.as_slice()));
        }
        let diff = context.project()?.diff_override(&self.id)?;
        let diff = diff.as_deref();
        context.ui.report(&Report { diff }, || {
            diff.map_or("The copy is the same as the original.\n".to_owned(), render::coloured_diff)
        });
        Ok(Exit::Done)
    }
}
