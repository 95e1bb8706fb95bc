//! Development tasks, run as `cargo xtask TASK`.

#![allow(clippy::print_stdout, clippy::print_stderr, clippy::disallowed_methods)]

mod ci;
#[cfg(target_os = "linux")]
mod clients;
mod golden;
mod workspace;

use clap::Parser;

#[derive(Parser)]
enum Task {
    /// Run the checks that need only Rust
    Ci,
    /// Test against the real Claude Code, offline; needs root and npm
    #[cfg(target_os = "linux")]
    Clients(clients::Args),
    #[cfg(target_os = "linux")]
    #[command(flatten)]
    ClientsRole(clients::Role),
    /// Rewrite the generated files: each fixture's `expected/`
    Golden {
        /// Fail on a difference, and write nothing
        #[arg(long)]
        check: bool,
    },
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Ci => ci::run(),
        #[cfg(target_os = "linux")]
        Task::Clients(args) => clients::run(&args),
        #[cfg(target_os = "linux")]
        Task::ClientsRole(role) => role.play(),
        Task::Golden { check } => golden::run(check),
    }
}
