//! What modules, agents and flows have in common.

use serde::Serialize;

use crate::checked::from_variants;
use crate::{Agent, DefinitionId, Flow, HarnessKeys, HarnessSet, Implied, Markdown, Module, Value};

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

    /// The harnesses that it is for. A flow is for all of them.
    pub fn target(&self) -> HarnessSet {
        match self {
            Self::Module(module) => module.target,
            Self::Agent(agent) => agent.command.target,
            Self::Flow(_) => HarnessSet::ALL,
        }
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

from_variants!(Definition: Module => Module, Agent => Agent, Flow => Flow);

/// A definition as a file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct DefinitionFile {
    /// The file's name, with its extension.
    pub name: String,
    /// The file's text.
    pub text: String,
}

impl Definition {
    /// This definition as a file called `stem`: Markdown if it is mostly prose, else JSON.
    ///
    /// A skill's supporting files are not part of it.
    pub fn to_file(&self, stem: &str) -> DefinitionFile {
        let mut fields = self.to_value().into_object();
        let Implied { defaults, body_key } = Implied::of(self.id().kind(), stem, &fields);
        // Markdown cannot hold a blank body, a CRLF or a NUL, and a file called README is skipped.
        let fits = |body: &&str| !body.trim().is_empty() && !body.contains(['\r', '\0']);
        let is_reserved = ["README", "SKILL"].iter().any(|name| name.eq_ignore_ascii_case(stem));
        let body = body_key.and_then(|key| fields.get(key)?.as_str()).filter(fits);
        let Some(body) = body.filter(|_| !is_reserved).map(|body| format!("{body}\n")) else {
            let text = format!("{:#}\n", Value::Object(fields));
            return DefinitionFile { name: format!("{stem}.json"), text };
        };
        fields.retain(|key, value| {
            let is_implied = defaults.iter().any(|(name, default)| name == key && default == value);
            Some(key.as_str()) != body_key && !is_implied
        });
        let text = Markdown { frontmatter: fields, body }.to_string();
        DefinitionFile { name: format!("{stem}.md"), text }
    }
}
