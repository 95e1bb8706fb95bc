//! Reads a backlog for `taskflow task import`: a plan in JSON, GitHub issues, a beads export or a
//! Backlog.md folder. Nothing here touches a disk, or knows the tasks that a project has.
//!
//! ```
//! use taskflow_backlog::{Backlog, Reference};
//! use taskflow_schema::Source;
//!
//! let plan = r#"[{"title": "Ship it", "after": ["build"]}, {"id": "build", "title": "Build it"}]"#;
//! let backlog = Backlog::of_file(&Source::new("plan.json", plan))?;
//!
//! assert_eq!(backlog.items[0].origin, "plan:build");
//! assert_eq!(backlog.items[1].after, [Reference::Item(0)]);
//! # Ok::<(), taskflow_schema::Diagnostics>(())
//! ```

mod backlog_md;
mod beads;
mod detect;
mod field;
mod github;
mod link;
mod order;
mod plan;
mod report;
mod row;

use taskflow_schema::{Diagnostic, Diagnostics, Location, Source, TaskId};

use crate::report::Report;

/// The size of the largest input. The caller refuses more before it reads on.
pub const MAX_BYTES: u64 = 64 << 20;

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

impl Backlog {
    /// The subfolders of a Backlog.md folder whose `.md` files [`of_folder`](Self::of_folder) wants.
    pub const SUBFOLDERS: &[&str] =
        &["tasks", "drafts", "completed", "archive/tasks", "archive/drafts"];

    /// Reads one file, whose format is told from its content.
    pub fn of_file(source: &Source) -> Result<Self, Diagnostics> {
        let mut report = Report::default();
        let (rows, kinship) = detect::read(source, &mut report)?;
        link::backlog(rows, kinship, report)
    }

    /// Reads the Markdown files of a Backlog.md folder, in any order. Each file's name is a path
    /// with `/` whose folder ends in one of [`SUBFOLDERS`](Self::SUBFOLDERS).
    pub fn of_folder(sources: &[Source]) -> Result<Self, Diagnostics> {
        let mut report = Report::default();
        let rows = backlog_md::read(sources, &mut report);
        link::backlog(rows, link::Kinship::Drop, report)
    }
}
