//! Agents: lists of modules, and how their prompts are installed.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::checked::serde_as_string;
use crate::value::{is_default, is_true, one_or_many, yes};
use crate::{
    AgentId, CommandName, Harness, HarnessKeys, HarnessSet, InvalidText, ModuleId, Object,
    ProjectPath,
};

/// A role, composed from modules.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[cfg_attr(
    feature = "json-schema",
    schemars(extend("anyOf" = crate::json_schema::each_required(["modules", "body"])))
)]
#[non_exhaustive]
pub struct Agent {
    /// What flows and handovers call it.
    pub id: AgentId,
    /// A short name for people.
    pub title: String,
    /// What the harness shows beside its command. Absent means the title.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// Module ids in prompt order. `self` stands for the agent's own body.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "json-schema", schemars(with = "Vec<ModuleId>"))]
    pub modules: Vec<AgentPart>,
    /// The subagent modules that it may delegate to, installed with it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub subagents: Vec<ModuleId>,
    /// Whether it inherits the baseline modules. Only an agent outside every flow may decline.
    #[serde(default = "yes", skip_serializing_if = "is_true")]
    pub baseline: bool,
    /// How its prompt is installed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub command: Command,
    /// Whether its text is a template, which sees the config's `vars` and the `harness`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub template: bool,
    /// Text of its own, placed first or where `modules` says `self`.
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

    /// The name by which it is invoked: `command.name`, or else its id without `custom:`.
    pub fn command_name(&self) -> Result<CommandName, InvalidText> {
        self.command.name.clone().map_or_else(|| self.id.bare().replace('/', ":").parse(), Ok)
    }

    /// What a person types in `harness` to start it, if it has a command there.
    pub fn invocation(&self, harness: Harness) -> Option<String> {
        let command = &self.command;
        let name = self
            .command_name()
            .ok()
            .filter(|_| command.install && command.target.contains(harness))?;
        match (harness, command.form) {
            (_, CommandForm::Rule) | (Harness::Gemini | Harness::OpenCode, CommandForm::Skill) => {
                None
            }
            (Harness::Claude | Harness::Gemini, CommandForm::Command) => Some(format!("/{name}")),
            (Harness::Codex, _) => Some(format!("${}", name.flat())),
            _ => Some(format!("/{}", name.flat())),
        }
    }

    /// The harness to show its prompt for: the first of `enabled` that gets it, else its first target.
    #[doc(hidden)]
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
    /// Whether a prompt file is written at all.
    #[serde(default = "yes", skip_serializing_if = "is_true")]
    pub install: bool,
    /// What the harness takes the prompt for.
    #[serde(rename = "as", default, skip_serializing_if = "is_default")]
    pub form: CommandForm,
    /// The name by which it is invoked. Absent means the id without `custom:`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<CommandName>,
    /// The one folder of the project in which a rule applies. Its `globs` then start there.
    #[serde(default, deserialize_with = "folder", skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "json-schema", schemars(with = "Option<String>"))]
    pub folder: Option<ProjectPath>,
    /// The files that a rule applies to. Empty means always.
    #[serde(default, deserialize_with = "one_or_many", skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "json-schema", schemars(with = "crate::json_schema::OneOrMany<String>"))]
    pub globs: Vec<String>,
    /// The harnesses that get the prompt. Absent means all.
    #[serde(default, skip_serializing_if = "HarnessSet::is_all")]
    pub target: HarnessSet,
    /// Further keys of Claude Code's frontmatter, passed through.
    #[serde(default, skip_serializing_if = "Object::is_empty")]
    pub extra: Object,
    /// Keys of one harness's file, in its own words.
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

/// Takes `./services/api/` too, as a shell completes it.
fn folder<'de, D: serde::Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<ProjectPath>, D::Error> {
    let parse = |text: &str| text.trim_start_matches("./").trim_end_matches('/').parse();
    let text = Option::<String>::deserialize(deserializer)?;
    text.as_deref().map(parse).transpose().map_err(serde::de::Error::custom)
}

/// What a harness takes an agent's prompt for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum CommandForm {
    /// Something that a person types.
    #[default]
    Command,
    /// Something that the model loads when it fits.
    Skill,
    /// Instructions that always apply, or apply to some files.
    Rule,
}
