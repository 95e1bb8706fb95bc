//! `taskflow edit`, and what every command that edits definitions prints.

use camino::Utf8PathBuf;
use taskflow_project::schema::{Source, Subcommand, hint};
use taskflow_project::{Edit, Edited, Error, Patch};

use crate::context::Context;
use crate::render::{self, BOLD, paint, plain};
use crate::ui::Exit;

/// Change a definition from a script, with a JSON Patch
///
/// The patch applies to `definition` in the output of `taskflow show ID --json`. The file keeps its
/// comments and layout. A built-in or a pack's definition is first copied into the project. Nothing is
/// installed.
#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// A module, agent or flow
    id: String,

    /// A file with a JSON Patch (RFC 6902), or `-` for stdin
    #[arg(long, value_name = "FILE")]
    patch: Utf8PathBuf,

    #[command(flatten)]
    options: Options,
}

#[derive(Debug, clap::Args)]
pub(super) struct Options {
    /// Refuse unless the definition still has this `revision`, which `show --json` gives
    #[arg(long, value_name = "REVISION")]
    if_revision: Option<String>,

    /// Show the diffs of the source and of the installed files, and write nothing
    #[arg(long)]
    dry_run: bool,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<Exit, Error> {
        let name = if self.patch == "-" { "<stdin>" } else { self.patch.as_str() };
        let patch = Patch::read(&Source::new(name, context.read_text(&self.patch)?))?;
        self.options.run(context, Edit::patch(self.id, patch))
    }
}

impl Options {
    pub(super) fn run(self, context: &Context, edit: Edit) -> Result<Exit, Error> {
        let edit = self.if_revision.into_iter().fold(edit, Edit::if_revision);
        let edited = context.editor()?.dry_run(self.dry_run).edit(&[edit])?;
        context.ui.diagnostics(&edited.warnings);
        context.ui.report(&edited, || diffs(&edited) + &summary(context, &edited));
        Ok(Exit::Done)
    }
}

fn diffs(edited: &Edited) -> String {
    let parts = [
        ("Definitions", &edited.changes),
        ("Installed files, after the next install", &edited.installs),
    ];
    let shown = parts.into_iter().filter(|(_, changes)| edited.dry_run && !changes.is_empty());
    let texts = shown.map(|(title, changes)| {
        let diffs: String = changes.iter().map(render::diff).collect();
        format!("{}\n{diffs}\n", paint(BOLD, title))
    });
    texts.collect()
}

pub(super) fn summary(context: &Context, edited: &Edited) -> String {
    if edited.changes.is_empty() {
        return "Nothing changes.\n".to_owned();
    }
    let install = hint!["Run ", Subcommand::Install, " to bring the installed files up to date."];
    let install = (!edited.dry_run && !edited.installs.is_empty()).then_some(install);
    let advice = edited.hints.iter().cloned().chain(install);
    let advice: String = advice.map(|line| plain(context.ui.aimed(line)) + "\n").collect();
    render::changes(&edited.changes, edited.dry_run) + &advice
}
