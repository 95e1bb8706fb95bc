//! The `taskflow` command: arguments in, a library call, rendering out.

// This is the edge where the environment, the clock and the files that a user names come in.
#![allow(clippy::disallowed_methods)]

mod annotations;
mod args;
mod caller;
mod commands;
mod context;
mod help;
mod programs;
mod render;
mod shell;
mod ui;

use std::process::ExitCode;

use taskflow_gate::Permit;
use taskflow_project::schema::Level;

use crate::args::Cli;
use crate::context::Context;
use crate::ui::{Exit, Ui};

fn main() -> ExitCode {
    let mut arguments = std::env::args_os().collect();
    let permit = Permit::take_from(&mut arguments);
    let cli = match Cli::from_arguments(&arguments) {
        Ok(cli) => cli,
        Err(error) => {
            return Ui::new(arguments.iter().any(|arg| arg == "--json")).usage(&error).into();
        }
    };
    let level = cli.level();
    let allowed = cli.check_level();
    let context = Context {
        ui: Ui::new(cli.json).at(level),
        actor: caller::actor(permit, cli.folder.as_deref()),
        folder: cli.folder,
        level,
        is_offline: cli.offline,
        for_people: Cli::for_people,
    };
    let exit = allowed.and_then(|()| match cli.command {
        Some(command) => command.run(&context),
        None if level == Level::Team && context.root().is_ok() => commands::overview::run(&context),
        None => Ok(Cli::missing_command().map_or(Exit::Broken, |help| context.ui.usage(&help))),
    });
    let exit = exit.unwrap_or_else(|mut error| {
        caller::advise(&mut error, context.folder.as_deref());
        context.ui.failure(&error)
    });
    context.ui.finish(exit).into()
}
