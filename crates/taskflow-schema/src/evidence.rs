//! What a task needs before it can move to a status.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::field_shapes::is_default;
use crate::{CheckName, DocName};

/// What a task needs before it can move to a status.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Evidence {
    /// The names of the config's `checks` that must have passed, with no file of the task's work
    /// changed since.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub checks: Vec<CheckName>,
    /// Whether all of the config's `checks` must have passed. Use this in a flow that cannot know
    /// their names.
    #[serde(default, skip_serializing_if = "is_default")]
    pub all_checks: bool,
    /// The documents, such as `spec`, that must have been stored with the task since its last move.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub docs: Vec<DocName>,
    /// How far the change on the task's branch must have come.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub branch: Option<BranchStage>,
    /// Whether a person must have approved the task's present commit.
    #[serde(default, skip_serializing_if = "is_default")]
    pub approval: bool,
}

/// How far the change on a task's branch has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum BranchStage {
    /// The branch has a change, and nothing in its worktree is uncommitted.
    Committed,
    /// It is committed, and the remote has the commit, if there is a remote.
    Pushed,
    /// The base branch has the change, by a merge, a squash or a rebase.
    Landed,
}

/// The name that JSON has for it.
impl fmt::Display for BranchStage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl Evidence {
    /// Whether nothing is needed.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Whether the base branch must have the task's change.
    pub fn needs_landing(&self) -> bool {
        self.branch == Some(BranchStage::Landed)
    }
}
