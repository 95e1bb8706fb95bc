//! Development tasks, run as `cargo xtask TASK`.

#![allow(clippy::print_stdout, clippy::print_stderr, clippy::disallowed_methods)]

mod bench;
mod ci;
mod circles;
#[cfg(target_os = "linux")]
mod clients;
mod dist;
mod edges;
mod examples;
mod golden;
mod help;
mod npm;
mod package;
mod page;
mod served;
mod smoke;
mod team;
mod windows;
mod workspace;

use clap::Parser;

#[derive(Parser)]
enum Task {
    /// Run the checks that need only Rust
    Ci,
    /// Look for files of one crate that import each other
    Circles,
    /// Test against the real Claude Code, offline; needs root and npm
    #[cfg(target_os = "linux")]
    Clients(clients::Args),
    #[cfg(target_os = "linux")]
    #[command(flatten)]
    ClientsRole(clients::Role),
    /// Lint and type-check the page, and test it in real browsers; needs npm
    Page(page::Args),
    /// Play a seeded day of a team with the built binary, and check its record against git
    Team(team::Args),
    /// Build the binary from the crates' packages and from a clone, pack it as `dist` does, and try each
    Package,
    /// Build the release archive and the npm packages, and try them; needs npm
    Dist(dist::Args),
    /// Build for Windows, and run that under Wine; needs MinGW and Wine
    Windows,
    /// Time the `dist` build beside `cp -r`, rulesync and mergetrain
    Bench(bench::Args),
    /// Rewrite the generated files: each fixture's `expected/`, the command reference, the picture and the page's types
    Golden {
        /// Fail on a difference, and write nothing
        #[arg(long)]
        check: bool,
    },
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Ci => ci::run(),
        Task::Circles => circles::run(),
        Task::Page(args) => page::run(&args),
        Task::Team(args) => team::run(&args),
        Task::Package => package::run(),
        Task::Dist(args) => dist::run(&args),
        Task::Windows => windows::run(),
        Task::Bench(args) => bench::run(&args),
        #[cfg(target_os = "linux")]
        Task::Clients(args) => clients::run(&args),
        #[cfg(target_os = "linux")]
        Task::ClientsRole(role) => role.play(),
        Task::Golden { check } => golden::run(check),
    }
}
