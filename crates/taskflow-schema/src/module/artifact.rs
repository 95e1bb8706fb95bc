//! The kinds of module that become files or entries of their own.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::value::{comma_list, yes};
use crate::{HarnessKeys, ModuleId, Name, Object, ProjectPath, VariableName};

/// An MCP server.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct McpServer {
    /// The server's key in each harness's list.
    pub name: String,
    /// The entry as Claude Code's `.mcp.json` has it. `${VAR}` and `${VAR:-default}` are inputs.
    pub config: Object,
    /// What is known of the inputs. One that is not listed is secret.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub inputs: Vec<Input>,
    /// Keys of one harness's entry, in its own words.
    #[serde(rename = "for", default, skip_serializing_if = "HarnessKeys::is_empty")]
    pub harness_keys: HarnessKeys,
}

impl McpServer {
    /// A server whose inputs are all secret.
    pub fn new(name: impl Into<String>, config: Object) -> Self {
        Self { name: name.into(), config, inputs: Vec::new(), harness_keys: HarnessKeys::default() }
    }
}

/// A variable that an MCP server needs.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Input {
    /// The `VAR` of `${VAR}`.
    pub name: VariableName,
    /// A short name for people.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// Where to get a value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// A secret is only ever written as a reference to the environment.
    #[serde(default = "yes")]
    pub secret: bool,
}

impl Input {
    /// A secret input.
    pub fn new(name: VariableName) -> Self {
        Self { name, title: None, description: None, secret: true }
    }
}

/// Something that the harness runs at an event.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Hook {
    /// Claude Code's name of the event, such as `PreToolUse`.
    pub event: String,
    /// Which occurrences count, such as `Edit|Write`. Absent means all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub matcher: Option<String>,
    /// A shell command. Absent means: run the script.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
    /// A command to run in its place on Windows, where the harness can choose.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub windows: Option<String>,
    /// Seconds until the harness gives up on it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timeout: Option<u32>,
    /// An executable that is installed with the hook.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub script: Option<Script>,
    /// Further keys of Claude Code's handler, passed through.
    #[serde(default, skip_serializing_if = "Object::is_empty")]
    pub extra: Object,
    /// Keys of one harness's handler, in its own words.
    #[serde(rename = "for", default, skip_serializing_if = "HarnessKeys::is_empty")]
    pub harness_keys: HarnessKeys,
}

impl Hook {
    /// The keys of a handler that say what it runs. The others are options.
    #[doc(hidden)]
    pub const RUN_KEYS: [&str; 8] =
        ["command", "bash", "args", "if", "prompt", "url", "server", "tool"];

    /// Whether `matcher` is another way to write none.
    #[doc(hidden)]
    pub fn matches_all(matcher: &str) -> bool {
        matches!(matcher, "" | "*")
    }

    /// Runs `command` at every `event`.
    pub fn new(event: impl Into<String>, command: impl Into<String>) -> Self {
        Self {
            event: event.into(),
            matcher: None,
            command: Some(command.into()),
            timeout: None,
            windows: None,
            script: None,
            extra: Object::new(),
            harness_keys: HarnessKeys::default(),
        }
    }
}

/// An executable that belongs to a hook.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[cfg_attr(
    feature = "json-schema",
    schemars(extend("oneOf" = crate::json_schema::each_required(["content", "file"])))
)]
#[non_exhaustive]
pub struct Script {
    /// The installed file's name.
    pub name: Name,
    /// Where it is installed. Absent means `.claude/hooks`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub folder: Option<ProjectPath>,
    /// The script's text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub content: Option<String>,
    /// A file beside the definition that holds the text. Loading reads it into `content`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<ProjectPath>,
}

impl Script {
    /// Where scripts are installed unless they say otherwise.
    pub const DEFAULT_FOLDER: &str = ".claude/hooks";

    /// A script in the default folder.
    pub fn new(name: Name, content: impl Into<String>) -> Self {
        Self { name, folder: None, content: Some(content.into()), file: None }
    }

    /// The installed file.
    pub fn path(&self) -> ProjectPath {
        let folder = self.folder.clone().unwrap_or(ProjectPath::literal(Self::DEFAULT_FOLDER));
        folder.join(&self.name).expect("a name is a path segment")
    }
}

/// A skill: its `SKILL.md`, and the other files of its folder.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Skill {
    /// The installed folder's name.
    pub name: Name,
    /// The whole `SKILL.md`.
    pub content: String,
    /// The other files. Only a skill folder has them.
    #[serde(skip)]
    pub files: Vec<SkillFile>,
}

impl Skill {
    /// A skill that is only its `SKILL.md`.
    pub fn new(name: Name, content: impl Into<String>) -> Self {
        Self { name, content: content.into(), files: Vec::new() }
    }
}

/// A supporting file of a skill.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct SkillFile {
    /// Its place in the skill's folder.
    pub path: ProjectPath,
    /// Its content.
    pub bytes: Arc<[u8]>,
    /// Whether it can be run.
    pub executable: bool,
}

impl SkillFile {
    /// A file that is not executable.
    pub fn new(path: ProjectPath, bytes: impl Into<Arc<[u8]>>) -> Self {
        Self { path, bytes: bytes.into(), executable: false }
    }
}

/// An agent that the harness can delegate to.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Subagent {
    /// What the harness calls it.
    pub name: Name,
    /// Its prompt.
    pub content: String,
    /// The only tools that it may use, by Claude Code's names: a list, or one text with commas.
    #[serde(default, deserialize_with = "comma_list", skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "json-schema", schemars(with = "crate::json_schema::OneOrMany<String>"))]
    pub tools: Option<Vec<String>>,
    /// The model, by Claude Code's name or alias.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    /// Whether it must change nothing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub readonly: Option<bool>,
    /// Whether it runs while its caller goes on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub background: Option<bool>,
    /// Sections, includes and bundles of them, composed after `content`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub modules: Vec<ModuleId>,
    /// Its file below Claude Code's or Cursor's agents folder. Absent means `NAME.md`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<ProjectPath>,
    /// Further keys of Claude Code's frontmatter, passed through.
    #[serde(default, skip_serializing_if = "Object::is_empty")]
    pub extra: Object,
    /// Keys of one harness's file, in its own words.
    #[serde(rename = "for", default, skip_serializing_if = "HarnessKeys::is_empty")]
    pub harness_keys: HarnessKeys,
}

impl Subagent {
    /// A subagent with no restrictions.
    pub fn new(name: Name, content: impl Into<String>) -> Self {
        Self {
            name,
            content: content.into(),
            tools: None,
            model: None,
            readonly: None,
            background: None,
            modules: Vec::new(),
            file: None,
            extra: Object::new(),
            harness_keys: HarnessKeys::default(),
        }
    }
}
