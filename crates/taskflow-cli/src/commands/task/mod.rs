//! `taskflow task`.

mod apply;
mod describe;
mod doc;
mod list;
mod stats;
mod text;

use std::time::SystemTime;

use taskflow_project::Error;
use taskflow_project::tasks::{Command, Set, Start};

pub(super) use self::apply::{answer, applied, apply};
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
    List(list::Args),
    /// Show a task's status, history and next command
    Show {
        /// The task's id
        id: String,
    },
    Edit(describe::Edit),
    /// Add a note to a task's history
    Note {
        /// The task's id
        id: String,
        /// The note
        #[arg(allow_hyphen_values = true)]
        text: String,
    },
    Doc(doc::Args),
    /// Name the most urgent task that an agent can start; exits 1 if there is none
    Next {
        /// Only a task that this agent can take
        #[arg(long)]
        agent: Option<String>,
        /// Claim it too, so that no other caller gets it
        #[arg(long)]
        start: bool,
        /// Whom the claim is for [default: git's user.name]
        #[arg(long = "as", value_name = "NAME", requires = "start")]
        name: Option<String>,
    },
    /// Claim a task, so that nobody else starts it; exits 1 if someone has it
    Start {
        /// The task's id
        id: String,
        /// Whom the claim is for [default: git's user.name]
        #[arg(long = "as", value_name = "NAME")]
        name: Option<String>,
        /// Take over someone else's claim
        #[arg(long)]
        force: bool,
    },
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
    /// Exchange tasks with a git remote; changes no branch or working file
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
            Action::Stats => return stats::run(context),
            Action::Show { id } => return show(context, id),
            Action::Gather { id } => return gather(context, id),
            Action::Sync { remote } => return sync(context, remote.as_deref()),
            Action::Next { agent, start, name } => {
                return next(
                    context,
                    agent.as_deref(),
                    start.then(|| claim(name.as_deref(), false)),
                );
            }
            Action::Note { id, text } => Command::Note { id, text },
            Action::Start { id, name, force } => {
                Command::Start { id: Some(id), agent: None, start: claim(name.as_deref(), *force) }
            }
            Action::Stop { id, force } => Command::Stop { id, force: *force },
            Action::Set { id, status, flow, note } => {
                let mut set = Set::to(status);
                (set.flow, set.note) = (flow.as_deref(), note.as_deref());
                Command::Set { id, set }
            }
            Action::Cancel(Remarked { id, note }) => Command::Cancel { id, note: note.as_deref() },
            Action::Reopen(Remarked { id, note }) => Command::Reopen { id, note: note.as_deref() },
            Action::Remove { id } => Command::Remove { id },
        };
        apply(context, &command)
    }
}

fn claim(name: Option<&str>, force: bool) -> Start<'_> {
    let mut start = Start::default();
    (start.name, start.force) = (name, force);
    start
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

fn next(context: &Context, agent: Option<&str>, start: Option<Start<'_>>) -> Result<Exit, Error> {
    let workspace = context.workspace()?;
    let tasks = workspace.tasks();
    let next = match start {
        Some(start) => tasks.start_next(agent, &start, SystemTime::now())?,
        None => tasks.next(agent)?,
    };
    context.ui.diagnostics(&next.report.warnings);
    context.ui.report(&next, || {
        let command = next.command.as_deref().unwrap_or(next.agent.as_str());
        let lead = if start.is_some() { "It is claimed for this worktree. Next:" } else { "Next:" };
        format!("{}\n{lead}\n  {}\n", text::heading(&next.report), plain(command))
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
        format!("In step with {remote}: received {received}, and sent {}.\n", synced.sent)
    });
    Ok(Exit::Done)
}
