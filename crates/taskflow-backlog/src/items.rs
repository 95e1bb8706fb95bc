//! What every format is read into.

use taskflow_schema::{Diagnostic, Location, TaskId};

/// The open work of a backlog.
#[derive(Debug, Clone, Default)]
pub struct Backlog {
    /// Each item stands after its parent, and after all that it comes `after`.
    pub items: Vec<Item>,
    /// What was left out, with one warning for each kind.
    pub warnings: Vec<Diagnostic>,
}

/// A task to create.
#[derive(Debug, Clone, Default)]
pub struct Item {
    /// The row's name, such as `beads:bd-a1b2`: unique in the backlog, and the same in every run.
    pub origin: String,
    /// Where the row stands.
    pub place: Option<Location>,
    /// The id that a plan gives. `None` means a slug of the title.
    pub id: Option<TaskId>,
    /// One line, never empty.
    pub title: String,
    /// Markdown, with LF line ends.
    pub body: Option<String>,
    /// The flow that a plan names.
    pub flow: Option<String>,
    /// From 0, which goes first, to 4.
    pub priority: Option<u8>,
    /// Who the work is assigned to.
    pub owner: Option<String>,
    /// Labels, each given once.
    pub labels: Vec<String>,
    /// Full URLs, each given once.
    pub links: Vec<String>,
    /// The task that this one is a part of.
    pub parent: Option<Reference>,
    /// The tasks that this one waits for.
    pub after: Vec<Reference>,
}

/// Another task, as an item names it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Reference {
    /// An index into [`Backlog::items`], lower than that of the item which holds it.
    Item(usize),
    /// A name in a plan that is none of its rows. The caller looks it up in the project.
    Task(String),
}
