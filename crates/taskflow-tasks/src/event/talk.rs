//! What events say of questions and of comments on lines. The text of each is its event's note.

use serde::{Deserialize, Serialize};
use taskflow_git::CommitId;

use super::hash::Hash;

/// A question for a person.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Asking {
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) options: Vec<String>,
}

/// A reply to a question or to a comment.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Reply {
    /// That event. An answer with none lets a task go on that has used up its tries.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) to: Option<Hash>,
}

/// A remark on a line.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Commenting {
    /// Two clones may give out the same number, and readers then tell the two apart.
    pub(crate) number: u32,
    /// From the top of the repository.
    pub(crate) path: String,
    pub(crate) line: u32,
    /// The commit that has the line, unless it was not committed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) on: Option<CommitId>,
    /// Whether that is a commit of the base, since the task removes the line.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) removed: bool,
}
