//! `taskflow land`.

use std::time::SystemTime;

use taskflow_project::tasks::{Landed, LandedTask, LandingOutcome};
use taskflow_project::{Error, Workspace};

use crate::context::Context;
use crate::render::plain;
use crate::ui::Exit;

/// Bring approved work into the base branch
///
/// With `"land": "merge"` or `"squash"` in the config, it merges the tasks in a worktree of its own,
/// runs the checks on the result, and pushes that. A task with a conflict or a red check goes back to
/// its fixer, and the exit code is 1. With `"pull-request"`, the default where there is a remote, it
/// pushes each task's branch and says where to merge it.
#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The ids of the tasks
    #[arg(value_name = "ID", required_unless_present = "all", conflicts_with = "all")]
    ids: Vec<String>,

    /// Every task that is ready to land
    #[arg(long)]
    all: bool,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<Exit, Error> {
        let ids = super::as_strs(&self.ids);
        let landed = land(context, &context.workspace()?, (!self.all).then_some(&ids))?;
        Ok(report(context, &landed))
    }
}

pub(super) fn land(
    context: &Context,
    workspace: &Workspace,
    ids: Option<&[&str]>,
) -> Result<Landed, Error> {
    Ok(workspace.tasks().land(ids, &mut &context.ui, SystemTime::now())?)
}

pub(super) fn report(context: &Context, landed: &Landed) -> Exit {
    context.ui.diagnostics(&landed.warnings);
    context.ui.report(landed, || match (&landed.tasks[..], &landed.errors[..]) {
        ([], []) => "No task is ready to land. `taskflow task list --waiting` shows what waits for a person.\n".to_owned(),
        (tasks, _) => tasks.iter().map(|task| line(landed, task)).collect(),
    });
    context.ui.diagnostics(&landed.errors);
    match landed.errors[..] {
        [] => Exit::Done,
        _ if landed.is_broken => Exit::Broken,
        _ => Exit::No,
    }
}

fn line(Landed { base, .. }: &Landed, task: &LandedTask) -> String {
    let base = base.as_ref().map_or("the base", |base| base.as_str());
    let (commit, status) = (task.landed.as_deref().unwrap_or_default(), &task.status);
    let happened = match task.outcome {
        LandingOutcome::Landed => format!("landed in {base} as {commit:.10}, and is {status}"),
        LandingOutcome::Found => {
            format!("{base} has had its change since {commit:.10}, and it is {status}")
        }
        LandingOutcome::Proposed => {
            format!("pushed. {}", task.advice.as_deref().unwrap_or_default())
        }
        _ => format!("not landed, and at {status}"),
    };
    plain(format_args!("{}: {happened}\n", task.id))
}
