//! `taskflow import`.

use std::io::IsTerminal;
use std::time::{Duration, Instant};

use anstyle::Style;
use taskflow_project::{Editor, Error, Import, ImportProgress, Project};

use crate::context::Context;
use crate::render::{count, paint};
use crate::ui::{Exit, Ui};

/// Work that ends sooner than this needs no progress line, and the line changes no faster.
const PATIENCE: Duration = Duration::from_millis(100);

/// So many files take long enough to check and write, however fast they were read.
const MANY_FILES: usize = 1000;

/// Turn the agent files that you already have into definitions
///
/// It reads the commands, rules, skills, subagents, hooks and MCP servers in .claude/ and in the
/// other harnesses' folders, and writes a definition for each under .taskflow/.
#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// Say what would be imported, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Also import the files that git ignores; git will show their definitions
    #[arg(long)]
    include_ignored: bool,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<Exit, Error> {
        // A set-up in this very folder is what is meant, even inside another project.
        let here = Editor::open(context.folder())?.has_set_up_to_import();
        let above = Project::find_root_to_change(context.folder()).ok().filter(|_| !here);
        let root = above.unwrap_or(context.folder().to_owned());

        let mut line = ProgressLine::start(&context.ui);
        let editor = Editor::from(context.root_at(&root)?)
            .dry_run(self.dry_run)
            .importing_ignored(self.include_ignored);
        let import = editor.import_with_progress(|progress| line.show(progress));
        line.clear();
        let import = import?;
        context.ui.diagnostics(&import.outcome.warnings);
        context.ui.report(&import, || paint(Style::new(), text(&import)));
        Ok(Exit::Done)
    }
}

/// One line on a terminal, which each step overwrites.
struct ProgressLine<'a> {
    terminal: Option<&'a Ui>,
    drawn_at: Instant,
    is_shown: bool,
}

impl<'a> ProgressLine<'a> {
    fn start(ui: &'a Ui) -> Self {
        let terminal = std::io::stderr().is_terminal().then_some(ui);
        Self { terminal, drawn_at: Instant::now(), is_shown: false }
    }

    fn show(&mut self, progress: ImportProgress) {
        let is_due = self.drawn_at.elapsed() > PATIENCE;
        let step = match progress {
            ImportProgress::Reading { files, .. } if is_due || files == MANY_FILES => {
                format!("read {}", count(files, "file"))
            }
            ImportProgress::Checking { definitions, .. } if is_due || self.is_shown => {
                format!("checking {}", count(definitions, "definition"))
            }
            ImportProgress::Writing { files, .. } if is_due || self.is_shown => {
                format!("writing {}", count(files, "file"))
            }
            _ => return,
        };
        self.draw(&format!("Importing: {step}"));
        (self.drawn_at, self.is_shown) = (Instant::now(), true);
    }

    fn clear(self) {
        if self.is_shown {
            self.draw("");
        }
    }

    fn draw(&self, text: &str) {
        if let Some(ui) = self.terminal {
            ui.aside(&format!("{text:48}\r"));
        }
    }
}

fn text(import: &Import) -> String {
    let taken = import.imported.iter().map(|new| {
        let script = new.script.as_ref().map(|script| format!(", with {script}"));
        format!("import   {}{} -> {}\n", new.from, script.unwrap_or_default(), new.file)
    });
    let left = import.left_alone.iter().map(|left| {
        let entry = left.entry.as_ref().map(|entry| format!(" ({entry})")).unwrap_or_default();
        format!("leave    {}{entry}: {}\n", left.path, left.reason)
    });
    let imported = count(import.imported.len(), "definition");
    let counts = format!("{imported} imported, {} left alone", import.left_alone.len());
    let verdict = match &import.outcome {
        outcome if outcome.dry_run => format!("Dry run, so nothing was written: {counts}.\n"),
        outcome if outcome.changes.is_empty() => "There is nothing new to import.\n".to_owned(),
        _ => format!("Done: {counts}. No original was changed. Next, run `taskflow install`.\n"),
    };
    taken.chain(left).chain([verdict]).collect()
}
