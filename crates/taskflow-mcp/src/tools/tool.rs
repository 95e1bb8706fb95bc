//! What a tool is, and what every tool needs to read its arguments and to answer.

use std::time::SystemTime;

use camino::Utf8PathBuf;
use serde::de::DeserializeOwned;
use serde_json::json;
use taskflow_project::{Answer, Editor, Error, Project, Workspace};
use taskflow_schema::{Code, Diagnostic, Origin, Value};

pub(crate) struct Tool {
    pub(crate) name: &'static str,
    pub(super) description: &'static str,
    pub(super) is_read_only: bool,
    /// The JSON Schema of each argument.
    pub(super) arguments: fn() -> serde_json::Value,
    pub(super) required: &'static [&'static str],
    /// Runs the tool. A string result is sent as plain text, and any other value as JSON.
    pub(crate) run: fn(&Context, &Value) -> Result<Value, Error>,
}

/// What every call is given.
pub(crate) struct Context {
    pub(crate) folder: Utf8PathBuf,
    pub(crate) is_offline: bool,
    pub(crate) now: fn() -> SystemTime,
}

impl Tool {
    pub(crate) fn listing(&self) -> serde_json::Value {
        let mut hints = json!({"readOnlyHint": self.is_read_only, "openWorldHint": false});
        // Only `edit` can delete something of the user's. Unless it is told so, Codex asks about each
        // call of the other tools too, and without a terminal cancels it.
        if !self.is_read_only {
            hints["destructiveHint"] = (self.name == "edit").into();
        }
        let (properties, required) = ((self.arguments)(), self.required);
        json!({
            "name": self.name,
            "description": self.description,
            "inputSchema": {"type": "object", "properties": properties, "required": required},
            "annotations": hints,
        })
    }
}

impl Context {
    pub(super) fn workspace(&self) -> Result<Workspace, Error> {
        Workspace::open(Project::find_root(&self.folder)?)
    }

    pub(super) fn editor(&self) -> Result<Editor, Error> {
        Ok(Editor::open(Project::find_root_to_change(&self.folder)?)?.for_model())
    }
}

pub(super) fn read<T: DeserializeOwned>(arguments: &Value) -> Result<T, Error> {
    Ok(Origin::default().read(arguments)?)
}

/// The value of the argument `name`, or an error that says that `action` needs it.
pub(super) fn required<'a, T>(
    value: &'a Option<T>,
    name: &str,
    action: &str,
) -> Result<&'a T, Error> {
    let missing = || {
        Diagnostic::error(Code::MissingKey, format!("`{action}` needs `{name}`"))
            .help("Add it, and call again.")
    };
    Ok(value.as_ref().ok_or_else(missing)?)
}

/// `answer`, with the project's errors added at the start of its `warnings`.
pub(super) fn with_project_errors(answer: impl Answer, workspace: &Workspace) -> Value {
    Value::of(&answer.with_faults(workspace.fault_warnings()))
}
