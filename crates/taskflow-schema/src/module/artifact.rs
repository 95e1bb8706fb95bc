//! The kinds of module that become files or entries of their own.

use serde::{Deserialize, Serialize};

use crate::field_shapes::{comma_list, yes};
#[cfg(feature = "json-schema")]
use crate::field_shapes::{each_required, one_or_many_schema};
use crate::{HarnessKeys, ModuleId, Name, Object, ProjectPath, SourceFile, VariableName};

/// An MCP server.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct McpServer {
    /// The server's name, which is its key in each harness's list of MCP servers.
    pub name: String,
    /// The server's entry, as you would write it in Claude Code's `.mcp.json`. Write a variable (an
    /// input) as `${VAR}` or `${VAR:-default}`.
    pub config: Object,
    /// Details of the variables in `config`. A variable that is not listed here counts as secret.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub inputs: Vec<Input>,
    /// Settings for single harnesses, by harness name. Each uses that harness's own keys, and is
    /// merged over the entry that taskflow writes.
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
    /// The variable's name: the `VAR` of `${VAR}`.
    pub name: VariableName,
    /// A short name to show to people.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// What the variable is, and where to get a value for it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// Whether the value is secret. taskflow never writes a secret to a file, only a reference to
    /// the environment variable.
    #[serde(default = "yes")]
    pub secret: bool,
}

impl Input {
    /// A secret input.
    pub fn new(name: VariableName) -> Self {
        Self { name, title: None, description: None, secret: true }
    }
}

/// A command that the harness runs at an event.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Hook {
    /// Claude Code's name of the event, such as `PreToolUse`.
    pub event: String,
    /// Claude Code's matcher, such as `Edit|Write`, which limits when the hook runs. Default: every
    /// time the event happens.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub matcher: Option<String>,
    /// The shell command to run. Default: run the `script`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
    /// The command to run on Windows instead, in harnesses that support a separate one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub windows: Option<String>,
    /// How many seconds the harness waits for the hook.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timeout: Option<u32>,
    /// An executable that is installed with the hook.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub script: Option<Script>,
    /// More keys for Claude Code's hook handler, such as `type`. They are copied as they are.
    #[serde(default, skip_serializing_if = "Object::is_empty")]
    pub extra: Object,
    /// Settings for single harnesses, by harness name. Each uses that harness's own keys, and is
    /// merged over the hook handler that taskflow writes.
    #[serde(rename = "for", default, skip_serializing_if = "HarnessKeys::is_empty")]
    pub harness_keys: HarnessKeys,
}

impl Hook {
    /// The keys of a handler that say what it runs. The others are options.
    pub const RUN_KEYS: [&str; 8] =
        ["command", "bash", "args", "if", "prompt", "url", "server", "tool"];

    /// Whether its handler is a command, and not a prompt, a URL or the like.
    pub fn runs_command(&self) -> bool {
        self.extra.get("type").is_none_or(|kind| kind.as_str() == Some("command"))
    }

    /// Whether `matcher` matches everything, and so means the same as no matcher.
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
    schemars(extend("oneOf" = each_required(["content", "file"])))
)]
#[non_exhaustive]
pub struct Script {
    /// The installed file's name.
    pub name: Name,
    /// The folder to install the script in. Default: `.claude/hooks`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub folder: Option<ProjectPath>,
    /// The script's text. Give either this or `file`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub content: Option<String>,
    /// The file that holds the script's text, relative to the definition. taskflow reads it into
    /// `content`.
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
    /// The whole text of `SKILL.md`, with its frontmatter.
    pub content: String,
    /// The skill's supporting files, by their paths inside its folder. Only a skill that is defined
    /// as a folder has any.
    #[serde(skip)]
    pub files: Vec<SourceFile>,
}

impl Skill {
    /// A skill that is only its `SKILL.md`.
    pub fn new(name: Name, content: impl Into<String>) -> Self {
        Self { name, content: content.into(), files: Vec::new() }
    }
}

/// An agent that the harness can delegate to.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Subagent {
    /// The name by which the harness knows the subagent.
    pub name: Name,
    /// The subagent's prompt.
    pub content: String,
    /// The only tools that the subagent may use, by Claude Code's names: a list, or one string with
    /// commas.
    #[serde(default, deserialize_with = "comma_list", skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "json-schema", schemars(schema_with = "one_or_many_schema::<String>"))]
    pub tools: Option<Vec<String>>,
    /// The model, by Claude Code's name or alias.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    /// Whether the subagent is forbidden to make changes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub readonly: Option<bool>,
    /// Whether the subagent runs in the background while its caller continues.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub background: Option<bool>,
    /// The ids of modules whose text follows `content` in the prompt: sections, includes, and
    /// bundles of those.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub modules: Vec<ModuleId>,
    /// The installed file's path inside the `agents` folder of Claude Code or Cursor. Default:
    /// `NAME.md`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<ProjectPath>,
    /// More keys for the frontmatter of Claude Code's file. They are copied as they are.
    #[serde(default, skip_serializing_if = "Object::is_empty")]
    pub extra: Object,
    /// Settings for single harnesses, by harness name. Each uses that harness's own keys, and is
    /// merged over what taskflow writes.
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
