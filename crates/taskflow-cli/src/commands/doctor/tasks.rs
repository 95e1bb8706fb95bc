//! Whether tasks can land and be shared, and whether the hooks of their gates run.

use serde::Serialize;
use taskflow_project::Workspace;
use taskflow_project::schema::{Harness, HarnessSet, LandMode};
use taskflow_project::tasks::Setup;
use taskflow_project::tasks::sessions::Log;

use super::lines::{fault_line, line, named};
use crate::render::count;

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct TaskState {
    #[serde(flatten)]
    pub(super) setup: Setup,
    has_checks: bool,
    /// The enabled harnesses whose hooks have recorded no session here of late.
    unseen_harnesses: Vec<Harness>,
}

impl TaskState {
    pub(super) fn of(workspace: &Workspace) -> Self {
        let (log, config) = (Log::of(workspace.root()), workspace.config());
        let seen: HarnessSet = log.read().iter().map(|session| session.harness).collect();
        let unseen = config.harnesses.iter().filter(|it| log.is_on() && !seen.contains(*it));
        Self {
            setup: workspace.tasks().setup(),
            has_checks: !config.checks.is_empty(),
            unseen_harnesses: unseen.collect(),
        }
    }

    pub(super) fn text(&self) -> String {
        let faults = self.setup.faults.iter().map(fault_line).collect();
        [faults, self.landing(), self.checks(), self.sharing(), self.hooks()].concat()
    }

    fn landing(&self) -> String {
        match (&self.setup.base, self.setup.land) {
            (_, None) => line("note", "Without git, tasks have no branches and cannot land."),
            (None, _) => String::new(),
            (Some(base), Some(mode)) => {
                let way = match mode {
                    LandMode::PullRequest => "a pull request",
                    LandMode::Squash => "a squash",
                    _ => "a merge",
                };
                line("ok", &format!("Tasks start from `{base}`, and land there by {way}."))
            }
        }
    }

    fn checks(&self) -> String {
        let text = "No check runs before a move or a landing.\nAdd one with `taskflow init --check COMMAND`.";
        if self.has_checks { String::new() } else { line("note", text) }
    }

    fn sharing(&self) -> String {
        let behind = |state: String| line("note", &format!("{state}\nRun `taskflow task sync`."));
        match (&self.setup.task_remote, self.setup.unsent) {
            (None, _) => String::new(),
            (Some(remote), None) => behind(format!("This clone has never synced with `{remote}`.")),
            (Some(remote), Some(0)) => line("ok", &format!("Tasks sync through `{remote}`.")),
            (Some(remote), Some(tasks)) => {
                behind(format!("`{remote}` lacks news of {}.", count(tasks, "task")))
            }
        }
    }

    fn hooks(&self) -> String {
        if self.unseen_harnesses.is_empty() {
            return String::new();
        }
        let titles = named(self.unseen_harnesses.iter().map(|harness| harness.title()));
        let text = format!(
            "No hook has recorded a session of {titles} here.\nIf you have started one, it does not \
             run the project's hooks: trust them as described above."
        );
        line("note", &text)
    }
}
