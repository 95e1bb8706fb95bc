//! A project's `config.json`, and a pack's `pack.json`.

use std::fmt;
use std::str::FromStr;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::checked::{checked_string, serde_as_string};
use crate::id::CUSTOM_PREFIX;
use crate::{
    AgentId, BranchName, CheckName, Code, DefinitionKind, Diagnostic, Diagnostics, Evidence,
    HarnessSet, InvalidText, LandMode, ModuleId, Object, Origin, PackName, Source, StatusId, Value,
    VariableName,
};

/// The newest version of the config and definition formats that this taskflow can read.
///
/// The manifest and tasks have versions of their own.
pub const FORMAT_VERSION: u32 = 1;

/// A project's settings: which definitions to install, and for which harnesses.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Config {
    /// The format version of this file and of the project's definitions.
    #[cfg_attr(feature = "json-schema", schemars(range(min = 1, max = FORMAT_VERSION)))]
    pub version: u32,
    /// The harnesses (coding agents' programs) to install for. Default: `claude` and `cursor`.
    #[serde(default = "default_harnesses")]
    pub harnesses: HarnessSet,
    /// The flows, agents and modules to install, such as `flow:default`. `agent:*` means all of the
    /// project's own agents.
    #[serde(default)]
    pub install: Vec<Item>,
    /// Modules to add to an agent or a subagent without ejecting it. Each key is the id of one. The
    /// key `*` means every agent that gets the baseline.
    #[serde(default, deserialize_with = "extensions")]
    #[cfg_attr(feature = "json-schema", schemars(schema_with = "extensions_schema"))]
    pub extend: IndexMap<AgentId, Vec<ModuleId>>,
    /// Values for the variables that MCP servers need, by variable name. Not for secrets, which
    /// stay in the environment.
    #[serde(default)]
    pub inputs: IndexMap<VariableName, String>,
    /// When a prompt holds the text of an included file instead of an `@path` line.
    #[serde(default)]
    pub includes: Includes,
    /// Whether turns and gates bind. With `false`, a move out of turn or through a closed gate
    /// only gets a warning.
    #[serde(default = "yes")]
    pub enforce_gates: bool,
    /// Whether Claude Code may run the commands of the built-in prompts without asking for
    /// permission, apart from those that run checks.
    #[serde(default)]
    pub preapprove: bool,
    /// The versions of taskflow that may be used in this project, as a semver range such as `^0.1`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub requires: Option<String>,
    /// The packs that the project has a copy of, by name. `taskflow pack` writes these entries.
    #[serde(default)]
    pub packs: IndexMap<PackName, PackPin>,
    /// The warnings that you accept. They are not shown, and do not fail `taskflow check --strict`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub accept: Vec<Accepted>,
    /// The checks that `taskflow verify` runs. Each key is a name, and its value is a shell command
    /// such as `npm test`.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub checks: IndexMap<CheckName, String>,
    /// For each status, what a task needs before it can move there. Applies
    /// to every flow.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub evidence: IndexMap<StatusId, Evidence>,
    /// The git remote through which clones share their tasks. Each command that takes work or hands
    /// it on syncs with it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub task_remote: Option<String>,
    /// The branch that tasks start from and land in. Default: the remote's default branch, or else
    /// the clone's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub base: Option<BranchName>,
    /// How `taskflow land` brings work into the base branch. Default: `pull-request` with a remote,
    /// and `merge` with none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub land: Option<LandMode>,
    /// The folder for the worktrees that taskflow makes, from the top of the main checkout.
    /// Default: `NAME.worktrees`, beside that checkout.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub worktrees: Option<String>,
    /// A shell command that makes a new worktree ready for the checks, such as `npm ci`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub setup: Option<String>,
    /// Whether hooks keep a log of the sessions in each clone, by which an abandoned claim is known.
    #[serde(default = "yes")]
    pub sessions: bool,
    /// Values for templates, which read them as `vars.NAME`.
    #[serde(default, skip_serializing_if = "Object::is_empty")]
    pub vars: Object,
}

impl Config {
    /// Reads a `config.json`, and refuses one that this version of taskflow must not act on.
    pub fn read(source: &Source) -> Result<Self, Diagnostics> {
        let origin = source.origin();
        let value = source.json()?;
        check_requirement(&value, &origin, "project", "change `requires`")?;
        let config: Self = origin.read_versioned(&value, FORMAT_VERSION)?;
        if config.harnesses == HarnessSet::NONE {
            let error = Diagnostic::error(Code::InvalidValue, "`harnesses` names no harness")
                .at(origin.locate("harnesses"))
                .help("Name one, or remove the key to mean `claude` and `cursor`.");
            return Err(error.into());
        }
        if let Some((name, _)) = config.checks.iter().find(|(_, command)| command.trim().is_empty())
        {
            let error =
                Diagnostic::error(Code::InvalidValue, format!("the check `{name}` has no command"))
                    .at(origin.locate(&format!("checks/{name}")))
                    .help("Give it one, such as `cargo test`. An empty one would always pass.");
            return Err(error.into());
        }
        Ok(config)
    }
}

fn yes() -> bool {
    true
}

impl Default for Config {
    fn default() -> Self {
        Self {
            version: FORMAT_VERSION,
            harnesses: default_harnesses(),
            install: Vec::new(),
            extend: IndexMap::new(),
            inputs: IndexMap::new(),
            includes: Includes::Auto,
            enforce_gates: true,
            preapprove: false,
            requires: None,
            packs: IndexMap::new(),
            accept: Vec::new(),
            checks: IndexMap::new(),
            evidence: IndexMap::new(),
            task_remote: None,
            base: None,
            land: None,
            worktrees: None,
            setup: None,
            sessions: true,
            vars: Object::new(),
        }
    }
}

/// A warning that a team has read and accepted.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Accepted {
    /// The warning's code, such as `not-expressible`.
    pub code: String,
    /// The definition that the warning is about. Default: any definition.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<Reference>,
    /// Why the warning is acceptable, as a note for whoever reads the config.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

/// When a prompt holds the text of an included file instead of an `@path` line.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Includes {
    /// Only where a harness that reads the prompt does not expand `@path` lines.
    #[default]
    Auto,
    /// In every prompt.
    Inline,
}

checked_string! {
    /// A reference to a definition. The kind and `custom:` may be left off if only one definition
    /// matches.
    Reference,
    what: "reference",
    rule: "`flow:ID`, `agent:ID`, `module:ID`, `agent:*` or `module:*`",
    check: |text: &str| {
        DefinitionKind::split(text).map_or(text, |(_, id)| id).parse::<ModuleId>().is_ok()
    },
    pattern: "^((flow|agent|module):)?(custom:[a-z0-9][a-z0-9-]*|[a-z0-9][a-z0-9/-]*)$",
}

impl Reference {
    /// Whether this reference is one of the ways to write `id`.
    pub fn fits(&self, id: &crate::DefinitionId) -> bool {
        let (kind, name) = DefinitionKind::split(&self.0).unwrap_or((id.kind(), &self.0));
        kind == id.kind()
            && [id.as_str(), id.as_str().trim_start_matches(CUSTOM_PREFIX)].contains(&name)
    }
}

/// One entry of an `install` list.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Item {
    /// All of the project's own definitions of a kind, written `agent:*`.
    All(DefinitionKind),
    /// One definition.
    One(Reference),
}

impl FromStr for Item {
    type Err = InvalidText;

    fn from_str(text: &str) -> Result<Self, InvalidText> {
        match DefinitionKind::split(text) {
            Some((kind, "*")) => Ok(Self::All(kind)),
            _ => text.parse().map(Self::One),
        }
    }
}

impl From<&crate::DefinitionId> for Item {
    fn from(id: &crate::DefinitionId) -> Self {
        Self::One(Reference(id.to_string().into()))
    }
}

impl fmt::Display for Item {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::All(kind) => write!(f, "{kind}:*"),
            Self::One(reference) => reference.fmt(f),
        }
    }
}

serde_as_string!(Item);

/// Where the project's copy of a pack came from, and a hash of its files.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct PackPin {
    /// The URL of the pack's git repository.
    pub url: String,
    /// The branch, tag or commit that updates follow. Default: the repository's default branch.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rev: Option<String>,
    /// The commit that the project's copy was taken from.
    pub commit: String,
    /// The SHA-256 hash of the files in the project's copy.
    pub hash: String,
    /// The definitions in the pack's `install` list that this project has uninstalled.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub skip: Vec<Reference>,
}

impl PackPin {
    /// A pin that follows the repository's default branch.
    pub fn new(url: String, commit: String, hash: String) -> Self {
        Self { url, rev: None, commit, hash, skip: Vec::new() }
    }
}

/// The settings of a pack: definitions that several projects share through a git repository.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct PackManifest {
    /// The default name of the pack in a project that adds it.
    pub name: Option<PackName>,
    /// What the pack is for.
    pub description: Option<String>,
    /// The pack's own version, such as `1.4.0`. It is only shown to people.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    /// The versions of taskflow that can use the pack, as a semver range such as `^0.1`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub requires: Option<String>,
    /// The definitions to install in a project that adds the pack. Here `agent:*` means all of the
    /// pack's own agents.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub install: Vec<Item>,
    /// The pack's definitions that a project cannot override.
    #[serde(default)]
    pub locked: Vec<Reference>,
    /// The modules that the pack adds to the baseline, which every agent gets unless it opts out.
    #[serde(default)]
    pub baseline: Vec<ModuleId>,
    /// Modules to add to an agent or a subagent, as in a project's `extend`, whose own come after
    /// these.
    #[serde(default, deserialize_with = "extensions", skip_serializing_if = "IndexMap::is_empty")]
    #[cfg_attr(feature = "json-schema", schemars(schema_with = "extensions_schema"))]
    pub extend: IndexMap<AgentId, Vec<ModuleId>>,
    /// Default values for the `vars` of a project's config.
    #[serde(default, skip_serializing_if = "Object::is_empty")]
    pub vars: Object,
}

impl PackManifest {
    /// Reads a `pack.json`, and refuses one that this version of taskflow must not act on.
    pub fn read(source: &Source) -> Result<Self, Diagnostics> {
        let (origin, value) = (source.origin(), source.json()?);
        check_requirement(&value, &origin, "pack", "use another revision of the pack")?;
        origin.read(&value)
    }
}

/// A key of `extend`: an id, or `*`.
#[derive(PartialEq, Eq, Hash, Deserialize)]
#[serde(try_from = "String")]
struct ExtendKey(AgentId);

impl TryFrom<String> for ExtendKey {
    type Error = InvalidText;

    fn try_from(key: String) -> Result<Self, InvalidText> {
        let every = AgentId::every();
        if key == every.as_str() { Ok(Self(every)) } else { key.parse().map(Self) }
    }
}

fn extensions<'de, D: serde::Deserializer<'de>>(
    deserializer: D,
) -> Result<IndexMap<AgentId, Vec<ModuleId>>, D::Error> {
    let by_key = IndexMap::<ExtendKey, Vec<ModuleId>>::deserialize(deserializer)?;
    Ok(by_key.into_iter().map(|(ExtendKey(id), modules)| (id, modules)).collect())
}

#[cfg(feature = "json-schema")]
fn extensions_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
    schemars::json_schema!({
        "type": "object",
        "propertyNames": { "anyOf": [generator.subschema_for::<AgentId>(), { "const": "*" }] },
        "additionalProperties": generator.subschema_for::<Vec<ModuleId>>(),
    })
}

fn default_harnesses() -> HarnessSet {
    HarnessSet::BOTH
}

/// Checks that this taskflow is in the file's `requires` range. Call it before reading the other
/// keys, because a file for a newer version may have keys that this one would report as unknown.
fn check_requirement(
    file: &Value,
    origin: &Origin,
    subject: &str,
    remedy: &str,
) -> Result<(), Diagnostic> {
    let Some(range) = file.get("requires").and_then(Value::as_str) else { return Ok(()) };
    let running = env!("CARGO_PKG_VERSION");
    let requirement = semver::VersionReq::parse(range).map_err(|error| {
        let message = format!("`{}` is not a semver range: {error}", range.escape_debug());
        Diagnostic::error(Code::InvalidValue, message)
            .at(origin.locate("requires"))
            .help("Write a range such as `^0.1` or `>=0.1, <0.3`.")
    })?;
    if semver::Version::parse(running).is_ok_and(|version| requirement.matches(&version)) {
        return Ok(());
    }
    let message = format!("this {subject} requires taskflow {range}, and this is {running}");
    Err(Diagnostic::error(Code::WrongTaskflowVersion, message)
        .at(origin.locate("requires"))
        .help(format!("Install a version in that range, or {remedy}.")))
}
