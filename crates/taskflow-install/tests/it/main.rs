//! What is wanted and planned, without a project around it.

#![allow(clippy::unwrap_used, clippy::disallowed_methods)]

mod diffs;
mod harness_keys;
mod installed;
mod permissions;
mod plans;
mod subagents;
