//! `taskflow task import`.

use std::time::SystemTime;

use camino::{Utf8Path, Utf8PathBuf};
use taskflow_project::Error;
use taskflow_project::schema::{Code, Diagnostic, Source, limits};
use taskflow_project::tasks::Importing;
use taskflow_project::tasks::backlog::{Backlog, MAX_BYTES};

use crate::context::{Context, io_error};
use crate::render::count;
use crate::ui::Exit;

/// Create tasks from a plan in JSON, GitHub issues, a beads export or a Backlog.md folder
#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// The file or the folder, or `-` for stdin
    path: Utf8PathBuf,
    /// The flow of each task that names none [default: the only installed one, or else `default`]
    #[arg(long, value_name = "ID")]
    flow: Option<String>,
    /// Only say what would be created
    #[arg(long)]
    dry_run: bool,
}

impl Args {
    pub(super) fn run(&self, context: &Context) -> Result<Exit, Error> {
        let (workspace, mut how) = (context.workspace()?, Importing::default());
        (how.flow, how.dry_run) = (self.flow.as_deref(), self.dry_run);
        let backlog = match context.folder().join(&self.path).is_dir() {
            true => Backlog::of_folder(&markdown_files(context, &self.path)?)?,
            false => Backlog::of_file(&context.read_source(&self.path, MAX_BYTES)?)?,
        };
        let imported = workspace.tasks().import(&backlog, how, SystemTime::now())?;
        context.ui.diagnostics(&imported.warnings);
        // Only the ids go to stdout, so that a script can capture them.
        context
            .ui
            .report(&imported, || imported.created.iter().map(|id| format!("{id}\n")).collect());
        let done = if self.dry_run { "Would create" } else { "Created" };
        let (new, existing) = (count(imported.created.len(), "task"), imported.existing);
        context.ui.aside(&format!("{done} {new}; {existing} came with an earlier import.\n"));
        Ok(Exit::Done)
    }
}

/// The tasks of a Backlog.md folder. `named` may also be its `tasks`, or the project around it.
fn markdown_files(context: &Context, named: &Utf8Path) -> Result<Vec<Source>, Error> {
    let above = named.ends_with("tasks").then_some("..");
    let mut candidates =
        ["", "backlog", ".backlog"].into_iter().chain(above).map(|step| named.join(step));
    let has_tasks = |folder: &Utf8PathBuf| context.folder().join(folder).join("tasks").is_dir();
    let top = candidates.find(has_tasks).unwrap_or(named.to_owned());
    let mut paths = Vec::new();
    for folder in Backlog::SUBFOLDERS.iter().map(|name| top.join(name)) {
        let whole = context.folder().join(&folder);
        for entry in whole
            .is_dir()
            .then(|| whole.read_dir_utf8())
            .transpose()
            .map_err(io_error)?
            .into_iter()
            .flatten()
        {
            paths.push(folder.join(entry.map_err(io_error)?.file_name()));
        }
    }
    paths.retain(|path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("md")));
    if paths.is_empty() {
        let message = format!("`{named}` has no tasks of Backlog.md's");
        let help = "Name its folder `backlog`, or a file with a plan or an export.";
        return Err(Diagnostic::error(Code::InvalidValue, message).help(help).into());
    }
    paths.sort();
    paths.iter().map(|path| context.read_source(path, limits::DEFINITION_BYTES)).collect()
}
