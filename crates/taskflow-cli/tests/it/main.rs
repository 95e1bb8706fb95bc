//! The binary, run as a user would run it: flags, wording and exit codes.

#![allow(clippy::unwrap_used, clippy::disallowed_methods)]

mod adopt;
mod answers;
mod authoring;
mod backlog;
mod browse;
mod checkouts;
#[cfg(unix)]
mod crash;
#[cfg(unix)]
mod doctor;
mod evidence;
#[cfg(unix)]
mod examples;
mod extend;
mod faulty;
mod folders;
#[cfg(unix)]
mod gate;
mod gate_hooks;
mod git;
#[cfg(unix)]
mod global;
mod guard;
mod harnesses;
mod hints;
#[cfg(unix)]
mod hook_adapter;
#[cfg(unix)]
mod hook_entries;
mod install;
#[cfg(unix)]
mod landing;
mod lifecycle;
mod manual;
#[cfg(feature = "mcp")]
mod mcp;
mod overview;
mod packs;
mod permissions;
mod personal;
mod refactoring;
mod sandbox;
mod shipped;
mod store;
mod teams;
mod templates;
mod translation;
#[cfg(feature = "ui")]
mod ui;
mod watch;
