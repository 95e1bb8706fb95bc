//! The edits between two sequences of lines or words. All crates ask here, since each use of
//! `similar` with other types compiles its algorithms once more.

use std::time::{Duration, Instant};

use similar::algorithms::{Capture, Compact, IdentifyDistinct, Replace, myers};
pub use similar::{DiffOp, DiffTag, group_diff_ops};

/// After this long the edits are still right, but no longer the fewest.
const PATIENCE: Duration = Duration::from_secs(2);

/// What turns `old` into `new`.
pub fn edits(old: &[&str], new: &[&str]) -> Vec<DiffOp> {
    let ids = IdentifyDistinct::<u32>::new(old, 0..old.len(), new, 0..new.len());
    let (old, new) = (ids.old_lookup(), ids.new_lookup());
    let mut edits = Compact::new(Replace::new(Capture::new()), old, new);
    let deadline = Some(Instant::now() + PATIENCE);
    let Ok(()) =
        myers::diff_deadline(&mut edits, old, ids.old_range(), new, ids.new_range(), deadline);
    edits.into_inner().into_inner().into_ops()
}
