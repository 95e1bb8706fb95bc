//! The three kinds of definition, and an id with its kind.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::checked::{from_variants, serde_as_string};
use crate::{AgentId, FlowId, InvalidText, ModuleId};

/// The three kinds of definition. Each has ids of its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum DefinitionKind {
    /// A module.
    Module,
    /// An agent.
    Agent,
    /// A flow.
    Flow,
}

/// An id with its kind, written `module:ID`, `agent:ID` or `flow:ID`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema), schemars(with = "String"))]
pub enum DefinitionId {
    /// A module's id.
    Module(ModuleId),
    /// An agent's id.
    Agent(AgentId),
    /// A flow's id.
    Flow(FlowId),
}

impl DefinitionKind {
    /// Every kind, from the smallest unit to the largest.
    pub const ALL: [Self; 3] = [Self::Module, Self::Agent, Self::Flow];

    /// The kind's name: `module`, `agent` or `flow`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Module => "module",
            Self::Agent => "agent",
            Self::Flow => "flow",
        }
    }

    /// The folder that holds definitions of this kind, in `.taskflow/` or in a pack.
    pub fn folder(self) -> &'static str {
        match self {
            Self::Module => "modules",
            Self::Agent => "agents",
            Self::Flow => "flows",
        }
    }

    /// Splits a leading `module:`, `agent:` or `flow:` from `text`.
    pub fn split(text: &str) -> Option<(Self, &str)> {
        let (prefix, rest) = text.split_once(':')?;
        Some((Self::ALL.into_iter().find(|kind| kind.as_str() == prefix)?, rest))
    }
}

impl fmt::Display for DefinitionKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl DefinitionId {
    /// Checks `id` as the id of a `kind`.
    pub fn new(kind: DefinitionKind, id: &str) -> Result<Self, InvalidText> {
        match kind {
            DefinitionKind::Module => id.parse().map(Self::Module),
            DefinitionKind::Agent => id.parse().map(Self::Agent),
            DefinitionKind::Flow => id.parse().map(Self::Flow),
        }
    }

    /// Its kind.
    pub fn kind(&self) -> DefinitionKind {
        match self {
            Self::Module(_) => DefinitionKind::Module,
            Self::Agent(_) => DefinitionKind::Agent,
            Self::Flow(_) => DefinitionKind::Flow,
        }
    }

    /// The id without its kind.
    pub fn as_str(&self) -> &str {
        match self {
            Self::Module(id) => id.as_str(),
            Self::Agent(id) => id.as_str(),
            Self::Flow(id) => id.as_str(),
        }
    }

    /// How a message names the definition, as in "agent `custom:writer`".
    pub fn subject(&self) -> String {
        format!("{} `{}`", self.kind(), self.as_str())
    }

    /// Whether this is a user's own id, not a built-in one.
    pub fn is_custom(&self) -> bool {
        self.as_str().starts_with(crate::id::CUSTOM_PREFIX)
    }
}

impl FromStr for DefinitionId {
    type Err = InvalidText;

    fn from_str(text: &str) -> Result<Self, InvalidText> {
        let rule = "`flow:ID`, `agent:ID` or `module:ID`";
        let (kind, id) =
            DefinitionKind::split(text).ok_or_else(|| InvalidText::new(text, "reference", rule))?;
        Self::new(kind, id)
    }
}

impl fmt::Display for DefinitionId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.kind(), self.as_str())
    }
}

serde_as_string!(DefinitionId);

from_variants!(DefinitionId: ModuleId => Module, AgentId => Agent, FlowId => Flow);
