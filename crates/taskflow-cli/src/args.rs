//! The command line's grammar. Each command's own arguments are in its file under `commands/`.

use std::ffi::OsString;

use camino::Utf8PathBuf;
use clap::{CommandFactory, Parser};
use taskflow_project::Error;
use taskflow_project::schema::{Code, Diagnostic, Level};
use taskflow_project::tasks::Verb;

use crate::commands::Command;

#[derive(Debug, Parser)]
#[command(name = "taskflow", version, about = ABOUT, after_help = CLOSING, term_width = 100)]
pub(crate) struct Cli {
    /// Run as if started in this folder
    #[arg(short = 'C', global = true, value_name = "DIR", display_order = LAST)]
    pub(crate) folder: Option<Utf8PathBuf>,

    /// Use your own definitions for this checkout, which git never sees
    #[arg(long, global = true, conflicts_with = "global", display_order = LAST)]
    pub(crate) personal: bool,

    /// Use your own definitions for all projects, which go into your home folder
    #[arg(long, global = true, display_order = LAST)]
    pub(crate) global: bool,

    /// Reach no remote; what is recorded goes out with a later sync
    #[arg(long, global = true, display_order = LAST)]
    pub(crate) offline: bool,

    /// Print one JSON value on stdout, for failures too
    #[arg(long, global = true, display_order = LAST)]
    pub(crate) json: bool,

    #[command(subcommand)]
    pub(crate) command: Option<Command>,
}

/// Puts the options that every command has below a command's own.
const LAST: usize = 100;

const ABOUT: &str = "\
Keep the prompts, skills, hooks and MCP servers of your coding agents in one place.

You write definitions in .taskflow/: modules (small pieces), agents (prompts made of
modules) and flows (agents that hand a task on). taskflow installs them for each
harness, such as Claude Code or Codex, and follows each task through its flow.
A gate is a step of a flow at which a task waits for your approval.";

const CLOSING: &str = "\
Examples:
  taskflow init
  taskflow task new \"Cache the prices\"
  taskflow ui --no-open

In a project, `taskflow` alone shows what waits for you, who is working and what is next.
`taskflow COMMAND --help` has an example of each command.

Exit codes:
  0  Done
  1  The answer is no: files differ, a move is refused, or --strict found a warning
  2  Bad usage, an invalid definition or file, or an I/O error";

impl Cli {
    pub(crate) fn from_arguments(arguments: &[OsString]) -> Result<Self, clap::Error> {
        // A hook runs this before each of a model's shell commands, and building the parser would
        // take longer than answering.
        if arguments.iter().skip(1).eq(["gate"]) {
            let command = Some(Command::gate());
            return Ok(Self {
                folder: None,
                personal: false,
                global: false,
                offline: false,
                json: false,
                command,
            });
        }
        // Only a run that ends in help needs the groups and the examples.
        Self::try_parse_from(arguments).map_err(|error| {
            crate::help::complete(Self::command())
                .try_get_matches_from(arguments)
                .err()
                .unwrap_or(error)
        })
    }

    /// The help, as the answer to a command line that lacks a command.
    pub(crate) fn missing_command() -> Option<clap::Error> {
        let taskflow = crate::help::complete(Self::command()).arg_required_else_help(true);
        taskflow.try_get_matches_from(["taskflow"]).err()
    }

    /// What the command line with `arguments` would do, if it is valid and for people.
    pub(crate) fn for_people(arguments: &[String]) -> Option<&'static str> {
        let words = ["taskflow"].into_iter().chain(arguments.iter().map(String::as_str));
        let matches = Self::command().try_get_matches_from(words).ok()?;
        let (first, below) = matches.subcommand()?;
        let (name, own) = below.subcommand().unwrap_or((first, below));
        // `remove` is no task command, though `task remove` is.
        let verb =
            Verb::named(name).filter(|it| it.command_line("").subcommand.as_str() == first)?;
        verb.for_people(matches!(own.try_get_one("force"), Ok(Some(true))))
    }

    pub(crate) fn level(&self) -> Level {
        match (self.personal, self.global) {
            (_, true) => Level::Global,
            (true, _) => Level::Personal,
            _ => Level::Team,
        }
    }

    /// Refuses a command that means nothing for one person's definitions.
    pub(crate) fn check_level(&self) -> Result<(), Error> {
        use Command::{
            Advance, Approve, Check, Completions, Compose, Edit, Eject, Explain, Factor, Gate,
            Graph, Init, Inputs, Install, Land, List, New, Pack, Reject, Remove, Rename, Schema,
            Sessions, Show, Task, Uninstall, Verify,
        };
        let flag = if self.global { "--global" } else { "--personal" };
        let Some(command) = &self.command else { return Ok(()) };
        let reason = match command {
            _ if !self.global && !self.personal => return Ok(()),
            // Clap finds this conflict only where both flags stand on one side of the command.
            _ if self.global && self.personal => "it has `--personal` too",
            Init(_) | Install(_) | Uninstall(_) | New(_) | Check(_) | List(_) | Show(_)
            | Edit(_) | Rename(_) | Remove(_) | Factor(_) | Compose(_) | Explain(_) | Graph(_)
            | Inputs(_) | Schema(_) | Completions(_) => {
                return Ok(());
            }
            Eject(_) | Pack(_) if self.global => return Ok(()),
            Task(_) | Advance(_) | Verify(_) | Approve(_) | Reject(_) | Land(_) | Gate(_)
            | Sessions(_) => "tasks belong to a project and its whole team",
            _ => "it works only on a project's own definitions",
        };
        let message = format!("this command cannot take `{flag}`: {reason}");
        let help = format!("Run it in a project, without `{flag}`.");
        Err(Diagnostic::error(Code::Usage, message).help(help).into())
    }
}
