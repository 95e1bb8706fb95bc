//! Tests against the real clients, which assert on what a scripted model was sent.
//!
//! A client drops most files that it cannot read and still exits 0, so only the client itself can
//! show that what taskflow writes arrives.

mod client;
mod jail;
mod mcp;
mod model;
mod project;
mod scenarios;
mod tools;
mod transcript;

use std::time::Instant;

use anyhow::{Result, ensure};
use camino::Utf8PathBuf;

use self::project::Project;
use self::scenarios::Scenario;
use self::tools::Tools;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Run Codex, Gemini CLI, OpenCode and Copilot as well
    #[arg(long)]
    all: bool,
    /// Keep each scenario's folder, as is done when it fails
    #[arg(long)]
    keep: bool,
    /// Run only the scenarios whose `CLIENT/NAME` contains this
    #[arg(default_value = "", hide_default_value = true)]
    filter: String,
}

/// The parts that this program plays inside a client's jail.
#[derive(clap::Subcommand)]
pub(crate) enum Role {
    #[command(hide = true)]
    Jailer { record: Utf8PathBuf },
    #[command(hide = true)]
    McpServer,
}

impl Role {
    pub(crate) fn play(self) -> Result<()> {
        match self {
            Self::Jailer { record } => jail::supervise(&record),
            Self::McpServer => mcp::serve(),
        }
    }
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let mut chosen = scenarios::all();
    chosen.retain(|scenario| args.all || scenario.client.name == client::CLAUDE.name);
    chosen.retain(|scenario| scenario.to_string().contains(&args.filter));
    ensure!(!chosen.is_empty(), "no scenario matches `{}`; some need `--all`", args.filter);

    jail::probe()?;
    let tools = Tools::prepare(chosen.iter().map(|scenario| scenario.client))?;
    let mut failed = 0;
    for scenario in &chosen {
        failed += usize::from(!passes(scenario, &tools, args.keep)?);
    }
    ensure!(failed == 0, "{failed} of {} scenarios failed", chosen.len());
    println!("{} scenarios passed.", chosen.len());
    Ok(())
}

fn passes(scenario: &Scenario, tools: &Tools, keep: bool) -> Result<bool> {
    let (project, start) = (Project::new(tools, scenario.client)?, Instant::now());
    let outcome = (scenario.run)(&project);
    match &outcome {
        Ok(()) => println!("ok      {scenario} ({:.1?})", start.elapsed()),
        Err(error) => println!("FAILED  {scenario}\n        {error:#}"),
    }
    if keep || outcome.is_err() {
        println!("        The project and each request are in {}", project.keep().display());
    }
    Ok(outcome.is_ok())
}
