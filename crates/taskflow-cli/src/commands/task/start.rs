//! `taskflow task start` and `taskflow task next`.

use std::time::{Duration, Instant, SystemTime};

use taskflow_project::schema::Diagnostic;
use taskflow_project::tasks::{
    Brief, Command, NextTask, Place, Start as Claim, TaskError, TaskReport, Tasks, Verb,
};
use taskflow_project::{Error, Workspace};

use super::apply::answer;
use super::text;
use crate::caller;
use crate::context::Context;
use crate::render::plain;
use crate::ui::Exit;

/// How long a waiting runner leaves alone the tasks that it could not check out. Each try records a
/// claim, which is news, so trying on all news would never end.
const CHECKOUT_PAUSE: Duration = Duration::from_secs(300);

/// Claim a task, so that nobody else starts it, and print its brief; exits 1 if someone has it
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
    /// Claim it too, so that no other caller gets it. With --as, what NAME holds is given back
    #[arg(long)]
    start: bool,
    /// Wait until there is one
    #[arg(long)]
    wait: bool,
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
        let (workspace, session) = (context.workspace()?, caller::environment().own_session());
        let mut start = self.options.claim(session.as_deref());
        start.force = self.force;
        let command = Command::Start { id: Some(&self.id), agent: None, start };
        let mut report = workspace.tasks().apply(&command, SystemTime::now())?;
        self.options.finish(context, &workspace, &mut report)?;
        let brief = Brief::from(report);
        context.ui.report(&brief, || answer(Verb::Start, &brief.report) + &plain(&brief.brief));
        Ok(Exit::Done)
    }
}

impl Next {
    pub(super) fn run(&self, context: &Context) -> Result<Exit, Error> {
        let (workspace, session) = (context.workspace()?, caller::environment().own_session());
        let claim = self.options.claim(session.as_deref());
        let mut next = match self.wait {
            true => self.wait_for_one(context, &claim)?,
            false => self.take(workspace.tasks(), &claim)?,
        };
        self.options.finish(context, &workspace, &mut next.report)?;
        context.ui.report(&next, || {
            let command = next.command.as_deref().unwrap_or(next.agent.as_str());
            let lead = match &next.report.task.claim {
                None => "",
                Some(claim) if claim.abandoned => "Its last agent has left it unfinished. ",
                Some(claim) if claim.here => "It is claimed for this worktree. ",
                Some(_) => "It is claimed for that worktree. ",
            };
            let (heading, place) = (text::heading(&next.report), text::place(&next.report));
            format!("{heading}\n{place}{lead}Next:\n  {}\n", plain(command))
        });
        Ok(Exit::Done)
    }

    fn take(&self, tasks: Tasks<'_>, claim: &Claim<'_>) -> Result<NextTask, TaskError> {
        match self.start {
            true => tasks.start_next(self.agent.as_deref(), claim, SystemTime::now()),
            false => tasks.next(self.agent.as_deref()),
        }
    }

    fn wait_for_one(&self, context: &Context, claim: &Claim<'_>) -> Result<NextTask, Error> {
        let mut watcher = context.task_watcher()?;
        let tasks = watcher.workspace().tasks().acting_as(context.actor);
        if let Some(pause) = tasks.back_off(claim.name, SystemTime::now())? {
            let seconds = pause.as_secs();
            context.ui.aside(&format!("The last client called no tool. Waiting {seconds} s.\n"));
            std::thread::sleep(pause);
        }
        let (mut failed, mut paused_since) = (Vec::new(), Instant::now());
        let mut warnings = Vec::new();
        loop {
            let tasks = watcher.workspace().tasks().acting_as(context.actor);
            match self.take(tasks, &claim.passing_over(&failed)) {
                Err(TaskError::NothingToDo) => context.ui.aside("Waiting for a task.\n"),
                // One task whose branch needs a person must not end every runner.
                Err(TaskError::PassedOver { problems, given_back, .. }) => {
                    let new = Vec::from_iter(problems.into_iter().map(Diagnostic::into_warning));
                    context.ui.diagnostics(&new);
                    if !given_back.is_empty() {
                        failed.extend(given_back);
                        warnings.extend(new);
                    }
                }
                taken => {
                    // With `--json`, nothing has been printed so far.
                    let mut next = taken?;
                    warnings.retain(|warning| !next.report.warnings.contains(warning));
                    next.report.warnings.extend(warnings);
                    return Ok(next);
                }
            }
            // A claim uses the network, and so is tried only when it looks like succeeding.
            loop {
                context.wait_for_news(&mut watcher)?;
                if paused_since.elapsed() > CHECKOUT_PAUSE {
                    (failed, warnings, paused_since) = (Vec::new(), Vec::new(), Instant::now());
                }
                let claim = claim.passing_over(&failed);
                if watcher.workspace().tasks().has_next(self.agent.as_deref(), &claim)? {
                    break;
                }
            }
        }
    }
}

impl Options {
    fn claim<'a>(&'a self, session: Option<&'a str>) -> Claim<'a> {
        let mut claim = Claim::default();
        (claim.name, claim.session) = (self.name.as_deref(), session);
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
