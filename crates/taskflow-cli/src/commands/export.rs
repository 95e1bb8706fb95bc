//! `taskflow export`.

use camino::Utf8PathBuf;
use taskflow_project::schema::PackName;
use taskflow_project::{Error, Export, Plugin};

use crate::context::Context;
use crate::render;
use crate::ui::Exit;

/// Package definitions for people who do not have this project
#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    form: Form,
}

#[derive(Debug, clap::Subcommand)]
enum Form {
    /// Write a Claude Code plugin, with its marketplace file
    Plugin {
        /// A new or empty folder, or an earlier export
        #[arg(value_name = "DIR")]
        destination: Utf8PathBuf,
        /// What to export [default: all that is installed]
        #[arg(value_name = "ID")]
        items: Vec<String>,
        /// The plugin's name [default: the folder's]
        #[arg(long, value_name = "NAME")]
        name: Option<PackName>,
        /// Overwrite hand edits in an earlier export, keeping a copy of each
        #[arg(long)]
        force: bool,
    },
}

const NEEDS_TASKFLOW: &str =
    "It runs the `taskflow` binary, so its users need that, and a project that defines the flow.\n";

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<Exit, Error> {
        let Form::Plugin { destination, items, name, force } = self.form;
        let mut plugin = Plugin::default();
        (plugin.items, plugin.name, plugin.force) = (items, name, force);
        let folder = context.folder().join(&destination);
        let export = context.project()?.export_plugin(&folder, &plugin)?;
        context.ui.diagnostics(&export.outcome.warnings);
        context.ui.report(&export, || {
            let needs = if export.needs_taskflow { NEEDS_TASKFLOW } else { "" };
            let Export { name, folder, outcome, .. } = &export;
            let folder = shlex::try_quote(folder.as_str()).unwrap_or_default();
            let hint = format!("Try the plugin `{name}` with `claude --plugin-dir {folder}`.\n");
            render::outcome(outcome) + &hint + needs
        });
        Ok(Exit::Done)
    }
}
