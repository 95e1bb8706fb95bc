//! A warning about a flow, with the part of the flow that is at fault.

use serde::Serialize;
use taskflow_schema::{AgentId, Diagnostic, StatusId};

use crate::Next;

/// A warning, with what a picture of the flow should mark for it.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
pub struct Finding {
    /// The warning.
    #[serde(flatten)]
    pub warning: Diagnostic,
    /// The agents at fault.
    pub agents: Vec<AgentId>,
    /// The path at fault.
    pub path: Vec<PathStep>,
}

/// The edges to mark: those that leave `from` and match `to` and `on`, where these are given.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
pub struct PathStep {
    pub(super) from: AgentId,
    pub(super) to: Option<AgentId>,
    pub(super) on: Option<StatusId>,
}

impl Finding {
    /// A finding about `path`. The agent that each step starts at is marked as at fault.
    pub(super) fn along(warning: Diagnostic, path: impl IntoIterator<Item = PathStep>) -> Self {
        let path: Vec<_> = path.into_iter().collect();
        Self { warning, agents: path.iter().map(|step| step.from.clone()).collect(), path }
    }
}

impl PathStep {
    pub(super) fn handover(from: &AgentId, next: &Next) -> Self {
        Self { from: from.clone(), to: Some(next.to.clone()), on: next.on.clone() }
    }
}
