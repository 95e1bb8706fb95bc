//! `taskflow import`.

use std::io::IsTerminal;
use std::time::{Duration, Instant};

use anstyle::Style;
use taskflow_project::{Editor, Error, Import, Project};

use crate::context::Context;
use crate::render::{count, paint};
use crate::ui::Exit;

/// Work that ends sooner than this needs no progress line.
const PATIENCE: Duration = Duration::from_millis(100);

/// Turn an existing .claude/, .cursor/, .mcp.json or insightFlow/ into definitions
#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// Say what would be imported, and write nothing
    #[arg(long)]
    dry_run: bool,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<Exit, Error> {
        // A set-up in this very folder is what is meant, even inside another project.
        let here = [".claude", ".cursor", ".mcp.json", "insightFlow"]
            .iter()
            .any(|name| context.folder().join(name).exists());
        let root = Project::find_root(context.folder())
            .ok()
            .filter(|_| !here)
            .unwrap_or(context.folder().to_owned());

        let (started, watched) = (Instant::now(), std::io::stderr().is_terminal());
        let progress = |files: usize| {
            if watched && files.is_multiple_of(100) && started.elapsed() > PATIENCE {
                context.ui.aside(&format!("\rImporting: {files} files read"));
            }
        };
        let import = Editor::open(root)?.dry_run(self.dry_run).import_with_progress(&progress);
        if watched {
            context.ui.aside(&format!("\r{:40}\r", ""));
        }
        let import = import?;
        context.ui.report(&import, || paint(Style::new(), text(&import)));
        Ok(Exit::Done)
    }
}

fn text(import: &Import) -> String {
    let taken =
        import.imported.iter().map(|new| format!("import   {} -> {}\n", new.from, new.file));
    let left = import.left_alone.iter().map(|left| {
        let entry = left.entry.as_ref().map(|entry| format!(" ({entry})")).unwrap_or_default();
        format!("leave    {}{entry}: {}\n", left.path, left.reason)
    });
    let counts = format!(
        "{} imported, {} left alone",
        count(import.imported.len(), "definition"),
        import.left_alone.len()
    );
    let verdict = match &import.outcome {
        outcome if outcome.dry_run => format!("Dry run, so nothing was written: {counts}.\n"),
        outcome if outcome.changes.is_empty() => "There is nothing new to import.\n".to_owned(),
        _ => format!("Done: {counts}. No original was changed. Next, run `taskflow install`.\n"),
    };
    taken.chain(left).chain([verdict]).collect()
}
