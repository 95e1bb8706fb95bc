//! `taskflow pack`.

use anstyle::Style;
use serde_json::json;
use taskflow_project::fs::canonical;
use taskflow_project::schema::{Code, Diagnostic, Hint, PackName, Subcommand, Value, hint};
use taskflow_project::{Error, FetchedPack, NewPack, PackItem, PackOutcome, PinnedPack};

use crate::context::Context;
use crate::render::{self, BOLD, paint};
use crate::ui::{Exit, Ui};

/// Use definitions that are shared through a git repository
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
    /// Copy a pack into the project, and show the hooks and servers that it would run
    Add {
        /// Anything that `git clone` takes
        url: String,
        /// The branch, tag or commit [default: the default branch]
        #[arg(long, value_name = "REV")]
        rev: Option<String>,
        /// What to call it [default: the name in its pack.json, or the repository's]
        #[arg(long, value_name = "NAME")]
        name: Option<PackName>,
    },
    /// Fetch packs again, and show what they would run that is new or changed
    Update {
        /// Only this pack
        name: Option<String>,
        /// Follow this branch, tag or commit from now on
        #[arg(long, value_name = "REV", requires = "name")]
        rev: Option<String>,
    },
    /// Show each pack's version and commit, and what it installs
    List,
    /// Ask whether a pack has a newer commit, and exit 1 if so; writes nothing
    Outdated,
    /// Remove a pack from the project
    Remove {
        /// The pack
        name: String,
    },
}

fn next_step() -> Hint {
    hint!["Run ", Subcommand::Install, " to bring the installed files in line."]
}

fn no_packs() -> Hint {
    hint!["The project has no packs. Add one with ", Subcommand::Pack.with("add URL"), ".\n"]
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<Exit, Error> {
        if context.is_offline && !matches!(self.action, Action::List | Action::Remove { .. }) {
            let problem =
                Diagnostic::error(Code::Usage, "this command fetches from a pack's repository");
            return Err(problem.help("Run it without `--offline`.").into());
        }
        let editor = || Ok::<_, Error>(context.editor()?.dry_run(self.dry_run));
        let fetched = match self.action {
            Action::List => return list(context),
            Action::Outdated => return outdated(context),
            Action::Add { url, rev, name } => {
                let new = NewPack::new(from_root(context, url)?);
                let new = rev.into_iter().fold(new, NewPack::rev);
                editor()?.add_pack(&name.into_iter().fold(new, NewPack::name))?
            }
            Action::Update { name: Some(name), rev } => {
                editor()?.update_pack(&name, rev.as_deref())?
            }
            Action::Update { name: None, .. } => editor()?.update_packs()?,
            Action::Remove { name } => {
                return Ok(context.ui.outcome(&editor()?.remove_pack(&name)?, &[next_step()]));
            }
        };
        context.ui.diagnostics(&fetched.outcome.warnings);
        context.ui.report(&fetched, || text(&fetched, &context.ui));
        Ok(Exit::Done)
    }
}

fn list(context: &Context) -> Result<Exit, Error> {
    let packs = context.workspace()?.packs();
    context.ui.report(&Value::of(&json!({ "packs": packs })), || match packs.is_empty() {
        true => context.ui.aimed(no_packs()),
        false => packs.iter().map(pinned_text).collect::<Vec<_>>().join("\n"),
    });
    Ok(Exit::Done)
}

fn pinned_text(pack: &PinnedPack) -> String {
    let version = pack.version.as_ref().map(|version| format!(" {version}")).unwrap_or_default();
    let follows =
        pack.rev.as_ref().map_or("the default branch".to_owned(), |rev| format!("`{rev}`"));
    let pin = format!("at {:.12}, following {follows} of {}", pack.commit, pack.url);
    let items = pack.items.iter().map(|item| match item.skipped {
        true => format!("skipped: {}", item_text(item)),
        false => format!("installs {}", item_text(item)),
    });
    let details = pack.description.iter().cloned().chain([pin]).chain(items);
    let details: String = details.map(|line| format!("  {}\n", one_line(&line))).collect();
    format!("{}\n{details}", paint(BOLD, one_line(&format!("{}{version}", pack.name))))
}

fn item_text(item: &PackItem) -> String {
    format!("{}{}", item.id, if item.locked { " (locked)" } else { "" })
}

/// A pack's own words, which must not pass for a line of taskflow's.
fn one_line(text: &str) -> String {
    render::plain(text.replace(['\r', '\n'], " "))
}

fn outdated(context: &Context) -> Result<Exit, Error> {
    let workspace = context.workspace()?;
    let outdated = workspace.outdated_packs()?;
    context.ui.report(&Value::of(&json!({ "outdated": outdated })), || {
        if workspace.config().packs.is_empty() {
            return context.ui.aimed(no_packs());
        } else if outdated.is_empty() {
            return "Every pack is up to date.\n".to_owned();
        }
        let rows = outdated.iter().map(|pack| {
            let pinned = &pack.pinned;
            [
                pinned.name.to_string(),
                pinned.rev.clone().unwrap_or("default branch".to_owned()),
                revision_text(&pinned.commit, pinned.version.as_deref()),
                revision_text(&pack.latest_commit, pack.latest_version.as_deref()),
                if pack.files_differ { "changed" } else { "the same" }.to_owned(),
            ]
        });
        render::table(["PACK", "FOLLOWS", "PINNED", "LATEST", "FILES"], rows)
            + &context.ui.aimed(hint!["Run ", Subcommand::Pack.with("update"), ".\n"])
    });
    Ok(if outdated.is_empty() { Exit::Done } else { Exit::No })
}

fn revision_text(commit: &str, version: Option<&str>) -> String {
    let version = version.map(|version| format!(" ({})", one_line(version))).unwrap_or_default();
    format!("{commit:.12}{version}")
}

/// The config's paths start at the project's root, and a typed one starts at the working folder.
fn from_root(context: &Context, url: String) -> Result<String, Error> {
    let root = context.root()?.path().to_owned();
    let typed = canonical(&context.folder().join(&url)).ok();
    let is_elsewhere = |typed: &_| canonical(&root.join(&url)).ok().as_ref() != Some(typed);
    let Some(typed) = typed.filter(is_elsewhere) else { return Ok(url) };
    let relative = root.ancestors().enumerate().find_map(|(levels, above)| {
        let up = if levels == 0 { "./".to_owned() } else { "../".repeat(levels) };
        Some(format!("{up}{}", Vec::from_iter(typed.strip_prefix(above).ok()?).join("/")))
    });
    Ok(relative.unwrap_or(typed.into()))
}

fn text(fetched: &PackOutcome, ui: &Ui) -> String {
    let PackOutcome { outcome, packs, .. } = fetched;
    let mut text = render::outcome(outcome);
    text.extend(packs.iter().map(|pack| pack_text(pack, outcome.dry_run, ui)));
    if !outcome.changes.is_empty() && !outcome.dry_run {
        text += &(ui.aimed(next_step()) + "\n");
    }
    text
}

fn pack_text(pack: &FetchedPack, dry_run: bool, ui: &Ui) -> String {
    let verb = if dry_run { "would be" } else { "is" };
    let previous = pack.previous_commit.as_ref().filter(|previous| **previous != pack.commit);
    let previous = previous.map(|commit| format!(", after {commit:.12}")).unwrap_or_default();
    let revision = revision_text(&pack.commit, pack.version.as_deref());
    let mut text = format!("Pack `{}` {verb} at {revision}{previous}.\n", pack.name);
    if !pack.new_items.is_empty() {
        let heading = hint!["These arrive with it, at the next ", Subcommand::Install, ":\n"];
        text += &paint(BOLD, ui.aimed(heading));
    }
    let arriving = pack.items.iter().filter(|item| pack.new_items.contains(&item.id));
    text.extend(arriving.map(|item| format!("  {}\n", item_text(item))));
    text.extend(pack.dropped_items.iter().map(|id| format!("It no longer installs {id}.\n")));
    if !pack.commands.is_empty() {
        let heading = "Once installed, these will run or apply on your machine. Read them first:\n";
        text += &paint(BOLD, heading);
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
    let mut shown = pack.commands.iter().flat_map(|it| [&it.runs].into_iter().chain(&it.script));
    if shown.any(|text| text.contains(taskflow_project::schema::secrets::MASK)) {
        text += "`***` hides a value that may be secret. It still applies: read it in the pack's files.\n";
    }
    text
}
