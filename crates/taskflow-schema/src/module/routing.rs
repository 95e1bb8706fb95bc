//! The kinds of module that move a task on.

use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};

use crate::value::{is_default, one_or_many};
use crate::{AgentId, StatusId};

/// A status that an agent may leave a task in.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Transition {
    /// The agent that lists this module.
    pub agent: AgentId,
    /// The new status.
    pub sets: StatusId,
    /// The statuses that it may leave. Empty means any that is not terminal.
    #[serde(default, deserialize_with = "one_or_many", skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(
        feature = "json-schema",
        schemars(with = "crate::json_schema::OneOrMany<StatusId>")
    )]
    pub from: Vec<StatusId>,
}

impl Transition {
    /// Lets `agent` set `sets` from any status that is not terminal.
    pub fn new(agent: AgentId, sets: StatusId) -> Self {
        Self { agent, sets, from: Vec::new() }
    }
}

/// The agent that takes a task next.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Handover {
    /// The next agent.
    pub to: AgentId,
    /// The status on which it holds. Absent means any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub on: Option<StatusId>,
    /// Whether a person must agree first.
    #[serde(default, skip_serializing_if = "is_default")]
    pub mode: HandoverMode,
    /// The reason that tells this handover from the agent's others.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub when: Option<String>,
    /// A caption for diagrams.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// How often a task may take this `auto` handover before a person must act.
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
    /// Stop, and get a person's go-ahead.
    #[default]
    Gated,
    /// Go on at once. This grants no permission or consent.
    Auto,
}

impl std::fmt::Display for HandoverMode {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(if *self == Self::Auto { "auto" } else { "gated" })
    }
}
