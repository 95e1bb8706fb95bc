//! `taskflow task new` and `taskflow task edit`.

use camino::Utf8PathBuf;
use taskflow_project::Error;
use taskflow_project::schema::TaskId;
use taskflow_project::tasks::{Command, NewTask, Task, TaskEdit, TaskLists};

use super::apply::apply;
use crate::commands::as_strs;
use crate::context::Context;
use crate::ui::Exit;

/// Create a task, and print its id
#[derive(Debug, clap::Args)]
pub(super) struct New {
    /// What it is about
    title: String,
    /// Its id [default: a slug of the title]
    #[arg(long)]
    id: Option<TaskId>,
    /// Its flow [default: the only installed one, or else `default`]
    #[arg(long, value_name = "ID")]
    flow: Option<String>,
    #[command(flatten)]
    details: Details,
}

/// Change a task's title, priority, owner, labels, links, order, parent or branch
#[derive(Debug, clap::Args)]
#[command(arg_required_else_help = true)]
pub(super) struct Edit {
    /// The task's id
    id: String,
    /// A new title; the id stays
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    title: Option<String>,
    /// The person who answers for it
    #[arg(long, value_name = "NAME")]
    owner: Option<String>,
    /// Give it this branch, which must exist
    #[arg(long, value_name = "NAME")]
    branch: Option<String>,
    #[command(flatten)]
    details: Details,
    /// Take the owner away
    #[arg(long, conflicts_with = "owner")]
    no_owner: bool,
    /// Go back to the default priority
    #[arg(long, conflicts_with = "priority")]
    no_priority: bool,
    /// Make it a task of its own again
    #[arg(long, conflicts_with = "parent")]
    no_parent: bool,
    /// Take a label away
    #[arg(long, value_name = "LABEL")]
    no_label: Vec<String>,
    /// Stop waiting for this task
    #[arg(long, value_name = "ID")]
    no_after: Vec<String>,
    /// Take a link away
    #[arg(long, value_name = "URL")]
    no_link: Vec<String>,
}

#[derive(Debug, clap::Args)]
struct Details {
    /// How urgent it is, from 0, which goes first, to 4; a new task has 2
    #[arg(long, value_name = "N")]
    priority: Option<u8>,
    /// A word to find it by; may be repeated
    #[arg(long, value_name = "LABEL")]
    label: Vec<String>,
    /// A task that is to be finished first; may be repeated
    #[arg(long, value_name = "ID")]
    after: Vec<String>,
    /// The task that it is a part of, which then waits for it
    #[arg(long, value_name = "ID")]
    parent: Option<String>,
    /// A URL, such as an issue's or a pull request's; may be repeated
    #[arg(long, value_name = "URL")]
    link: Vec<String>,
    /// A file, or `-` for stdin, with a longer description; it becomes the document `body`
    #[arg(long, value_name = "FILE")]
    body: Option<Utf8PathBuf>,
}

impl New {
    pub(super) fn run(&self, context: &Context) -> Result<Exit, Error> {
        let Details { priority, label, after, parent, link, body } = &self.details;
        let body = body.as_deref().map(|file| context.read_text(file)).transpose()?;
        let mut new = NewTask::new(&self.title);
        (new.id, new.flow, new.priority) = (self.id.clone(), self.flow.as_deref(), *priority);
        (new.lists, new.body) = (lists(label, after, link), body.as_deref());
        new.parent = parent.as_deref();
        apply(context, &Command::New { task: new })
    }
}

impl Edit {
    pub(super) fn run(&self, context: &Context) -> Result<Exit, Error> {
        let Details { priority, label, after, parent, link, body } = &self.details;
        let body = body.as_deref().map(|file| context.read_text(file)).transpose()?;
        let mut edit = TaskEdit::default();
        (edit.title, edit.body) = (self.title.as_deref(), body.as_deref());
        edit.priority = priority.or(self.no_priority.then_some(Task::DEFAULT_PRIORITY));
        edit.owner = (self.no_owner || self.owner.is_some()).then_some(self.owner.as_deref());
        edit.branch = self.branch.as_deref();
        edit.parent = (self.no_parent || parent.is_some()).then_some(parent.as_deref());
        edit.add = lists(label, after, link);
        edit.remove = lists(&self.no_label, &self.no_after, &self.no_link);
        apply(context, &Command::Edit { id: &self.id, edit })
    }
}

fn lists<'a>(labels: &'a [String], after: &'a [String], links: &'a [String]) -> TaskLists<'a> {
    let mut lists = TaskLists::default();
    (lists.labels, lists.after, lists.links) = (as_strs(labels), as_strs(after), as_strs(links));
    lists
}
