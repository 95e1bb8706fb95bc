//! The checks and documents that a task needs before it can move to a status.

use serde::{Deserialize, Serialize};

use crate::field_shapes::is_default;
use crate::{CheckName, DocName};

/// The checks and documents that a task needs before it can move to a status.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Evidence {
    /// The names of the config's `checks` that must have passed, with no file in the working tree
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
}

impl Evidence {
    /// Whether no check and no document is needed.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}
