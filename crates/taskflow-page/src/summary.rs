//! What lists show of a task, which does not grow with its history.

use serde::Serialize;
use taskflow_project::tasks::{Claim, Event, NextAgent, Subtask, TaskReport, Wait};
use taskflow_schema::{BranchName, Diagnostic, FlowId, StatusId, TaskId};

/// A task without its history, questions and comments.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
pub(crate) struct Summary<'a> {
    id: &'a TaskId,
    title: &'a str,
    flow: &'a FlowId,
    status: &'a StatusId,
    priority: u8,
    labels: &'a [String],
    owner: Option<&'a str>,
    claim: Option<&'a Claim>,
    branch: Option<&'a BranchName>,
    after: &'a [TaskId],
    parent: Option<&'a TaskId>,
    cancelled: bool,
    #[serde(flatten)]
    standing: Standing<'a>,
}

/// What follows from a task's history, flow and relatives.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub(crate) struct Standing<'a> {
    /// How many events it has. A decision names the revision that it was made on.
    revision: usize,
    /// When it got its status.
    since: &'a str,
    /// Its newest event, without the note.
    last: Option<Event>,
    terminal: bool,
    blocked: bool,
    blockers: &'a [TaskId],
    subtasks: &'a [Subtask],
    waiting: bool,
    waits_for: Option<Wait>,
    awaits_approval: bool,
    awaits_host: bool,
    can_land: bool,
    turns: &'a [NextAgent],
    warnings: &'a [Diagnostic],
    has_hidden_id: bool,
}

impl<'a> Summary<'a> {
    pub(crate) fn of(report: &'a TaskReport) -> Self {
        let task = &report.task;
        Self {
            id: &task.id,
            title: &task.title,
            flow: &task.flow,
            status: &task.status,
            priority: task.priority,
            labels: &task.labels,
            owner: task.owner.as_deref(),
            claim: task.claim.as_ref(),
            branch: task.branch.as_ref(),
            after: &task.after,
            parent: task.parent.as_ref(),
            cancelled: task.cancelled,
            standing: Standing::of(report),
        }
    }
}

impl<'a> Standing<'a> {
    pub(crate) fn of(report: &'a TaskReport) -> Self {
        let mut last = report.task.history.last().cloned();
        last.iter_mut().for_each(|event| (event.note, event.stale) = (None, None));
        Self {
            revision: report.task.history.len(),
            since: since(report),
            last,
            terminal: report.terminal,
            blocked: report.blocked,
            blockers: &report.blockers,
            subtasks: &report.subtasks,
            waiting: report.waiting,
            waits_for: report.waits_for,
            awaits_approval: report.awaits_approval,
            awaits_host: report.awaits_host,
            can_land: report.can_land,
            turns: &report.next,
            warnings: &report.warnings,
            has_hidden_id: report.secret_in_id.is_some(),
        }
    }
}

/// The event that gave the task its status.
pub(crate) fn last_move(report: &TaskReport) -> Option<&Event> {
    report.task.history.iter().rfind(|event| event.to.is_some())
}

pub(crate) fn since(report: &TaskReport) -> &str {
    last_move(report).map_or("", |event| &event.time)
}
