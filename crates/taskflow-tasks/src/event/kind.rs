//! The kinds of event, and of those who cause one.

use std::fmt;

use serde::{Deserialize, Serialize};

/// What can happen to a task.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum EventKind {
    /// It was opened.
    Created,
    /// An agent made one of its moves.
    Moved,
    /// A person set its status.
    Set,
    /// A person let an agent take it.
    GateOpened,
    /// A person said no at a gate, and sent it back.
    Rejected,
    /// Its title, priority, owner, labels, links, order, parent or subtasks changed.
    Edited,
    /// Someone made a remark.
    Noted,
    /// Someone claimed it.
    Started,
    /// The claim was given back.
    Stopped,
    /// A version of a document was stored.
    Documented,
    /// A check was run.
    Checked,
    /// A person cancelled it.
    Cancelled,
    /// A person undid its cancellation.
    Reopened,
    /// A person removed it for good.
    Removed,
    /// It was given a branch.
    Branched,
    /// A person approved its commit.
    Approved,
    /// Its branch was pushed, for a person to merge on the host.
    Proposed,
    /// Its change reached the base branch.
    Landed,
    /// A person had the text of a document deleted.
    Purged,
    /// Someone asked a person a question.
    Asked,
    /// A question was answered.
    Answered,
    /// Someone made a remark on a line.
    Commented,
    /// Such a remark was answered.
    Resolved,
}

/// Who caused an event.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ActorKind {
    /// A person, or a script of theirs.
    Person,
    /// A model, through its shell or the MCP server. A kind that a later taskflow adds counts as this.
    #[serde(other)]
    Agent,
}

/// The name that JSON has for it, such as `gate-opened`.
impl fmt::Display for EventKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
