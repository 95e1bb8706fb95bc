//! A definition's draft, and what a new one starts with.

use serde::{Deserialize, Serialize};
use taskflow_schema::{Diagnostic, Value};

use crate::Scaffold;

/// A definition as an editor holds it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct DefinitionDraft {
    /// Its keys, as `taskflow show --json` gives them.
    pub definition: Value,
    /// The agents to create when this flow is saved.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub new_agents: Vec<Value>,
}

/// The id of a new definition called `name`, which is the same for every kind.
pub fn custom_id(name: &str) -> Result<String, Diagnostic> {
    Ok("agent".parse::<Scaffold>()?.id(name.trim())?.as_str().to_owned())
}

pub(super) fn capitalised(text: &str) -> String {
    text.chars().take(1).flat_map(char::to_uppercase).chain(text.chars().skip(1)).collect()
}

impl DefinitionDraft {
    /// A new definition called `name`. It has none of the examples that `taskflow new` writes,
    /// since a form explains each key itself.
    pub fn blank(scaffold: Scaffold, name: &str) -> Result<Self, Diagnostic> {
        let id = custom_id(name)?;
        let stem = id.trim_start_matches("custom:");
        let (named, kind) = (("name", stem.into()), ("kind", scaffold.as_str().into()));
        let status = |id: &str, title: &str| vec![("id", id.into()), ("title", title.into())];
        let keys: Vec<(&str, Value)> = match scaffold.as_str() {
            "agent" => vec![("body", "Work on the task $ARGUMENTS.".into())],
            "flow" => {
                let done = [status("done", "Done"), vec![("terminal", true.into())]].concat();
                let statuses = [status("open", "Open"), done].map(Value::object);
                let (statuses, empty) = (Value::from_iter(statuses), Value::Array(Vec::new()));
                vec![("agents", empty.clone()), ("statuses", statuses), ("flow", empty)]
            }
            "section" => vec![kind, ("continues", false.into())],
            "include" => vec![kind, ("ref", format!("docs/agents/{stem}.md").into())],
            "skill" => {
                let text = format!("---\nname: {stem}\ndescription: When to use it.\n---\n");
                vec![kind, named, ("content", text.into())]
            }
            "subagent" => vec![kind, named],
            "hook" => vec![kind, ("event", "PostToolUse".into())],
            "mcp-server" => {
                vec![kind, named, ("config", Value::object([("command", stem.into())]))]
            }
            "handover" => vec![kind, ("mode", "gated".into())],
            _ => vec![kind],
        };
        Self::copy(Value::object(keys), name)
    }

    /// A copy of the definition `original`, called `name`.
    pub fn copy(original: Value, name: &str) -> Result<Self, Diagnostic> {
        let mut keys = original.into_object();
        keys.insert("id".to_owned(), custom_id(name)?.into());
        keys.insert("title".to_owned(), name.into());
        Ok(Self { definition: keys.into(), new_agents: Vec::new() })
    }
}
