//! The command line's grammar. Each command's own arguments are in its file under `commands/`.

use camino::Utf8PathBuf;
use clap::Parser;

use crate::commands::Command;

/// Compose coding agents from small modules, prove their flow sound, and install them.
#[derive(Debug, Parser)]
#[command(name = "taskflow", version, after_help = EXIT_CODES)]
pub(crate) struct Cli {
    /// Run as if started in this folder
    #[arg(short = 'C', global = true, value_name = "DIR")]
    pub(crate) folder: Option<Utf8PathBuf>,

    /// Work on your own definitions in this checkout, which git never sees
    #[arg(long, global = true, conflicts_with = "global")]
    pub(crate) personal: bool,

    /// Work on your own definitions for all projects, which go into your home folder
    #[arg(long, global = true)]
    pub(crate) global: bool,

    /// Print one JSON value on stdout, for failures too
    #[arg(long, global = true)]
    pub(crate) json: bool,

    #[command(subcommand)]
    pub(crate) command: Command,
}

const EXIT_CODES: &str = "\
Exit codes:
  0  Done, or clean
  1  The answer is no: drift, a conflict, a refused move, or a warning under --strict
  2  Bad usage, an invalid definition or file, or an I/O error";
