//! What events say of a task's branch.

use serde::{Deserialize, Serialize};
use taskflow_git::CommitId;
use taskflow_schema::BranchName;

/// A branch that a task is given.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Branching {
    pub(crate) name: BranchName,
    /// Where it leaves the base, which may be at a commit that only this clone's base has.
    pub(crate) start: CommitId,
    /// Its last commit, and the base's, at that moment.
    pub(crate) tip: CommitId,
    pub(crate) base: CommitId,
}

/// The arrival of a task's change in the base branch.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Landing {
    /// The task's branch.
    pub(crate) of: BranchName,
    /// The base, and its first commit that has the change.
    pub(crate) into: BranchName,
    pub(crate) at: CommitId,
    /// Whether it came some other way than by `taskflow land`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) noticed: bool,
}
