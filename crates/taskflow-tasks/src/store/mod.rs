//! Reads and writes events. It holds no rule about what a task may do.

mod catch_up;
mod content;
mod contents;
mod ids;
mod loose;
mod places;
mod sharing;
mod staleness;
mod surroundings;
mod sync;
mod writing;

pub(crate) use contents::{Contents, Found};
pub(crate) use places::Store;
pub use places::event_folders;
pub(crate) use staleness::Staleness;
pub use sync::Synced;
pub use writing::Gathered;
