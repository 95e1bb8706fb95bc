//! The difference between the wanted state and the disk. Installing, a dry run, uninstalling and
//! checking all use this one plan, so they cannot disagree.

mod backups;
mod change;
mod context;
mod decision;
mod entries;
mod error;
mod files;
mod hidden;
mod originals;
mod out_of_reach;
mod ownership;
mod planner;
mod powers;
mod set_aside;
mod target;

pub use change::{Action, Change};
pub use context::Policy;
pub use error::InstallError;
pub use originals::{OriginalHook, Originals};
pub use planner::{Plan, Plans};
pub use powers::Authorship;
