//! Flows: agents connected by statuses and handovers.

use std::num::NonZeroU32;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::value::is_default;
use crate::{AgentId, Evidence, FlowId, HandoverMode, ModuleId, StatusId};

/// Agents, and the ways in which a task passes between them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Flow {
    /// What the config and tasks call it.
    pub id: FlowId,
    /// A short name for people.
    pub title: String,
    /// For browsing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// The agents, all installed with the flow.
    pub agents: Vec<AgentId>,
    /// The agents that may take a task at any time. Empty means the first agent.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub entry_agents: Vec<AgentId>,
    /// The statuses; a task starts at the first. Empty means those of the default flow.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub statuses: Vec<Status>,
    /// Other names for statuses.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub states: Vec<State>,
    /// The edges.
    #[serde(rename = "flow")]
    pub edges: Vec<Edge>,
    /// Modules that are installed with the flow.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub install: Vec<ModuleId>,
    /// Where agents stand in a diagram.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub layout: IndexMap<AgentId, Point>,
}

impl Flow {
    /// A flow with the default statuses and no edges yet.
    pub fn new(
        id: FlowId,
        title: impl Into<String>,
        agents: impl IntoIterator<Item = AgentId>,
    ) -> Self {
        Self {
            id,
            title: title.into(),
            description: None,
            agents: agents.into_iter().collect(),
            entry_agents: Vec::new(),
            statuses: Vec::new(),
            states: Vec::new(),
            edges: Vec::new(),
            install: Vec::new(),
            layout: IndexMap::new(),
        }
    }
}

/// An arrow from an agent to another, or to a terminal status.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Edge {
    /// An agent of the flow.
    pub from: AgentId,
    /// An agent of the flow, or a terminal status.
    pub to: String,
    /// The status that the task has on this edge.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub on: Option<StatusId>,
    /// Puts the edge into the agent's prompt. A plain edge hands nothing over.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub handover: Option<EdgeHandover>,
}

impl Edge {
    /// A plain edge.
    pub fn new(from: AgentId, to: impl Into<String>, on: Option<StatusId>) -> Self {
        Self { from, to: to.into(), on, handover: None }
    }
}

/// The handover that an edge carries.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct EdgeHandover {
    /// Whether a person must agree first.
    #[serde(default)]
    pub mode: HandoverMode,
    /// The reason that tells this handover from the agent's others.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub when: Option<String>,
    /// How often a task may take this `auto` handover before a person must act.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limit: Option<NonZeroU32>,
}

/// Where a task stands.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Status {
    /// What edges, transitions and tasks call it.
    pub id: StatusId,
    /// A short name for people.
    pub title: String,
    /// A CSS colour for the board.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub color: Option<String>,
    /// Whether a task may end here.
    #[serde(default, skip_serializing_if = "is_default")]
    pub terminal: bool,
    /// What must be shown before a task may reach it.
    #[serde(default, skip_serializing_if = "Evidence::is_empty")]
    pub evidence: Evidence,
}

impl Status {
    /// A status that is not terminal.
    pub fn new(id: StatusId, title: impl Into<String>) -> Self {
        Self {
            id,
            title: title.into(),
            color: None,
            terminal: false,
            evidence: Evidence::default(),
        }
    }
}

/// Another name for a status.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct State {
    /// The other name.
    pub id: StatusId,
    /// A short name for people.
    pub title: String,
    /// A CSS colour for the board.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub color: Option<String>,
    /// The status that it stands for.
    pub maps_to: StatusId,
}

impl State {
    /// An alias of the status `maps_to`.
    pub fn new(id: StatusId, title: impl Into<String>, maps_to: StatusId) -> Self {
        Self { id, title: title.into(), color: None, maps_to }
    }
}

/// A place in a diagram, in pixels from the top left.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
pub struct Point {
    /// To the right.
    pub x: f64,
    /// Downward.
    pub y: f64,
}
