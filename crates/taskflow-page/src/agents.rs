//! The agents that are at work.

use std::path::Path;

use serde::Serialize;
use taskflow_project::Workspace;
use taskflow_project::tasks::sessions::State;
use taskflow_schema::TaskId;

/// A harness session that has not ended.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct LiveAgent {
    pub(crate) id: String,
    harness: &'static str,
    /// The name of its worktree's folder.
    worktree: String,
    pub(crate) task: Option<TaskId>,
    /// Whether it waits for a permission.
    pub(crate) is_waiting: bool,
    is_idle: bool,
    tool: Option<String>,
    file: Option<String>,
    time: String,
}

impl LiveAgent {
    /// Those of `workspace`'s clone, with the ones that wait first.
    pub fn all(workspace: &Workspace) -> Vec<Self> {
        let mut reports = workspace.tasks().sessions();
        reports.retain(|report| !report.session.is_over(report.session.active));
        let agents = reports.into_iter().map(|report| {
            let session = report.session;
            let file = session.file.map(|file| {
                let within = Path::new(&file).strip_prefix(&session.worktree);
                within.map_or_else(|_| file.clone(), |path| path.display().to_string())
            });
            Self {
                id: session.id,
                harness: session.harness.title(),
                worktree: session.worktree.file_name().unwrap_or_default().to_owned(),
                task: report.task,
                is_waiting: session.state == State::Waiting,
                is_idle: session.state == State::Idle,
                tool: session.tool,
                file,
                time: session.time,
            }
        });
        agents.collect()
    }
}
