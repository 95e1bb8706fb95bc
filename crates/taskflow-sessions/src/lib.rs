//! Which harness sessions run in a clone, and what each did last.
//!
//! Hooks append to the log, and anyone may read it. It stays in the clone, and holds the names of
//! tools and files, but no prompt, argument or output. Losing any of it harms no task.

#![expect(clippy::disallowed_methods, reason = "the log lies beyond any root, and is about now")]

mod entry;
mod log;
mod process;
mod session;

pub use entry::{Activity, Sighting};
pub use log::Log;
pub use session::{SILENCE, Session, State, is_older};
