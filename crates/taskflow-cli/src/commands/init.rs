//! `taskflow init`.

use taskflow_project::schema::Harness;
use taskflow_project::{Editor, Error, Init};

use crate::context::Context;
use crate::ui::Exit;

/// Start a project in this folder, and install a ready-made flow
///
/// It writes .taskflow/config.json, and a slash command for each agent of the flow. If you have
/// agent files already, run `taskflow import` too.
#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The coding agents to write files for: claude, cursor, codex, gemini, copilot, opencode
    /// [default: those in the config, or else claude,cursor]
    #[arg(long, value_delimiter = ',', value_name = "A,B")]
    harness: Vec<Harness>,

    /// The flow: `default` (you steer each step), `quick` (one agent, no spec), `autopilot` (review
    /// runs by itself) or your own; may be repeated
    #[arg(long, value_name = "ID", conflicts_with = "bare")]
    flow: Vec<String>,

    /// A shell command that must pass before code moves on or lands, such as `cargo test`; may be
    /// repeated
    #[arg(long, value_name = "COMMAND")]
    check: Vec<String>,

    /// Write the config, and install nothing
    #[arg(long)]
    bare: bool,

    /// Share tasks with other clones through this git remote; whoever can read it can read them
    #[arg(long, value_name = "REMOTE", conflicts_with = "commit_tasks")]
    sync: Option<String>,

    /// Commit tasks with the code, for a host that accepts only branches
    #[arg(long)]
    commit_tasks: bool,

    /// Overwrite files that are in the way, keeping a copy of each
    #[arg(long)]
    force: bool,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<Exit, Error> {
        let mut init = Init::default();
        (init.bare, init.flows, init.checks) = (self.bare, self.flow, self.check);
        (init.sync, init.commit_tasks) = (self.sync, self.commit_tasks);
        init.harnesses = (!self.harness.is_empty()).then(|| self.harness.into_iter().collect());
        let outcome = Editor::from(context.new_root()?).force(self.force).init(&init)?;
        Ok(context.ui.outcome(&outcome, &outcome.hints))
    }
}
