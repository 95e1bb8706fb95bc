//! `taskflow sessions`.

use serde::Serialize;
use taskflow_project::tasks::SessionReport;
use taskflow_project::tasks::sessions::Log;
use taskflow_project::{Answer, Error};

use crate::context::Context;
use crate::render;
use crate::ui::Exit;

/// List the agents' sessions in this clone, each with its task and what it did last
#[derive(Debug, clap::Args)]
pub(crate) struct Args {}

#[derive(Clone, Serialize)]
struct Sessions {
    sessions: Vec<SessionReport>,
}

impl Answer for Sessions {}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Result<Exit, Error> {
        let all = Sessions { sessions: context.workspace()?.tasks().sessions() };
        let is_on = Log::of(context.root()?.path()).is_on();
        let rows = all.sessions.iter().map(|SessionReport { session, task, .. }| {
            [
                session.harness.to_string(),
                session.state.to_string(),
                task.as_ref().map(ToString::to_string).unwrap_or_default(),
                session.time.clone(),
                session.tool.iter().chain(&session.file).cloned().collect::<Vec<_>>().join(" "),
                session.worktree.to_string(),
            ]
        });
        context.ui.report(&all, || match all.sessions[..] {
            [] if is_on => "No hook has seen a session in this clone. Install a flow, and start a harness that trusts the project's hooks.\n".to_owned(),
            [] => "No sessions are recorded, since the config has `\"sessions\": false`.\n".to_owned(),
            _ => render::table(["HARNESS", "STATE", "TASK", "LAST SEEN", "LAST TOOL", "WORKTREE"], rows),
        });
        Ok(Exit::Done)
    }
}
