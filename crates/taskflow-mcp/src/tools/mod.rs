//! The tools. Every client sends their listing with each request to its model, so it stays short,
//! and `guide` gives the rest on demand.

mod definitions;
mod installing;
mod tasks;

use std::time::SystemTime;

use camino::Utf8PathBuf;
use rmcp::model::ToolAnnotations;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;
use taskflow_project::{Editor, Error, Project, Workspace};
use taskflow_schema::{Code, Diagnostic, Origin, Value};

pub(crate) const TOOLS: [Tool; 8] = [
    definitions::GUIDE,
    definitions::LIST,
    definitions::SHOW,
    definitions::EDIT,
    installing::CHECK,
    installing::INSTALL,
    tasks::READ,
    tasks::CHANGE,
];

pub(crate) struct Tool {
    pub(crate) name: &'static str,
    description: &'static str,
    is_read_only: bool,
    /// The JSON Schema of each argument.
    arguments: fn() -> serde_json::Value,
    required: &'static [&'static str],
    /// Runs the tool. A string result is sent as plain text, and any other value as JSON.
    pub(crate) run: fn(&Context, &Value) -> Result<Value, Error>,
}

/// What every call is given.
pub(crate) struct Context {
    pub(crate) folder: Utf8PathBuf,
    pub(crate) now: fn() -> SystemTime,
}

impl Tool {
    pub(crate) fn listing(&self) -> rmcp::model::Tool {
        let schema = [
            ("type", json!("object")),
            ("properties", (self.arguments)()),
            ("required", json!(self.required)),
        ];
        let schema: serde_json::Map<_, _> =
            schema.into_iter().map(|(key, value)| (key.to_owned(), value)).collect();
        let hints = ToolAnnotations::new().read_only(self.is_read_only).open_world(false);
        rmcp::model::Tool::new(self.name, self.description, schema).annotate(hints)
    }
}

impl Context {
    fn workspace(&self) -> Result<Workspace, Error> {
        Workspace::open(Project::find_root(&self.folder)?)
    }

    fn editor(&self) -> Result<Editor, Error> {
        Ok(Editor::open(Project::find_root_to_change(&self.folder)?)?.for_model())
    }
}

fn read<T: DeserializeOwned>(arguments: &Value) -> Result<T, Error> {
    Ok(Origin::default().read(arguments)?)
}

/// The value of the argument `name`, or an error that says that `action` needs it.
fn required<'a, T>(value: &'a Option<T>, name: &str, action: &str) -> Result<&'a T, Error> {
    let missing = || {
        Diagnostic::error(Code::MissingKey, format!("`{action}` needs `{name}`"))
            .help("Add it, and call again.")
    };
    Ok(value.as_ref().ok_or_else(missing)?)
}

/// `answer`, with the project's errors added at the start of its `warnings`.
fn with_project_errors(answer: &impl Serialize, workspace: &Workspace) -> Value {
    let (mut members, faults) = (Value::of(answer).into_object(), workspace.fault_warnings());
    if !faults.is_empty() {
        let own = members.get("warnings").and_then(Value::as_array).unwrap_or_default();
        let all = faults.iter().map(Value::of).chain(own.iter().cloned()).collect();
        members.insert("warnings".to_owned(), all);
    }
    members.into()
}

/// `answer` without the diffs of the changes that it lists, which cost many tokens.
fn without_diffs(answer: &impl Serialize) -> Value {
    let mut members = Value::of(answer).into_object();
    let lists = members
        .iter_mut()
        .filter(|(key, _)| ["changes", "installs", "drift"].contains(&key.as_str()));
    for (_, list) in lists {
        let changes = list.as_array().unwrap_or_default().iter().filter_map(Value::as_object);
        let brief = changes.map(|change| {
            Value::object(
                change
                    .iter()
                    .filter(|(key, _)| *key != "diff")
                    .map(|(key, value)| (key.as_str(), value.clone())),
            )
        });
        *list = brief.collect();
    }
    members.into()
}

/// The answer to a request that only a person may make.
fn for_people(what: &str, help: String) -> Error {
    Error::Refused(
        Diagnostic::error(
            Code::ForPeople,
            format!("{what} is reserved for people, so this server refuses it"),
        )
        .help(help)
        .into(),
    )
}
