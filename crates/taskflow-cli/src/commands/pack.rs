//! `taskflow pack`.

use anstyle::Style;
use taskflow_project::schema::PackName;
use taskflow_project::{Error, FetchedPack, NewPack, PackOutcome, Project};

use crate::context::{Context, io_error};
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
                let new = NewPack::new(from_root(context, url)?);
                let new = rev.into_iter().fold(new, NewPack::rev);
                editor.add_pack(&name.into_iter().fold(new, NewPack::name))?
            }
            Action::Update { name: Some(name), rev } => {
                editor.update_pack(&name, rev.as_deref())?
            }
            Action::Update { name: None, .. } => editor.update_packs()?,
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
    let is_elsewhere = |typed: &_| root.join(&url).canonicalize_utf8().ok().as_ref() != Some(typed);
    let Some(typed) = typed.filter(is_elsewhere) else { return Ok(url) };
    let root = root.canonicalize_utf8().map_err(io_error)?;
    let relative = root.ancestors().enumerate().find_map(|(levels, above)| {
        let up = if levels == 0 { "./".to_owned() } else { "../".repeat(levels) };
        Some(format!("{up}{}", typed.strip_prefix(above).ok()?))
    });
    Ok(relative.unwrap_or(typed.into()))
}

fn text(fetched: &PackOutcome) -> String {
    let next =
        if fetched.outcome.changes.is_empty() || fetched.outcome.dry_run { "" } else { NEXT };
    render::outcome(&fetched.outcome)
        + &fetched
            .packs
            .iter()
            .map(|pack| pack_text(pack, fetched.outcome.dry_run))
            .collect::<String>()
        + next
}

fn pack_text(pack: &FetchedPack, dry_run: bool) -> String {
    let verb = if dry_run { "would be" } else { "is" };
    let previous = pack.previous_commit.as_ref().filter(|previous| **previous != pack.commit);
    let previous = previous.map(|commit| format!(", after {commit:.12}")).unwrap_or_default();
    let mut text = format!("Pack `{}` {verb} at {:.12}{previous}.\n", pack.name, pack.commit);
    if !pack.commands.is_empty() {
        text += &paint(
            BOLD,
            "Once installed, these will run or apply on your machine. Read them first:\n",
        );
    }
    for command in &pack.commands {
        let state = if command.new { "new" } else { "changed" };
        // Every further line is indented, so that none can pass for taskflow's own.
        let lines =
            command.runs.lines().chain(command.script.iter().flat_map(|script| script.lines()));
        let runs = lines.collect::<Vec<_>>().join("\n      ");
        let line = format!("  {state} {} `{}`, {runs}\n", command.kind, command.id.as_str());
        text += &paint(Style::new(), line);
    }
    text
}
