//! The module union: the small validated units that agents are made of.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::value::{comma_list, is_default, one_or_many};
use crate::{AgentId, HarnessSet, ModuleId, Name, Object, ProjectPath, StatusId, VariableName};

/// One small unit of prompt text, configuration or routing.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Module {
    /// What other definitions call it.
    pub id: ModuleId,
    /// A short name for people.
    pub title: String,
    /// For browsing. Only a subagent's reaches a harness, which delegates by it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// The harnesses whose files carry the module. Absent means all.
    #[serde(default, skip_serializing_if = "HarnessSet::is_all")]
    pub target: HarnessSet,
    /// What the module contributes.
    #[serde(flatten)]
    pub kind: ModuleKind,
}

impl Module {
    /// A module for every harness, with no description.
    pub fn new(id: ModuleId, title: impl Into<String>, kind: impl Into<ModuleKind>) -> Self {
        let (title, kind) = (title.into(), kind.into());
        Self { id, title, description: None, target: HarnessSet::ALL, kind }
    }
}

macro_rules! module_kinds {
    ($($(#[$doc:meta])* $name:literal => $kind:ident,)*) => {
        /// What a module contributes.
        #[derive(Debug, Clone, PartialEq, Serialize)]
        #[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
        #[serde(tag = "kind")]
        #[non_exhaustive]
        pub enum ModuleKind {
            $($(#[$doc])* #[serde(rename = $name)] $kind($kind),)*
        }

        impl ModuleKind {
            /// Every value of `kind`.
            pub const NAMES: &[&str] = &[$($name),*];

            /// The value of `kind` in a definition.
            pub fn name(&self) -> &'static str {
                match self {
                    $(Self::$kind(_) => $name,)*
                }
            }

            /// Reads the fields of the kind called `name`, if there is such a kind.
            pub(crate) fn read(name: &str, fields: &mut crate::value::Fields<'_>) -> Option<Self> {
                match name {
                    $($name => fields.read().map(Self::$kind),)*
                    _ => None,
                }
            }
        }

        $(impl From<$kind> for ModuleKind {
            fn from(kind: $kind) -> Self {
                Self::$kind(kind)
            }
        })*
    };
}

module_kinds! {
    /// Prompt text.
    "section" => Section,
    /// A file whose text joins the prompt.
    "include" => Include,
    /// An MCP server.
    "mcp-server" => McpServer,
    /// A command that the harness runs at an event.
    "hook" => Hook,
    /// A skill.
    "skill" => Skill,
    /// An agent that the harness can delegate to.
    "subagent" => Subagent,
    /// A list of other modules.
    "bundle" => Bundle,
    /// A status that an agent may leave a task in.
    "status-transition" => Transition,
    /// The agent that takes a task next.
    "handover" => Handover,
}

/// Prompt text: a heading, a body, or both.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Section {
    /// A whole line, with its `#`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub heading: Option<String>,
    /// The text, which is never trimmed or reflowed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub body: Option<String>,
    /// Whether a body without a heading follows the previous body with no blank line between.
    #[serde(default = "yes")]
    pub continues: bool,
}

impl Section {
    /// A paragraph of its own.
    pub fn new(body: impl Into<String>) -> Self {
        Self { heading: None, body: Some(body.into()), continues: false }
    }

    /// The same section under `heading`, a whole line with its `#`.
    #[must_use]
    pub fn with_heading(self, heading: impl Into<String>) -> Self {
        Self { heading: Some(heading.into()), ..self }
    }
}

/// The line `@ref`, or the file's text where a harness would not expand that line.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Include {
    /// The file, from the project's root.
    #[serde(rename = "ref")]
    pub path: ProjectPath,
    /// The file's text, if taskflow is to install it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub content: Option<String>,
}

impl Include {
    /// Includes a file that the project already has.
    pub fn new(path: ProjectPath) -> Self {
        Self { path, content: None }
    }
}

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
}

impl McpServer {
    /// A server whose inputs are all secret.
    pub fn new(name: impl Into<String>, config: Object) -> Self {
        Self { name: name.into(), config, inputs: Vec::new() }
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
    /// Seconds until the harness gives up on it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timeout: Option<u32>,
    /// An executable that is installed with the hook.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub script: Option<Script>,
    /// Further keys of Claude Code's handler, passed through.
    #[serde(default, skip_serializing_if = "Object::is_empty")]
    pub extra: Object,
}

impl Hook {
    /// Runs `command` at every `event`.
    pub fn new(event: impl Into<String>, command: impl Into<String>) -> Self {
        Self {
            event: event.into(),
            matcher: None,
            command: Some(command.into()),
            timeout: None,
            script: None,
            extra: Object::new(),
        }
    }
}

/// An executable that belongs to a hook.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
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
    #[cfg_attr(
        feature = "json-schema",
        schemars(with = "Option<crate::json_schema::OneOrMany<String>>")
    )]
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
        }
    }
}

/// A list of modules that is spliced in wherever the bundle is listed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Bundle {
    /// The members, in order.
    #[cfg_attr(feature = "json-schema", schemars(length(min = 1)))]
    pub modules: Vec<ModuleId>,
}

impl Bundle {
    /// A bundle of `modules`.
    pub fn new(modules: impl IntoIterator<Item = ModuleId>) -> Self {
        Self { modules: modules.into_iter().collect() }
    }
}

/// A status that an agent may leave a task in.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Transition {
    /// The agent that lists this module.
    pub agent: AgentId,
    /// The new status.
    pub sets: StatusId,
    /// The statuses that it may leave. None means any that is not terminal.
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
}

impl Handover {
    /// A gated handover on any status.
    pub fn new(to: AgentId) -> Self {
        Self { to, on: None, mode: HandoverMode::Gated, when: None, label: None }
    }
}

/// Whether a handover waits for a person.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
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

pub(crate) fn yes() -> bool {
    true
}
