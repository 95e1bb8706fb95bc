//! Development tasks, run as `cargo xtask TASK`.

#![allow(clippy::print_stdout, clippy::print_stderr, clippy::disallowed_methods)]

mod ci;
mod golden;
mod workspace;

use clap::Parser;

#[derive(Parser)]
enum Task {
    /// Run the checks that need only Rust
    Ci,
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
        Task::Golden { check } => golden::run(check),
    }
}
