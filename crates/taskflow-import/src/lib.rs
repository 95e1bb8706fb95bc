//! Turns the files of coding agents and other tools into definitions. It reads, and never writes.
//!
//! To import into a project, call `Editor::import` in `taskflow-project`, which reports with the
//! types of this crate.
//!
//! ```
//! use taskflow_import::{LeftAlone, Obstacle};
//!
//! fn holds_a_secret(left: &LeftAlone) -> bool {
//!     left.obstacle == Obstacle::Secret
//! }
//! ```

mod candidate;
mod duplicates;
mod findings;
mod hooks;
mod insight_flow;
mod layout;
mod leftovers;
mod moves;
mod naming;
mod permissions;
mod prompts;
mod report;
mod scan;
mod scripts;
mod servers;
mod settle;
mod skills;
mod switches;
mod translate;

pub use report::{ImportProgress, Imported, LeftAlone, Obstacle};

// The hidden exports serve taskflow's other crates, and may change in any version.
pub use {
    findings::{Conversion, Findings},
    layout::has_set_up,
    settle::Trial,
    skills::skill_files,
};
