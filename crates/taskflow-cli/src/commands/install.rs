//! `taskflow install`.

use taskflow_project::schema::ProjectPath;
use taskflow_project::{Editor, Error, Outcome, Project};

use crate::context::{Context, io_error};
use crate::ui::Exit;
use crate::watch::Sources;

/// Write the files that your coding agents read
///
/// It installs the definitions in the config's `install` list, after adding any that you name. If
/// that would overwrite something of yours, it stops and writes nothing.
#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// A flow, agent or module to add; `agent:*` and `module:*` mean all of your own
    #[arg(value_name = "ID")]
    items: Vec<String>,

    /// Say what would change, and write nothing
    #[arg(long)]
    dry_run: bool,

    /// Overwrite hand edits and files that are in the way, keeping a copy of each
    #[arg(long)]
    force: bool,

    /// Keep running, and install again whenever a definition or an included file changes
    #[arg(long, conflicts_with = "dry_run")]
    watch: bool,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<Exit, Error> {
        let editor = context.editor()?.dry_run(self.dry_run).force(self.force);
        let items = super::as_strs(&self.items);
        if self.watch {
            return watch(context, &editor, &items);
        }
        Ok(report(context, &editor.install(&items)?))
    }
}

/// Reports what was done, and then each hint on a line.
pub(super) fn report(context: &Context, outcome: &Outcome) -> Exit {
    let hints: String = outcome.hints.iter().map(|hint| format!("{hint}\n")).collect();
    super::report_outcome(context, outcome, &hints)
}

/// Ends only if watching fails. A run that fails is reported, and the next change tries again.
fn watch(context: &Context, editor: &Editor, mut items: &[&str]) -> Result<Exit, Error> {
    let root = context.root()?;
    let mut sources = Sources::watch(&root).map_err(io_error)?;
    loop {
        if let Ok(project) = Project::try_from(root.clone()) {
            sources.include(included_paths(&project)).map_err(io_error)?;
        }
        match editor.install(items) {
            Ok(outcome) => {
                if !std::mem::take(&mut items).is_empty() {
                    sources.wrote_config();
                }
                report(context, &outcome)
            }
            Err(error) => context.ui.failure(&error),
        };
        context.ui.aside("Watching for changes. Press Ctrl-C to stop.\n");
        sources.changed().map_err(io_error)?;
    }
}

/// The files that includes refer to and do not ship, whether they exist or not.
fn included_paths(project: &Project) -> impl Iterator<Item = ProjectPath> {
    project.registry().entries().filter_map(|entry| entry.referenced_file().cloned())
}
