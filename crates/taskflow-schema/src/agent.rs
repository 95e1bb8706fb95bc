//! Agents: lists of modules, and how their prompts are installed.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::checked::serde_as_string;
#[cfg(feature = "json-schema")]
use crate::field_shapes::{each_required, one_or_many_schema};
use crate::field_shapes::{is_default, is_true, one_or_many, yes};
use crate::{
    AgentId, CommandName, Harness, HarnessKeys, HarnessSet, InvalidText, ModuleId, Object,
    ProjectPath,
};

/// A prompt that is composed of modules. It is installed as a slash command, a skill or a rule.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[cfg_attr(
    feature = "json-schema",
    schemars(extend("anyOf" = each_required(["modules", "body"])))
)]
#[non_exhaustive]
pub struct Agent {
    /// The id by which flows and handovers refer to the agent, such as `custom:writer`.
    pub id: AgentId,
    /// A short name to show in lists.
    pub title: String,
    /// The text that the harness shows beside the agent's command. Default: the title.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// The ids of the agent's modules, in prompt order. `self` stands for the agent's own `body`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "json-schema", schemars(with = "Vec<ModuleId>"))]
    pub modules: Vec<AgentPart>,
    /// The ids of the subagent modules that the agent may delegate to. They are installed with it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub subagents: Vec<ModuleId>,
    /// Whether the agent gets the baseline: the modules that every agent gets by default. An agent
    /// that is in a flow cannot opt out.
    #[serde(default = "yes", skip_serializing_if = "is_true")]
    pub baseline: bool,
    /// How the agent's prompt is installed. Default: as a slash command, for every harness.
    #[serde(default, skip_serializing_if = "is_default")]
    pub command: Command,
    /// Whether the agent's text is a Jinja template. A template can use `harness` and the config's
    /// `vars`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub template: bool,
    /// The agent's own prompt text. It goes where `modules` lists `self`, or else before those
    /// modules.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub body: Option<String>,
}

impl Agent {
    /// An agent that inherits the baseline and is installed as a command.
    pub fn new(
        id: AgentId,
        title: impl Into<String>,
        modules: impl IntoIterator<Item = ModuleId>,
    ) -> Self {
        Self {
            id,
            title: title.into(),
            description: None,
            modules: modules.into_iter().map(AgentPart::Module).collect(),
            subagents: Vec::new(),
            baseline: true,
            command: Command::default(),
            template: false,
            body: None,
        }
    }

    /// The name of the agent's command: `command.name`, or else its id without `custom:`.
    pub fn command_name(&self) -> Result<CommandName, InvalidText> {
        self.command.name.clone().map_or_else(|| self.id.bare().replace('/', ":").parse(), Ok)
    }

    /// What a person types in `harness` to start it, if it has a command there.
    pub fn invocation(&self, harness: Harness) -> Option<String> {
        let command = &self.command;
        let is_installed = command.install && command.target.contains(harness);
        let name = self.command_name().ok().filter(|_| is_installed)?;
        match (harness, command.form) {
            (_, CommandForm::Rule) => None,
            (Harness::Gemini | Harness::OpenCode, CommandForm::Skill) => None,
            (Harness::Claude | Harness::Gemini, CommandForm::Command) => Some(format!("/{name}")),
            (Harness::Codex, _) => Some(format!("${}", name.flat())),
            _ => Some(format!("/{}", name.flat())),
        }
    }

    /// The harness whose version of the prompt is shown by default: the first target that is in
    /// `enabled`, or else the first target.
    pub fn first_harness(&self, enabled: HarnessSet) -> Option<Harness> {
        let target = self.command.target;
        (target & enabled).iter().chain(target.iter()).next()
    }

    /// Whether the baseline modules are part of its prompt. Rules inherit nothing.
    pub fn inherits_baseline(&self) -> bool {
        self.baseline && self.command.form != CommandForm::Rule
    }
}

/// One entry of an agent's `modules`.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum AgentPart {
    /// The agent's own body, written `self`.
    Body,
    /// A module.
    Module(ModuleId),
}

impl FromStr for AgentPart {
    type Err = InvalidText;

    fn from_str(text: &str) -> Result<Self, InvalidText> {
        if text == "self" { Ok(Self::Body) } else { text.parse().map(Self::Module) }
    }
}

impl fmt::Display for AgentPart {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Body => f.pad("self"),
            Self::Module(id) => id.fmt(f),
        }
    }
}

serde_as_string!(AgentPart);

/// How an agent's prompt is installed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Command {
    /// Whether `taskflow install` writes a file for the prompt. If not, `taskflow compose` still
    /// prints it.
    #[serde(default = "yes", skip_serializing_if = "is_true")]
    pub install: bool,
    /// Whether the prompt is installed as a slash command, a skill or a rule. Default: `command`.
    #[serde(rename = "as", default, skip_serializing_if = "is_default")]
    pub form: CommandForm,
    /// The name of the command, skill or rule. Default: the agent's id without `custom:`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<CommandName>,
    /// For a rule: the folder of the project in which it applies. `globs` are then relative to that
    /// folder.
    #[serde(default, deserialize_with = "folder", skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "json-schema", schemars(with = "Option<String>"))]
    pub folder: Option<ProjectPath>,
    /// For a rule: the files that it applies to, such as `src/**/*.rs`. Default: all files.
    #[serde(default, deserialize_with = "one_or_many", skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "json-schema", schemars(schema_with = "one_or_many_schema::<String>"))]
    pub globs: Vec<String>,
    /// The harnesses to install the prompt for. Default: all.
    #[serde(default, skip_serializing_if = "HarnessSet::is_all")]
    pub target: HarnessSet,
    /// More keys for the frontmatter of Claude Code's file, such as `model`. They are copied as
    /// they are.
    #[serde(default, skip_serializing_if = "Object::is_empty")]
    pub extra: Object,
    /// Settings for single harnesses, by harness name. Each uses that harness's own keys, and is
    /// merged over what taskflow writes.
    #[serde(rename = "for", default, skip_serializing_if = "HarnessKeys::is_empty")]
    pub harness_keys: HarnessKeys,
}

impl Default for Command {
    fn default() -> Self {
        Self {
            install: true,
            form: CommandForm::Command,
            name: None,
            folder: None,
            globs: Vec::new(),
            target: HarnessSet::ALL,
            extra: Object::new(),
            harness_keys: HarnessKeys::default(),
        }
    }
}

/// Reads `command.folder`. Also accepts `./services/api/`, which is how a shell completes a path.
fn folder<'de, D: serde::Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<ProjectPath>, D::Error> {
    let parse = |text: &str| text.trim_start_matches("./").trim_end_matches('/').parse();
    let text = Option::<String>::deserialize(deserializer)?;
    text.as_deref().map(parse).transpose().map_err(serde::de::Error::custom)
}

/// The form in which an agent's prompt is installed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum CommandForm {
    /// A slash command, which a person types.
    #[default]
    Command,
    /// A skill, which the model loads when it is relevant.
    Skill,
    /// A rule: instructions that apply always, or to some files.
    Rule,
}
