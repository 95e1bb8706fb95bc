//! `taskflow pack`.

use anstyle::Style;
use taskflow_project::schema::PackName;
use taskflow_project::{Error, FetchedPack, NewPack, PackOutcome, Project};

use crate::context::Context;
use crate::render::{self, BOLD, paint};
use crate::ui::Exit;

/// Add, update and remove packs: definitions shared through a git repository
#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Action,

    /// Say what would change, and write nothing
    #[arg(long, global = true)]
    dry_run: bool,
}

#[derive(Debug, clap::Subcommand)]
enum Action {
    /// Fetch a pack, show what it would run, and vendor it
    Add {
        /// Anything that `git clone` takes
        url: String,
        /// The branch, tag or commit [default: the default branch]
        #[arg(long, value_name = "R")]
        rev: Option<String>,
        /// What to call it [default: the name in its pack.json, or the repository's]
        #[arg(long, value_name = "N")]
        name: Option<PackName>,
    },
    /// Fetch packs again, and show what they would run that is new or changed
    Update {
        /// Only this pack
        name: Option<String>,
        /// Follow this branch, tag or commit from now on
        #[arg(long, value_name = "R", requires = "name")]
        rev: Option<String>,
    },
    /// Remove a pack's copy and its pin
    Remove {
        /// The pack
        name: String,
    },
}

const NEXT: &str = "Run `taskflow install` to bring the installed files in line.\n";

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<Exit, Error> {
        let editor = context.editor()?.dry_run(self.dry_run);
        let fetched = match self.action {
            Action::Add { url, rev, name } => {
                let url = from_root(context, url)?;
                let mut new = NewPack::new(&url);
                (new.rev, new.name) = (rev.as_deref(), name);
                editor.add_pack(&new)?
            }
            Action::Update { name, rev } => editor.update_packs(name.as_deref(), rev.as_deref())?,
            Action::Remove { name } => {
                return Ok(super::report_outcome(context, &editor.remove_pack(&name)?, NEXT));
            }
        };
        context.ui.diagnostics(&fetched.outcome.warnings);
        context.ui.report(&fetched, || text(&fetched));
        Ok(Exit::Done)
    }
}

/// The config's paths start at the project's root, and a typed one starts at the working folder.
fn from_root(context: &Context, url: String) -> Result<String, Error> {
    let root = Project::find_root(context.folder())?;
    let typed = context.folder().join(&url).canonicalize_utf8().ok();
    Ok(typed
        .filter(|typed| root.join(&url).canonicalize_utf8().ok().as_ref() != Some(typed))
        .map_or(url, Into::into))
}

fn text(fetched: &PackOutcome) -> String {
    let next =
        if fetched.outcome.changes.is_empty() || fetched.outcome.dry_run { "" } else { NEXT };
    render::outcome(&fetched.outcome)
        + &fetched.packs.iter().map(pack_text).collect::<String>()
        + next
}

fn pack_text(pack: &FetchedPack) -> String {
    let mut text = format!("Pack `{}` is at {}.\n", pack.name, pack.commit);
    if !pack.commands.is_empty() {
        text += &paint(BOLD, "Once installed, these will run on your machine. Read them first:\n");
    }
    for command in &pack.commands {
        let state = if command.new { "new" } else { "changed" };
        let script: String = command
            .script
            .iter()
            .flat_map(|script| script.lines())
            .map(|line| format!("      {line}\n"))
            .collect();
        text += &paint(
            Style::new(),
            format_args!(
                "  {state} {} `{}`, {}\n{script}",
                command.kind, command.module, command.runs
            ),
        );
    }
    text
}
