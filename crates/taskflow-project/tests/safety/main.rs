//! The promises of `docs/safety.md`, tested through the library on a real disk.

#![allow(clippy::unwrap_used, clippy::disallowed_methods)]
// A loop prints its case, which the harness shows if the test fails.
#![allow(clippy::print_stdout)]
mod blocks;
#[cfg(unix)]
mod confinement;
mod exact_bytes;
mod faults;
mod hooks;
mod levels;
mod model;
mod ownership;
mod permissions;
mod plans;
mod saved_files;
mod scratch;
mod secrets;
mod settling;
mod tables;
mod things;
mod threads;
