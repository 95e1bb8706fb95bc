//! What a server tells the page without being asked.

use serde::Serialize;
use taskflow_schema::Diagnostic;

/// A project's counters. The page asks again for each part whose counter has moved.
#[derive(Debug, Clone, Default, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
pub struct ServerStatus {
    /// What the page knows the project by, from one start to the next.
    pub key: String,
    /// What a person knows it by.
    pub name: String,
    /// Moves when the definitions or the config may have changed.
    pub definitions: u64,
    /// Moves when a task may have changed.
    pub tasks: u64,
    /// Moves when an agent has done something.
    pub agents: u64,
    /// Moves when the result of `check` may have changed.
    pub health: u64,
    /// Why some changes on the disk may go unseen.
    pub warning: Option<Diagnostic>,
}
