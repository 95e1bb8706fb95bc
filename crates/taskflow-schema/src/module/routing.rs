//! The kinds of module that give an agent a move or a handover.

use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};

use crate::field_shapes::{is_default, one_or_many};
use crate::{AgentId, StatusId};

/// A move: a change of a task's status that an agent may make with `taskflow advance`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Transition {
    /// The id of the agent that may make the move. Only that agent may list this module.
    pub agent: AgentId,
    /// The status that the task moves to.
    pub sets: StatusId,
    /// The statuses that the task may move from. Default: any status that is not terminal.
    #[serde(default, deserialize_with = "one_or_many", skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(
        feature = "json-schema",
        schemars(schema_with = "crate::field_shapes::one_or_many_schema::<StatusId>")
    )]
    pub from: Vec<StatusId>,
}

impl Transition {
    /// Lets `agent` set `sets` from any status that is not terminal.
    pub fn new(agent: AgentId, sets: StatusId) -> Self {
        Self { agent, sets, from: Vec::new() }
    }
}

/// An instruction to pass a task to the next agent.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Handover {
    /// The id of the agent that takes the task next.
    pub to: AgentId,
    /// The status that the task must have for the handover to apply. Default: any status.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub on: Option<StatusId>,
    /// Whether a person must agree first (`gated`, the default), or the next agent starts at once
    /// (`auto`).
    #[serde(default, skip_serializing_if = "is_default")]
    pub mode: HandoverMode,
    /// When the agent should choose this handover over its others, such as `the tests fail`. The
    /// text goes into the prompt.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub when: Option<String>,
    /// A caption for the handover's arrow in diagrams.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// How many times a task may take this `auto` handover before it waits for a person.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limit: Option<NonZeroU32>,
}

impl Handover {
    /// A gated handover on any status.
    pub fn new(to: AgentId) -> Self {
        Self { to, on: None, mode: HandoverMode::Gated, when: None, label: None, limit: None }
    }
}

/// Whether a handover waits for a person.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum HandoverMode {
    /// The agent stops, and the task waits until a person approves or rejects it.
    #[default]
    Gated,
    /// The next agent starts at once. This grants it no permission or consent.
    Auto,
}

impl std::fmt::Display for HandoverMode {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(if *self == Self::Auto { "auto" } else { "gated" })
    }
}
