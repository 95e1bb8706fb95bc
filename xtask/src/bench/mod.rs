//! Times the `dist` build beside `cp -r`, rulesync, mergetrain and Backlog.md, and prints the tables of the manual.

mod agents;
mod backlog;
mod backlog_md;
mod content;
mod diagrams;
mod editing;
mod gate;
mod history;
mod landing;
mod measure;
mod page;
mod row;
mod survey;
mod tasks;

use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};

use self::measure::Times;
use self::row::Row;
use crate::npm;
use crate::workspace::{self, Binary, Scratch};

const RULESYNC: &str = "rulesync@17.0.0";

const INSTALL_ROUNDS: usize = 3;
const CHECK_ROUNDS: usize = 9;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Run this group alone
    #[arg(long, value_name = "GROUP")]
    only: Option<Group>,
    /// How many commands, skills and subagents each project has
    #[arg(long, value_delimiter = ',', default_values_t = [100, 1000, 10_000])]
    sizes: Vec<usize>,
    /// The largest size at which rulesync runs too; 0 needs no Node
    #[arg(long, default_value_t = 1000)]
    rulesync_up_to: usize,
    /// Time the live page too; needs Linux, npm and Chromium
    #[arg(long)]
    page: bool,
    /// Time this binary, and build none
    #[arg(long, value_name = "FILE")]
    binary: Option<Utf8PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Group {
    /// Recording sessions, briefs, waiting and imports; needs Linux
    Agents,
    /// Daily commands beside those of Backlog.md; needs npm
    BacklogMd,
    /// `check` and `gate` with the default flow
    Default,
    /// `graph` and `view` of large flows
    Diagrams,
    /// The preview of an edit, and `factor`
    Editing,
    /// Daily commands beside 10,000 finished tasks
    History,
    /// `land` beside mergetrain, and a branch of 50,000 files; needs Python and `script`
    Landing,
    /// The live page, with 1,000 tasks and N=1,000
    Page,
    /// Task commands with many tasks, and beside large skill files
    Tasks,
    /// `check`, `install` and `view` of projects of each size
    Sizes,
    /// Each command, MCP tool and request of the page, in a small and a large project
    Survey,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let is_chosen = |group| args.only.is_none_or(|only| only == group);
    let needs_rulesync = is_chosen(Group::Sizes) && args.rulesync_up_to > 0;
    let rulesync = needs_rulesync.then(install_rulesync).transpose()?;
    let taskflow = args.binary.as_deref().map_or_else(Binary::dist, |path| Ok(Binary::at(path)))?;
    if is_chosen(Group::Default) {
        default_flow(&taskflow)?;
        gate::run(&taskflow)?;
    }
    if args.page || args.only == Some(Group::Page) {
        page::run(&taskflow)?;
    }
    if is_chosen(Group::Diagrams) {
        diagrams::run(&taskflow)?;
    }
    if is_chosen(Group::Editing) {
        editing::run(&taskflow)?;
    }
    if is_chosen(Group::Tasks) {
        backlog::run(&taskflow)?;
        tasks::run(&taskflow)?;
    }
    if is_chosen(Group::BacklogMd) {
        backlog_md::run(&taskflow)?;
    }
    if is_chosen(Group::Survey) {
        survey::run(&taskflow)?;
    }
    if is_chosen(Group::History) {
        history::run(&taskflow)?;
    }
    if is_chosen(Group::Agents) {
        agents::run(&taskflow)?;
    }
    if is_chosen(Group::Landing) {
        landing::run(&taskflow)?;
    }
    if is_chosen(Group::Sizes) {
        sizes(&taskflow, rulesync.as_deref(), args)?;
    }
    Ok(())
}

fn sizes(taskflow: &Binary, rulesync: Option<&Utf8Path>, args: &Args) -> Result<()> {
    // Nothing is deleted until the end, since a disk is slow for a while after that.
    let scratch = Scratch::new()?;
    let rows = args.sizes.iter().map(|&n| {
        let rulesync = rulesync.filter(|_| n <= args.rulesync_up_to);
        Row::new(taskflow, rulesync, scratch.path.join(n.to_string()), n)
    });
    let mut rows = rows.collect::<Result<Vec<_>>>()?;
    // The sizes take turns, so that a slow minute of the machine does not pass for a slow size.
    for _ in 0..INSTALL_ROUNDS {
        rows.iter_mut().try_for_each(Row::time_writers)?;
    }
    for _ in 0..CHECK_ROUNDS {
        rows.iter_mut().try_for_each(Row::time_readers)?;
    }
    println!("\n{}", row::HEADER);
    rows.into_iter().try_for_each(|row| row.cells().map(|cells| println!("{cells}")))
}

fn default_flow(taskflow: &Binary) -> Result<()> {
    let project = Scratch::new()?;
    taskflow.output(&project.path, &["init"])?;
    let mut check = Times::default();
    for _ in 0..101 {
        check.take(&mut taskflow.command(&project.path, &["check"]))?;
    }
    println!("Default flow: `check` {check}.");
    Ok(())
}

fn install_rulesync() -> Result<Utf8PathBuf> {
    npm::recent_node()
        .context("rulesync needs a recent Node; `--rulesync-up-to 0` leaves it out")?;
    let prefix = workspace::target().join(RULESYNC);
    npm::install(&prefix, RULESYNC)?;
    Ok(prefix.join("node_modules/.bin/rulesync"))
}
