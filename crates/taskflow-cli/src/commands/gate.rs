//! `taskflow gate`.

use std::time::SystemTime;

use taskflow_gate::{Ask, HookEvent};
use taskflow_project::{Error, Project, Workspace};

use crate::context::{Context, io_error};
use crate::ui::Exit;

/// Have Claude Code ask you before a model passes a gate
///
/// The hooks that `enforceGates` in the config installs run this. It reads a hook's event on stdin.
#[derive(Debug, clap::Args)]
pub(crate) struct Args {}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<Exit, Error> {
        let input = std::io::read_to_string(std::io::stdin()).map_err(io_error)?;
        let ask = match HookEvent::parse(&input)? {
            Some(event) => decide(context, &event)
                .or_else(|error| event.ask_regardless().map(Some).ok_or(error))?,
            None => None,
        };
        let text = ask.as_ref().map(|ask| serde_json::json!(ask).to_string() + "\n");
        context.ui.document(&ask, &text.unwrap_or_default());
        Ok(Exit::Done)
    }
}

/// The agent may be in a worktree with tasks of its own, or may have left the project altogether.
fn decide(context: &Context, event: &HookEvent) -> Result<Option<Ask>, Error> {
    let started_in = std::env::var("CLAUDE_PROJECT_DIR").ok();
    let hints = [event.folder(), started_in.as_deref()]
        .into_iter()
        .flatten()
        .filter(|_| context.folder.is_none());
    let root = hints.map(Project::find_root).find_map(Result::ok);
    let root = root.map_or_else(|| context.root(), |folder| context.root_at(&folder))?;
    let workspace = Workspace::try_from(root)?;
    let tasks = workspace.gated_tasks()?;
    if !workspace.config().enforce_gates {
        return Ok(None);
    }
    Ok(event.decide(tasks, SystemTime::now())?)
}
