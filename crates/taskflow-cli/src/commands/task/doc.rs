//! `taskflow task doc`.

use std::io::IsTerminal;
use std::time::SystemTime;

use camino::Utf8PathBuf;
use taskflow_project::Error;
use taskflow_project::schema::Value;
use taskflow_project::tasks::Tasks;

use crate::context::Context;
use crate::render::plain;
use crate::task_text;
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

impl Args {
    pub(super) fn run(self, context: &Context, tasks: Tasks<'_>) -> Result<Exit, Error> {
        if let Some(file) = &self.set {
            let report = tasks.store_doc(
                &self.id,
                &self.name,
                &context.read_text(file)?,
                SystemTime::now(),
            )?;
            context.ui.diagnostics(&report.warnings);
            context.ui.report(&report, || task_text::last_event(&report));
            return Ok(Exit::Done);
        }
        let text = tasks.doc(&self.id, &self.name)?;
        let value = Value::object([
            ("id", self.id.into()),
            ("name", self.name.into()),
            ("text", text.as_str().into()),
        ]);
        // A program gets the exact text, and a terminal none that could steer it.
        context
            .ui
            .document(&value, &if std::io::stdout().is_terminal() { plain(text) } else { text });
        Ok(Exit::Done)
    }
}
