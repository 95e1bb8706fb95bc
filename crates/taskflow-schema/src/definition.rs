//! What modules, agents and flows have in common.

use serde::Serialize;

use crate::{Agent, DefinitionId, Flow, HarnessKeys, Module, Value};

/// A module, an agent or a flow.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Definition {
    /// A module.
    Module(Module),
    /// An agent.
    Agent(Agent),
    /// A flow.
    Flow(Flow),
}

impl Definition {
    /// Its id.
    pub fn id(&self) -> DefinitionId {
        match self {
            Self::Module(module) => module.id.clone().into(),
            Self::Agent(agent) => agent.id.clone().into(),
            Self::Flow(flow) => flow.id.clone().into(),
        }
    }

    /// The definition's `for` key, if its kind has one.
    pub fn harness_keys_mut(&mut self) -> Option<&mut HarnessKeys> {
        match self {
            Self::Module(module) => module.kind.harness_keys_mut(),
            Self::Agent(agent) => Some(&mut agent.command.harness_keys),
            Self::Flow(_) => None,
        }
    }

    /// Its keys. Unlike [`Value::of`], this is compiled once, and not in each crate that calls it.
    pub fn to_value(&self) -> Value {
        Value::of(self)
    }

    /// Its title.
    pub fn title(&self) -> &str {
        match self {
            Self::Module(Module { title, .. })
            | Self::Agent(Agent { title, .. })
            | Self::Flow(Flow { title, .. }) => title,
        }
    }

    /// Its description.
    pub fn description(&self) -> Option<&str> {
        match self {
            Self::Module(Module { description, .. })
            | Self::Agent(Agent { description, .. })
            | Self::Flow(Flow { description, .. }) => description.as_deref(),
        }
    }
}

macro_rules! conversions {
    ($($kind:ident),*) => {$(
        impl From<$kind> for Definition {
            fn from(definition: $kind) -> Self {
                Self::$kind(definition)
            }
        }
    )*};
}

conversions!(Module, Agent, Flow);
