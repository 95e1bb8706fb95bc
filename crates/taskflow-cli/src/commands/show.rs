//! `taskflow show`.

use anstyle::Style;
use taskflow_project::Error;
use taskflow_project::resolve::Details;
use taskflow_project::schema::{Markdown, Value};

use crate::context::Context;
use crate::render::{BOLD, paint};
use crate::ui::Exit;

/// Show a definition, where it comes from, and who uses it
#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// A module, agent or flow
    id: String,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<Exit, Error> {
        let details = context.workspace()?.show(&self.id)?;
        context.ui.report(&details, || text(&details));
        Ok(Exit::Done)
    }
}

fn text(Details { summary, definition, .. }: &Details) -> String {
    let users: Vec<_> = summary.used_by.iter().map(ToString::to_string).collect();
    let facts = [
        ("source", summary.source.to_string()),
        ("file", summary.file.clone().unwrap_or_default()),
        ("state", super::list::marks(summary)),
        ("used by", users.join(", ")),
    ];
    let facts = facts.iter().filter(|(_, value)| !value.is_empty());
    let facts: String = facts.map(|(name, value)| format!("{name:>9}: {value}\n")).collect();

    let mut frontmatter = definition.clone().into_object();
    let keys = match ["body", "content"].iter().find_map(|key| frontmatter.shift_remove(*key)) {
        Some(Value::String(body)) => Markdown { frontmatter, body }.to_string(),
        _ => format!("{definition:#}"),
    };
    let heading = paint(BOLD, format_args!("{} {}", summary.kind, summary.id));
    format!("{heading}\n{}\n", paint(Style::new(), format_args!("{facts}\n{}", keys.trim_end())))
}
