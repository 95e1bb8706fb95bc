//! `taskflow install`.

use std::io;
use std::time::Duration;

use taskflow_project::schema::ProjectPath;
use taskflow_project::{Editor, Error, Watched, Workspace};
use taskflow_watch::Watcher;

use crate::context::{Context, io_error};
use crate::ui::Exit;

const QUIET: Duration = Duration::from_millis(100);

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
        let outcome = editor.install(&items)?;
        Ok(context.ui.outcome(&outcome, &outcome.hints))
    }
}

/// Ends only if watching fails. A run that fails is reported, and the next change tries again.
fn watch(context: &Context, editor: &Editor, mut items: &[&str]) -> Result<Exit, Error> {
    let root = context.root()?;
    let config = ProjectPath::literal(root.level().config());
    let read_config = || root.reader().read(&config).ok().flatten();
    let config_file = root.path().join(config.as_path());
    let mut watcher = Watcher::new(root.path(), QUIET).map_err(io_error)?;
    watcher.watch(Watched::sources(&root, None));
    loop {
        if let Ok(workspace) = Workspace::try_from(root.clone()) {
            watcher.watch(Watched::sources(&root, Some(&workspace)));
        }
        if let Some(failure) = watcher.take_failure() {
            return Err(io_error(io::Error::other(failure.cause)));
        }
        // The config as taskflow itself leaves it is no news.
        let mut own_config = None;
        match editor.install(items) {
            Ok(outcome) => {
                own_config = read_config().filter(|_| !std::mem::take(&mut items).is_empty());
                context.ui.outcome(&outcome, &outcome.hints)
            }
            Err(error) => context.ui.failure(&error),
        };
        context.ui.aside("Watching for changes. Press Ctrl-C to stop.\n");
        loop {
            let stopped = || io_error(io::ErrorKind::BrokenPipe.into());
            let news = watcher.wait(Duration::MAX).ok_or_else(stopped)?;
            let is_only_config = news.paths.iter().all(|path| config_file.starts_with(path));
            if !is_only_config || own_config.is_none() || read_config() != own_config {
                break;
            }
        }
    }
}
