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
mod harnesses;
mod hooks;
mod identity;
mod inline;
mod insight_flow;
mod keys;
mod layout;
mod leftovers;
mod moves;
mod naming;
mod permissions;
mod private;
mod prompts;
mod report;
mod roles;
mod scan;
mod scripts;
mod servers;
mod settle;
mod skills;
mod switches;
mod translate;
mod wildcard;

pub use candidate::skill_files;
pub use findings::{Conversion, Findings};
pub use harnesses::has_set_up;
pub use private::IgnoredAmong;
pub use report::{ImportProgress, Imported, LeftAlone, Obstacle};
pub use settle::Trial;
