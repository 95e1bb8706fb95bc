//! The tasks, as the page shows them.

use serde::{Serialize, Serializer};
use taskflow_project::tasks::{self, OpenMove, TaskReport};
use taskflow_project::{Error, Workspace};
use taskflow_schema::{AgentId, Diagnostic, DocName};

use crate::summary::Standing;
use crate::{HiddenIds, Masked};

/// Every task with its history, and the warnings about damaged task files, for a page
/// that has no server to ask.
#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct TaskList {
    tasks: Tasks,
    task_warnings: Vec<Masked<Diagnostic>>,
    #[serde(skip)]
    pub(crate) damage: Vec<Diagnostic>,
}

#[derive(Debug, Default)]
struct Tasks {
    reports: Vec<TaskReport>,
    hidden_ids: HiddenIds,
}

/// As `task show --json` gives it, but `next` has only ids, and `turns` the rest.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Task<'a> {
    #[serde(flatten)]
    task: &'a tasks::Task,
    #[serde(flatten)]
    standing: Standing<'a>,
    folder: &'a str,
    anyone_in_turn: bool,
    next: Vec<&'a AgentId>,
    moves: &'a [OpenMove],
    covers: &'a [DocName],
}

impl TaskList {
    pub(crate) fn of(workspace: &Workspace) -> Result<Self, Error> {
        let board = workspace.tasks().list()?;
        let hidden_ids = HiddenIds::among(&board.tasks);
        let task_warnings = board.warnings.iter().map(|it| hidden_ids.shown(it)).collect();
        let tasks = Tasks { reports: board.tasks, hidden_ids };
        Ok(Self { tasks, task_warnings, damage: board.warnings })
    }

    pub(crate) fn reports(&self) -> &[TaskReport] {
        &self.tasks.reports
    }

    /// The ids among them that the page knows by stand-ins.
    pub(crate) fn hidden_ids(&self) -> &HiddenIds {
        &self.tasks.hidden_ids
    }

    /// The ids, as they are shown, of those that have documents.
    pub(crate) fn with_documents(&self) -> impl Iterator<Item = String> {
        let tasks = self.tasks.reports.iter().map(|report| &report.task);
        tasks
            .filter(|task| !task.docs.is_empty())
            .map(|task| self.hidden_ids().shown_text(task.id.as_str()))
    }
}

impl<'a> Task<'a> {
    /// The whole of the task in `report`.
    pub fn of(report: &'a TaskReport) -> Self {
        Self {
            task: &report.task,
            standing: Standing::of(report),
            folder: &report.folder,
            anyone_in_turn: report.anyone_in_turn,
            next: report.next.iter().map(|next| &next.agent).collect(),
            moves: &report.moves,
            covers: &report.covers,
        }
    }
}

/// Masks one task at a time, so that a long list is never held twice.
impl Serialize for Tasks {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let shown = |report| self.hidden_ids.shown(&Task::of(report));
        serializer.collect_seq(self.reports.iter().map(shown))
    }
}
