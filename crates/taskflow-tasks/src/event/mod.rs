//! The stored format of events. Every later version of taskflow must be able to read it.
//!
//! A later taskflow may add keys and kinds of event without a new `version`, provided that a reader
//! which skips them still gets a task's status, turn and gates right.

mod file;
mod hash;
mod kind;
pub(crate) mod legacy;
mod payload;
mod record;
mod talk;
mod work;

pub(crate) use file::{Damage, EventFile, MAX_FILE_BYTES, with_lf};
pub(crate) use hash::Hash;
pub use kind::{ActorKind, EventKind};
pub(crate) use payload::{
    CheckRun, Claiming, Description, Document, Lists, Move, Opening, Payload, Purging, Rejection,
    Setting, Stopping, TaskKey,
};
pub(crate) use record::{Record, Recorded, to_the_second};
pub(crate) use talk::{Asking, Commenting, Reply};
pub(crate) use work::{Branching, Landing};
