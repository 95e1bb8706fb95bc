//! The `taskflow` command: arguments in, a library call, rendering out.

// This is the edge where the environment, the clock and the files that a user names come in.
#![allow(clippy::disallowed_methods)]

mod annotations;
mod args;
mod commands;
mod context;
mod help;
mod programs;
mod render;
mod ui;

use std::process::ExitCode;

use crate::args::Cli;
use crate::context::Context;
use crate::ui::Ui;

fn main() -> ExitCode {
    let cli = match Cli::from_arguments() {
        Ok(cli) => cli,
        Err(error) => {
            return Ui::new(std::env::args_os().any(|arg| arg == "--json")).usage(&error).into();
        }
    };
    let level = cli.level();
    let allowed = cli.check_level();
    let context = Context { ui: Ui::new(cli.json).at(level), folder: cli.folder, level };
    let exit = allowed.and_then(|()| cli.command.run(&context));
    let exit = exit.unwrap_or_else(|error| context.ui.failure(&error));
    context.ui.finish(exit).into()
}
