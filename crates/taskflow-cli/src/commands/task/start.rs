//! `taskflow task start` and `taskflow task next`.

use std::time::SystemTime;

use taskflow_project::tasks::{Command, Place, Start as Claim, TaskReport, Verb};
use taskflow_project::{Error, Workspace};

use super::apply::answer;
use super::text;
use crate::context::Context;
use crate::render::plain;
use crate::ui::Exit;

/// Claim a task, so that nobody else starts it; exits 1 if someone has it
#[derive(Debug, clap::Args)]
pub(super) struct Start {
    /// The task's id
    id: String,
    #[command(flatten)]
    options: Options,
    /// Take over someone else's claim
    #[arg(long)]
    force: bool,
}

/// Name the most urgent task that an agent can start; exits 1 if there is none
#[derive(Debug, clap::Args)]
#[command(group = clap::ArgGroup::new("claim").args(["name", "branch", "worktree"]).multiple(true).requires("start"))]
pub(super) struct Next {
    /// Only a task that this agent can take
    #[arg(long)]
    agent: Option<String>,
    /// Claim it too, so that no other caller gets it
    #[arg(long)]
    start: bool,
    #[command(flatten)]
    options: Options,
}

#[derive(Debug, clap::Args)]
struct Options {
    /// Whom the claim is for [default: git's user.name]
    #[arg(long = "as", value_name = "NAME")]
    name: Option<String>,
    /// Put this worktree on the task's branch, which is made if it has none [default: task/ID]
    #[arg(long, value_name = "NAME", require_equals = true)]
    branch: Option<Option<String>>,
    /// Do that in a worktree of the task's own, which is made if it has none
    #[arg(long)]
    worktree: bool,
}

impl Start {
    pub(super) fn run(&self, context: &Context) -> Result<Exit, Error> {
        let (workspace, mut start) = (context.workspace()?, self.options.claim());
        start.force = self.force;
        let command = Command::Start { id: Some(&self.id), agent: None, start };
        let mut report = workspace.tasks().apply(&command, SystemTime::now())?;
        self.options.finish(context, &workspace, &mut report)?;
        context.ui.report(&report, || answer(Verb::Start, &report));
        Ok(Exit::Done)
    }
}

impl Next {
    pub(super) fn run(&self, context: &Context) -> Result<Exit, Error> {
        let (workspace, agent) = (context.workspace()?, self.agent.as_deref());
        let mut next = match self.start {
            true => {
                workspace.tasks().start_next(agent, &self.options.claim(), SystemTime::now())?
            }
            false => workspace.tasks().next(agent)?,
        };
        self.options.finish(context, &workspace, &mut next.report)?;
        context.ui.report(&next, || {
            let command = next.command.as_deref().unwrap_or(next.agent.as_str());
            let lead = match (self.start, self.options.worktree) {
                (false, _) => "",
                (true, false) => "It is claimed for this worktree. ",
                (true, true) => "It is claimed for that worktree. ",
            };
            let (heading, place) = (text::heading(&next.report), text::place(&next.report));
            format!("{heading}\n{place}{lead}Next:\n  {}\n", plain(command))
        });
        Ok(Exit::Done)
    }
}

impl Options {
    fn claim(&self) -> Claim<'_> {
        let mut claim = Claim::default();
        claim.name = self.name.as_deref();
        claim.branch = self.branch.as_ref().and_then(Option::as_deref);
        claim.place = match (self.worktree, &self.branch) {
            (true, _) => Place::Worktree,
            (false, Some(_)) => Place::Branch,
            (false, None) => Place::Here,
        };
        claim
    }

    /// Sets a new worktree up, and prints the warnings.
    fn finish(
        &self,
        context: &Context,
        workspace: &Workspace,
        report: &mut TaskReport,
    ) -> Result<(), Error> {
        if self.worktree {
            workspace.tasks().set_up(report, &mut &context.ui)?;
        }
        context.ui.diagnostics(&report.warnings);
        Ok(())
    }
}
