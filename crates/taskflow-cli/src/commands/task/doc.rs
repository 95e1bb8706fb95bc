//! `taskflow task doc`.

use std::io::IsTerminal;

use camino::Utf8PathBuf;
use serde::Serialize;
use taskflow_project::tasks::Command;
use taskflow_project::{Answer, Error};

use super::apply::apply;
use crate::context::Context;
use crate::render::plain;
use crate::ui::Exit;

/// Print or store a task's document, such as its spec
#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// The task's id
    id: String,
    /// The document, such as `spec` or `review`
    name: String,
    /// Store this file's text, or with `-` stdin, as the new version
    #[arg(long, value_name = "FILE")]
    set: Option<Utf8PathBuf>,
}

#[derive(Clone, Serialize)]
struct Document<'a> {
    id: &'a str,
    name: &'a str,
    text: &'a str,
}

impl Answer for Document<'_> {}

impl Args {
    pub(super) fn run(&self, context: &Context) -> Result<Exit, Error> {
        if let Some(file) = &self.set {
            let (id, name, text) = (&self.id, &self.name, &context.read_text(file)?);
            return apply(context, &Command::Doc { id, name, text });
        }
        let text = context.workspace()?.tasks().doc(&self.id, &self.name)?;
        let value = Document { id: &self.id, name: &self.name, text: &text };
        // A program gets the exact text, and a terminal none that could steer it.
        context.ui.document(
            &value,
            &if std::io::stdout().is_terminal() { plain(&text) } else { text.clone() },
        );
        Ok(Exit::Done)
    }
}
