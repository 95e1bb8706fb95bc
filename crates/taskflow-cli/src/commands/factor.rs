//! `taskflow factor`.

use taskflow_project::schema::{Code, Subcommand, hint};
use taskflow_project::{Error, Factored, Repeat};

use crate::context::Context;
use crate::render::{BOLD, clipped, count, paint, plain};
use crate::ui::Exit;

/// A list names this many of the definitions that have one text.
const NAMED_PLACES: usize = 5;

/// Put each paragraph that your prompts repeat into one module
///
/// The prompts then include that module. Every installed file keeps its bytes.
#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// List the repeats, and near-copies that have drifted apart, and write nothing
    #[arg(long)]
    dry_run: bool,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<Exit, Error> {
        let factored = context.editor()?.dry_run(self.dry_run).factor()?;
        context.ui.diagnostics(&factored.edited.warnings);
        context.ui.report(&factored, || {
            let summary = match factored.repeats.is_empty() {
                true if factored.edited.warnings.iter().any(|it| it.code == Code::NotFactored) => {
                    "Nothing was moved.\n".to_owned()
                }
                true => "No paragraph repeats word for word.\n".to_owned(),
                false => super::edit::summary(context, &factored.edited),
            };
            repeats(&factored) + &self.near_copies(context, &factored) + &summary
        });
        Ok(Exit::Done)
    }

    fn near_copies(&self, context: &Context, factored: &Factored) -> String {
        let groups = &factored.near_copies;
        if !self.dry_run && !groups.is_empty() {
            let advice =
                context.ui.aimed(hint![Subcommand::Factor.with("--dry-run"), " lists them"]);
            let paragraphs = count(groups.len(), "paragraph");
            return format!("Left in several versions: {paragraphs}. {advice}.\n");
        }
        let heading = paint(BOLD, "Near-copies. Make them the same, and they can be moved too:");
        let version = |version: &Repeat| {
            let text = plain(&version.text).replace('\n', "\n    ");
            format!("  in {}:\n    {text}\n", places(version))
        };
        let versions = groups.iter().map(|group| group.versions.iter().map(version));
        versions.map(|versions| format!("{heading}\n{}\n", String::from_iter(versions))).collect()
    }
}

fn repeats(factored: &Factored) -> String {
    let entries = factored.repeats.iter().filter_map(|repeat| {
        let module = paint(BOLD, repeat.module.as_ref()?);
        let text = plain(clipped(&repeat.text, 96));
        Some(format!("{module}\n  {text}\n  in {}\n\n", places(repeat)))
    });
    entries.collect()
}

fn places(repeat: &Repeat) -> String {
    let named: Vec<_> =
        repeat.found_in.iter().take(NAMED_PLACES).map(ToString::to_string).collect();
    match repeat.found_in.len() - named.len() {
        0 => named.join(", "),
        more => format!("{} and {more} more", named.join(", ")),
    }
}
