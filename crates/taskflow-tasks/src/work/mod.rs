//! What git says of a task's code, and the worktrees in which that is worked on.

mod base_rules;
mod diff;
mod files;
mod lines;
mod masked_diff;
mod pushing;
mod seating;
mod survey;
mod worktrees;

pub(crate) use base_rules::{newer_bases, rules_at};
pub(crate) use diff::diff_warnings;
pub use diff::{DiffRange, TaskDiff};
pub use files::TaskFiles;
pub(crate) use lines::locate;
pub use pushing::Pushed;
pub(crate) use seating::{Placement, adopt, place, start_command};
pub(crate) use survey::{Asked, own_uncommitted, survey};
pub(crate) use worktrees::{Notes, folder_of_worktrees, sandboxed};
