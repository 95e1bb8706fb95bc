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
mod items;
mod link;
mod order;
mod plan;
mod report;
mod row;

use taskflow_schema::{Diagnostics, Source};

pub use crate::items::{Backlog, Item, Reference};
use crate::report::Report;
pub use crate::row::is_url;

/// The size of the largest input. The caller refuses more before it reads on.
pub const MAX_BYTES: u64 = 64 << 20;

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
