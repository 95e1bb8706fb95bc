//! What must be shown before a task may reach a status.

use serde::{Deserialize, Serialize};

use crate::value::is_default;
use crate::{CheckName, DocName};

/// What must be shown before a task may reach a status.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Evidence {
    /// The checks of the config that must have passed on the working tree's present content.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub checks: Vec<CheckName>,
    /// Whether every check of the config must have, whatever a project calls them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub all_checks: bool,
    /// The documents that must have been stored since the task's last move.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub docs: Vec<DocName>,
}

impl Evidence {
    /// Whether it demands nothing.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}
