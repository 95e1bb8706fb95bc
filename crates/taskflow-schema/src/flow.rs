//! Flows: agents connected by statuses and handovers.

use std::num::NonZeroU32;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::field_shapes::is_default;
use crate::{AgentId, Evidence, FlowId, HandoverMode, ModuleId, StatusId};

/// Agents, connected: who works on a task, in which order, and where a person must agree.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Flow {
    /// The id by which the config and tasks refer to the flow, such as `custom:docs`.
    pub id: FlowId,
    /// A short name to show to people.
    pub title: String,
    /// What the flow is for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// The ids of the flow's agents. Installing the flow installs them all.
    pub agents: Vec<AgentId>,
    /// The agents that start tasks. It is always their turn. Default: the first agent.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub entry_agents: Vec<AgentId>,
    /// The statuses that a task can have. A task starts at the first. Default: the statuses of the
    /// default flow.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub statuses: Vec<Status>,
    /// Aliases: other names for the flow's statuses.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub states: Vec<State>,
    /// The flow's edges. Each leads from an agent to the next agent, or to a terminal status.
    #[serde(rename = "flow")]
    pub edges: Vec<Edge>,
    /// The ids of modules to install with the flow, such as hooks or MCP servers.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub install: Vec<ModuleId>,
    /// The position of each agent in the flow's diagram, by agent id. Default: an automatic layout.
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
    /// The agent that the edge starts at. It must be one of the flow's `agents`.
    pub from: AgentId,
    /// Where the edge ends: one of the flow's `agents`, or a terminal status.
    pub to: String,
    /// The status that a task has on this edge. The `from` agent may move a task to this status.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub on: Option<StatusId>,
    /// The statuses at which the `from` agent may make this edge's move. Default: those on which
    /// edges lead to that agent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<Vec<StatusId>>,
    /// Tells the `from` agent, in its prompt, to pass the task to the `to` agent. Without this key,
    /// the edge hands nothing over.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub handover: Option<EdgeHandover>,
}

impl Edge {
    /// A plain edge.
    pub fn new(from: AgentId, to: impl Into<String>, on: Option<StatusId>) -> Self {
        Self { from, to: to.into(), on, at: None, handover: None }
    }
}

/// The handover that an edge carries.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct EdgeHandover {
    /// Whether a person must agree first (`gated`, the default), or the next agent starts at once
    /// (`auto`).
    #[serde(default)]
    pub mode: HandoverMode,
    /// When the agent should choose this handover over its others, such as `the tests fail`. The
    /// text goes into the prompt.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub when: Option<String>,
    /// How many times a task may take this `auto` handover before it waits for a person.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limit: Option<NonZeroU32>,
}

/// Where a task stands.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Status {
    /// The id by which edges, modules and tasks refer to the status, such as `ready`.
    pub id: StatusId,
    /// A short name to show to people.
    pub title: String,
    /// A CSS colour for the task board.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub color: Option<String>,
    /// Whether a task can end at this status.
    #[serde(default, skip_serializing_if = "is_default")]
    pub terminal: bool,
    /// The checks and documents that a task needs before it can move to this status.
    #[serde(default, skip_serializing_if = "Evidence::is_empty")]
    pub evidence: Evidence,
    /// The status to which a person's rejection sends a task from here. Default: the task returns
    /// to the status and the agent that it came from.
    #[serde(rename = "rejectTo", skip_serializing_if = "Option::is_none")]
    pub reject_to: Option<StatusId>,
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
            reject_to: None,
        }
    }
}

/// Another name for a status.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct State {
    /// The alias.
    pub id: StatusId,
    /// A short name to show to people.
    pub title: String,
    /// A CSS colour for the task board.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub color: Option<String>,
    /// The id of the status that the alias stands for.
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
    /// Pixels from the left.
    pub x: f64,
    /// Pixels from the top.
    pub y: f64,
}
