//! `taskflow task`.

mod apply;
mod describe;
mod diff;
mod doc;
mod import;
mod list;
mod start;
mod stats;
mod talk;
mod text;
mod watch;

use std::time::SystemTime;

use taskflow_project::Error;
use taskflow_project::tasks::{Command, Pushed, Set};

pub(super) use self::apply::{answer, applied, apply, approval};
pub(super) use self::text::changes_since_approval;
use crate::context::Context;
use crate::render::{count, plain};
use crate::ui::Exit;

/// Create, list, claim and change tasks
#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(Debug, clap::Subcommand)]
enum Action {
    New(describe::New),
    Import(import::Args),
    List(list::Args),
    Watch(watch::Args),
    /// Show a task's status, history and next command
    Show {
        /// The task's id
        id: String,
    },
    /// Say in under 2 KB all that an agent needs to take a task up; exits 1 if there is none
    Brief {
        /// The task's id [default: the task of this worktree]
        id: Option<String>,
    },
    Edit(Box<describe::Edit>),
    Ask(talk::Ask),
    /// Answer a task's question, or advise a task that has used up its tries
    Answer {
        /// The task's id
        id: String,
        /// The answer. From an agent's shell it is marked as relayed
        #[arg(allow_hyphen_values = true)]
        text: String,
    },
    Comment(talk::Comment),
    /// Answer a comment
    Resolve {
        /// The task's id
        id: String,
        /// The comment's number
        number: u32,
        /// What you changed, or why you did not
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        note: String,
    },
    /// Add a note to a task's history
    Note {
        /// The task's id
        id: String,
        /// The note
        #[arg(allow_hyphen_values = true)]
        text: String,
    },
    Doc(doc::Args),
    Diff(diff::Args),
    /// Write a task's documents and diff to files that git ignores, and print their paths
    Files {
        /// The task's id
        id: String,
    },
    /// Push a task's branch, if there is a remote
    Push {
        /// The task's id
        id: String,
    },
    Next(start::Next),
    Start(start::Start),
    /// Give a claim back, so that someone else can start the task
    Stop {
        /// The task's id
        id: String,
        /// End the claim of another worktree
        #[arg(long)]
        force: bool,
    },
    /// Copy a task's history from the other worktrees, so that a commit has all of it
    Gather {
        /// The task's id
        id: String,
    },
    /// Exchange tasks with a git remote; changes no branch and no code
    Sync {
        /// A remote's name or URL [default: `taskRemote` in the config]
        remote: Option<String>,
    },
    /// Show how long tasks wait, their review rounds, and how many finish each week
    Stats,
    /// Put a task at any status, whatever its flow allows
    Set {
        /// The task's id
        id: String,
        /// The new status
        status: String,
        /// Move the task into this flow
        #[arg(long, value_name = "ID")]
        flow: Option<String>,
        /// A note for the task's history
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        note: Option<String>,
    },
    /// Cancel a task, so that no agent takes it and it blocks no other
    Cancel(Remarked),
    /// Reopen a cancelled task
    Reopen(Remarked),
    /// Remove a task for good, in every worktree and clone
    Remove {
        /// The task's id
        id: String,
    },
    /// Delete the text of a document, such as one that holds a secret, in every clone
    Purge {
        /// The task's id
        id: String,
        /// The document
        name: String,
    },
}

#[derive(Debug, clap::Args)]
struct Remarked {
    /// The task's id
    id: String,
    /// A note for the task's history
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    note: Option<String>,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<Exit, Error> {
        let command = match &self.action {
            Action::New(args) => return args.run(context),
            Action::List(args) => return args.run(context),
            Action::Edit(args) => return args.run(context),
            Action::Doc(args) => return args.run(context),
            Action::Import(args) => return args.run(context),
            Action::Watch(args) => return args.run(context),
            Action::Ask(args) => return args.run(context),
            Action::Comment(args) => args.command(),
            Action::Answer { id, text } => Command::Answer { id, text },
            Action::Resolve { id, number, note } => Command::Resolve { id, number: *number, note },
            Action::Brief { id } => return brief(context, id.as_deref()),
            Action::Files { id } => return files(context, id),
            Action::Push { id } => return push(context, id),
            Action::Stats => return stats::run(context),
            Action::Show { id } => return show(context, id),
            Action::Gather { id } => return gather(context, id),
            Action::Sync { remote } => return sync(context, remote.as_deref()),
            Action::Diff(args) => return args.run(context),
            Action::Next(args) => return args.run(context),
            Action::Start(args) => return args.run(context),
            Action::Note { id, text } => Command::Note { id, text },
            Action::Stop { id, force } => Command::Stop { id, force: *force },
            Action::Set { id, status, flow, note } => {
                let mut set = Set::to(status);
                (set.flow, set.note) = (flow.as_deref(), note.as_deref());
                Command::Set { id, set }
            }
            Action::Cancel(Remarked { id, note }) => Command::Cancel { id, note: note.as_deref() },
            Action::Reopen(Remarked { id, note }) => Command::Reopen { id, note: note.as_deref() },
            Action::Remove { id } => Command::Remove { id },
            Action::Purge { id, name } => Command::Purge { id, name },
        };
        apply(context, &command)
    }
}

fn show(context: &Context, id: &str) -> Result<Exit, Error> {
    let workspace = context.workspace()?;
    let report = workspace.tasks().show(id)?;
    let changes = if report.covers.is_empty() {
        Vec::new()
    } else {
        workspace.tasks().changed_since_approval(id)?
    };
    context.ui.diagnostics(&report.warnings);
    context.ui.report(&report, || text::whole(&report, &changes));
    Ok(Exit::Done)
}

fn brief(context: &Context, id: Option<&str>) -> Result<Exit, Error> {
    let workspace = context.workspace()?;
    let tasks = workspace.tasks();
    let brief = if context.ui.is_json() { tasks } else { tasks.ignoring_checks() }.brief(id)?;
    context.ui.diagnostics(&brief.report.warnings);
    context.ui.report(&brief, || plain(&brief.brief));
    Ok(Exit::Done)
}

fn files(context: &Context, id: &str) -> Result<Exit, Error> {
    let written = context.workspace()?.tasks().write_files(id)?;
    context.ui.diagnostics(&written.warnings);
    context.ui.report(&written, || written.files.iter().map(|path| plain(path) + "\n").collect());
    if written.files.is_empty() {
        context.ui.aside(&format!("Task `{}` has no document and no branch.\n", written.id));
    }
    Ok(Exit::Done)
}

fn push(context: &Context, id: &str) -> Result<Exit, Error> {
    let pushed @ Pushed { id, branch, commit, remote, .. } =
        &context.workspace()?.tasks().push(id)?;
    context.ui.report(pushed, || match remote {
        Some(remote) => plain(format_args!("{id}: {remote} has {branch} at {commit:.10}\n")),
        None => format!("{id}: this clone has no remote, so there is nothing to push\n"),
    });
    Ok(Exit::Done)
}

fn gather(context: &Context, id: &str) -> Result<Exit, Error> {
    let gathered = context.workspace()?.tasks().gather(id, SystemTime::now())?;
    context.ui.report(&gathered, || {
        let (folder, copied) = (&gathered.folder, count(gathered.copied, "event"));
        format!("{}: copied {copied}. Its whole record is in {folder}\n", gathered.id)
    });
    Ok(Exit::Done)
}

fn sync(context: &Context, remote: Option<&str>) -> Result<Exit, Error> {
    let synced = context.workspace()?.tasks().sync(remote)?;
    context.ui.diagnostics(&synced.warnings);
    context.ui.report(&synced, || {
        let (received, remote) = (count(synced.received, "event"), plain(&synced.remote));
        let landed: String =
            synced.landed.iter().map(|id| format!("{id}: its change has landed\n")).collect();
        format!("{landed}In step with {remote}: received {received}, and sent {}.\n", synced.sent)
    });
    Ok(Exit::Done)
}
