//! The tasks, as the page shows them.

use serde::{Serialize, Serializer};
use taskflow_project::tasks::{self, NextAgent, OpenMove, TaskReport};
use taskflow_project::{Error, Workspace};
use taskflow_schema::{AgentId, Diagnostic, DocName, TaskId};

use crate::{HiddenIds, Masked};

/// Every task with its history, and the warnings about damaged task files.
#[derive(Debug, Default, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct TaskList {
    #[cfg_attr(feature = "wire-types", schemars(with = "Vec<Task<'static>>"))]
    tasks: Tasks,
    task_warnings: Vec<Masked<Diagnostic>>,
}

#[derive(Debug, Default)]
struct Tasks {
    reports: Vec<TaskReport>,
    hidden_ids: HiddenIds,
}

/// As `task show --json` gives it, but `next` has only ids, and `turns` the rest.
#[derive(Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
struct Task<'a> {
    #[serde(flatten)]
    task: &'a tasks::Task,
    folder: &'a str,
    terminal: bool,
    blocked: bool,
    blockers: &'a [TaskId],
    waiting: bool,
    waits_for: Option<tasks::Wait>,
    awaits_approval: bool,
    awaits_host: bool,
    can_land: bool,
    anyone_in_turn: bool,
    next: Vec<&'a AgentId>,
    moves: &'a [OpenMove],
    covers: &'a [DocName],
    warnings: &'a [Diagnostic],
    turns: &'a [NextAgent],
    has_hidden_id: bool,
}

impl TaskList {
    /// Those of `workspace`.
    pub fn of(workspace: &Workspace) -> Result<Self, Error> {
        let board = workspace.tasks().list()?;
        let hidden_ids = HiddenIds::among(&board.tasks);
        let task_warnings = board.warnings.iter().map(|it| hidden_ids.shown(it)).collect();
        let tasks = Tasks { reports: board.tasks, hidden_ids };
        Ok(Self { tasks, task_warnings })
    }

    /// Whether it has results of checks, which any edit of a file can make stale.
    pub fn has_evidence(&self) -> bool {
        self.tasks.reports.iter().any(|report| !report.task.evidence.is_empty())
    }

    /// The ids among them that the page knows by stand-ins.
    pub fn hidden_ids(&self) -> &HiddenIds {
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
    fn of(report: &'a TaskReport) -> Self {
        Self {
            task: &report.task,
            folder: &report.folder,
            terminal: report.terminal,
            blocked: report.blocked,
            blockers: &report.blockers,
            waiting: report.waiting,
            waits_for: report.waits_for,
            awaits_approval: report.awaits_approval,
            awaits_host: report.awaits_host,
            can_land: report.can_land,
            anyone_in_turn: report.anyone_in_turn,
            next: report.next.iter().map(|next| &next.agent).collect(),
            moves: &report.moves,
            covers: &report.covers,
            warnings: &report.warnings,
            turns: &report.next,
            has_hidden_id: report.secret_in_id.is_some(),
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
