//! The arguments of the commands that take more than one or two.

use taskflow_schema::TaskId;

/// A task to open.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct NewTask<'a> {
    /// What it is about.
    pub title: &'a str,
    /// Its id. `None` means a slug of the title.
    pub id: Option<TaskId>,
    /// Its flow. `None` means the only installed one, or else `default`.
    pub flow: Option<&'a str>,
    /// How urgent it is, from 0 to 4. `None` means 2.
    pub priority: Option<u8>,
    /// Its labels, its links, and the tasks that it comes after.
    pub lists: TaskLists<'a>,
    /// A longer description, which is stored as the document `body`.
    pub body: Option<&'a str>,
    /// The person who is responsible for it.
    pub owner: Option<&'a str>,
    /// The id of the task that it is a part of.
    pub parent: Option<&'a str>,
}

/// Values for a task's lists.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct TaskLists<'a> {
    /// Words to find it by.
    pub labels: Vec<&'a str>,
    /// URLs.
    pub links: Vec<&'a str>,
    /// The ids of tasks that are to be finished first.
    pub after: Vec<&'a str>,
}

/// What to change about a task. The default changes nothing.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct TaskEdit<'a> {
    /// A new title. The id stays.
    pub title: Option<&'a str>,
    /// A new priority, from 0 to 4.
    pub priority: Option<u8>,
    /// A new owner, or `Some(None)` for none.
    pub owner: Option<Option<&'a str>>,
    /// What to add to its lists.
    pub add: TaskLists<'a>,
    /// What to take from them.
    pub remove: TaskLists<'a>,
    /// A new version of the document `body`.
    pub body: Option<&'a str>,
    /// The id of a new parent, or `Some(None)` for none.
    pub parent: Option<Option<&'a str>>,
    /// A branch that exists, to be the task's from now on.
    pub branch: Option<&'a str>,
}

impl<'a> NewTask<'a> {
    /// A task that takes its id from `title`.
    pub fn new(title: &'a str) -> Self {
        Self {
            title,
            id: None,
            flow: None,
            priority: None,
            lists: TaskLists::default(),
            body: None,
            owner: None,
            parent: None,
        }
    }
}

/// A move that an agent asks for.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Advance<'a> {
    /// The agent.
    pub agent: &'a str,
    /// The new status. It may be left out when only one move applies.
    pub to: Option<&'a str>,
    /// A remark for the history.
    pub note: Option<&'a str>,
}

impl<'a> Advance<'a> {
    /// A request for the only move that `agent` has from the task's status.
    pub fn by(agent: &'a str) -> Self {
        Self { agent, to: None, note: None }
    }

    /// The agent's move to `status`.
    #[must_use]
    pub fn to(self, status: &'a str) -> Self {
        Self { to: Some(status), ..self }
    }

    /// The same move, with a remark for the history.
    #[must_use]
    pub fn noting(self, note: &'a str) -> Self {
        Self { note: Some(note), ..self }
    }
}

/// A status that a person sets.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Set<'a> {
    /// Any status of the flow.
    pub status: &'a str,
    /// Another flow to move the task into.
    pub flow: Option<&'a str>,
    /// A remark for the history.
    pub note: Option<&'a str>,
}

impl<'a> Set<'a> {
    /// Sets `status`, within the task's flow.
    pub fn to(status: &'a str) -> Self {
        Self { status, flow: None, note: None }
    }
}

/// A claim to make.
#[derive(Debug, Clone, Copy, Default)]
#[non_exhaustive]
pub struct Start<'a> {
    /// Whom it is for. `None` means git's user.
    pub name: Option<&'a str>,
    /// Whether to take it over from someone else, as a person may.
    pub force: bool,
    /// Where the task is to be worked on.
    pub place: Place,
    /// The branch for a task that has none. `None` lets taskflow choose.
    pub branch: Option<&'a str>,
    /// The id of the harness session that makes the claim, if one does.
    pub session: Option<&'a str>,
    /// The tasks that are not to be chosen as the next one.
    pub(crate) passed_over: &'a [TaskId],
}

impl<'a> Start<'a> {
    /// The same, for a next task that is none of `tasks`.
    #[must_use]
    pub fn passing_over(self, tasks: &'a [TaskId]) -> Self {
        Self { passed_over: tasks, ..self }
    }
}

/// Where a task that is claimed is worked on.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place {
    /// In this worktree, as it is.
    #[default]
    Here,
    /// In this worktree, which is put on the task's branch.
    Branch,
    /// In the worktree that has the task's branch, which is made if there is none.
    Worktree,
}

/// What a person's yes is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Consent<'a> {
    /// Only the gate, as when they type the next agent's command.
    Gate,
    /// Also the task's present commit, where its next move asks for that.
    Whole,
    /// Like `Whole`, but refused unless the task's commit is still this one.
    Commit(&'a str),
}
