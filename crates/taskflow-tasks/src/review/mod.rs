//! A task's change as a person reviews it: its files, each of which is read only when it is asked for,
//! its checks, and its comments.

mod comments;
mod file;
mod listing;
mod overview;
mod rows;
mod shown;
mod text;

pub use comments::PlacedComment;
pub use file::{FileContent, FileQuery};
pub use listing::{ChangeSize, ChangeSizes, ChangedFile, Compared, FileSide};
pub use overview::{CheckState, CommitCheck, LastDecision, Review};
pub use rows::{Piece, Row};
pub use shown::NewerCommit;
pub(crate) use shown::require_shown;
