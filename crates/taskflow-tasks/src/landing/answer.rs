//! What a landing reports.

use serde::Serialize;
use taskflow_schema::{BranchName, Diagnostic, StatusId, TaskId};

use crate::error::TaskError;

/// What became of the tasks that were to land. One that cannot land stops no other.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct Landed {
    /// The base branch.
    pub base: Option<BranchName>,
    /// The tasks that something happened to, in that order.
    pub tasks: Vec<LandedTask>,
    /// How often the checks were run.
    pub runs: usize,
    /// Why each of the other tasks has not landed.
    pub errors: Vec<Diagnostic>,
    /// What else the caller should know.
    pub warnings: Vec<Diagnostic>,
    /// Whether one of the errors is a fault, and not an answer of no.
    #[serde(skip)]
    pub is_broken: bool,
}

/// One task of a landing.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct LandedTask {
    /// The task.
    pub id: TaskId,
    /// What became of it.
    pub outcome: LandingOutcome,
    /// Its status now.
    pub status: StatusId,
    /// The first commit of the base branch that has its change.
    pub landed: Option<String>,
    /// Where a person is to merge it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub advice: Option<String>,
}

/// What can become of a task that is to land.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum LandingOutcome {
    /// This run put its change on the base.
    Landed,
    /// The base had its change already.
    Found,
    /// Its branch is pushed, for a person to merge on the host.
    Proposed,
    /// It has a conflict or fails a check. Its document `landing` says more.
    Failed,
}

impl Landed {
    pub(super) fn refuse(&mut self, error: &TaskError) {
        self.is_broken |= !error.is_refusal();
        self.errors.extend(error.diagnostics());
    }
}
