//! `taskflow task doc`.

use std::io::{IsTerminal, Read};
use std::time::SystemTime;

use camino::{Utf8Path, Utf8PathBuf};
use taskflow_project::Error;
use taskflow_project::schema::{Diagnostic, Source, Value, limits};
use taskflow_project::tasks::Tasks;

use crate::context::{Context, io_error};
use crate::render::plain;
use crate::task_text;
use crate::ui::Exit;

/// Print the newest version of a task's document, such as its spec, or store a new one
#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// The task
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
                &read_text(context, file)?,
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

/// The text of `file`, or for `-` of stdin.
pub(super) fn read_text(context: &Context, file: &Utf8Path) -> Result<String, Error> {
    let input: Box<dyn Read> = match file.as_str() {
        "-" => Box::new(std::io::stdin()),
        _ => Box::new(fs_err::File::open(context.folder().join(file)).map_err(io_error)?),
    };
    let mut bytes = Vec::new();
    if input.take(limits::DEFINITION_BYTES + 1).read_to_end(&mut bytes).map_err(io_error)? as u64
        > limits::DEFINITION_BYTES
    {
        let message =
            format!("`{file}` is over the limit of {} MiB", limits::DEFINITION_BYTES >> 20);
        return Err(Diagnostic::error("limit", message)
            .help("Shorten it, or split it in two.")
            .into());
    }
    Ok(Source::decode(file.as_str(), &bytes)?.text().to_owned())
}
