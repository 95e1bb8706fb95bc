//! What permission rules mean, and the judge that applies them to a tool call.
//!
//! Rules have Claude Code's syntax and meaning. The judge sees through more spellings than Claude
//! Code does, and never through fewer. It is a pure function: what it must know of the disk, it asks
//! of the caller.

mod listing;
mod pattern;
mod rule;

#[cfg(feature = "judge")]
mod call;
#[cfg(feature = "judge")]
mod judge;
#[cfg(feature = "judge")]
mod place;
#[cfg(feature = "judge")]
mod shell;

pub use listing::{Listed, Listing};
pub use pattern::{Base, CommandPattern, PathPattern};
pub use rule::{Effect, Rule, Uses};

#[cfg(feature = "judge")]
pub use {
    call::{Call, Subject},
    judge::{Cause, Spelling, Verdict, judge},
    place::{Disk, Place},
    shell::Flaw,
};
