//! A project's `config.json`, and a pack's `pack.json`.

use std::fmt;
use std::str::FromStr;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::checked::{checked_string, serde_as_string};
use crate::{
    AgentId, CheckName, DefinitionKind, Diagnostic, Diagnostics, Evidence, HarnessSet, InvalidText,
    ModuleId, Object, Origin, PackName, Source, StatusId, Value, VariableName,
};

/// The newest version of the config and definition formats that this release reads.
///
/// The manifest and tasks have versions of their own.
pub const FORMAT_VERSION: u32 = 1;

/// Where a project keeps its config.
pub const CONFIG_PATH: &str = ".taskflow/config.json";

/// What to install, and for whom.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Config {
    /// The version of this format, and of the definitions.
    #[cfg_attr(feature = "json-schema", schemars(range(min = 1, max = FORMAT_VERSION)))]
    pub version: u32,
    /// The harnesses to install for.
    #[serde(default = "both")]
    pub harnesses: HarnessSet,
    /// The flows, agents and modules to install.
    #[serde(default)]
    pub install: Vec<Item>,
    /// Modules that are added to an agent or a subagent without ejecting it, by its id. Those
    /// under `*` are added to every agent that has the baseline.
    #[serde(default, deserialize_with = "extensions")]
    #[cfg_attr(feature = "json-schema", schemars(schema_with = "crate::json_schema::extensions"))]
    pub extend: IndexMap<AgentId, Vec<ModuleId>>,
    /// Values of the inputs that are not secret.
    #[serde(default)]
    pub inputs: IndexMap<VariableName, String>,
    /// When an included file's text takes the place of its `@` line.
    #[serde(default)]
    pub includes: Includes,
    /// Whether turns and gated handovers bind.
    #[serde(default)]
    pub enforce_gates: bool,
    /// Whether Claude Code may run `taskflow advance` and the everyday `task` commands unasked.
    #[serde(default)]
    pub preapprove: bool,
    /// The versions of taskflow that may be used, as a semver range.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub requires: Option<String>,
    /// The vendored packs, as `taskflow pack` records them.
    #[serde(default)]
    pub packs: IndexMap<PackName, PackPin>,
    /// The warnings that are known, and are neither shown nor counted by `check --strict`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub accept: Vec<Accepted>,
    /// The shell commands that `taskflow verify` runs, by name.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub checks: IndexMap<CheckName, String>,
    /// What must be shown before a task of any flow may reach a status.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub evidence: IndexMap<StatusId, Evidence>,
    /// The git remote that `taskflow task sync` uses unless it is given one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub task_remote: Option<String>,
    /// The values that templates see as `vars`.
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
            let error = Diagnostic::error("invalid-value", "`harnesses` names no harness")
                .at(origin.locate("harnesses"))
                .help("Name one, or remove the key to mean `claude` and `cursor`.");
            return Err(error.into());
        }
        if let Some((name, _)) = config.checks.iter().find(|(_, command)| command.trim().is_empty())
        {
            let error =
                Diagnostic::error("invalid-value", format!("the check `{name}` has no command"))
                    .at(origin.locate(&format!("checks/{name}")))
                    .help("Give it one, such as `cargo test`. An empty one would always pass.");
            return Err(error.into());
        }
        Ok(config)
    }
}

impl Default for Config {
    fn default() -> Self {
        Self {
            version: FORMAT_VERSION,
            harnesses: both(),
            install: Vec::new(),
            extend: IndexMap::new(),
            inputs: IndexMap::new(),
            includes: Includes::Auto,
            enforce_gates: false,
            preapprove: false,
            requires: None,
            packs: IndexMap::new(),
            accept: Vec::new(),
            checks: IndexMap::new(),
            evidence: IndexMap::new(),
            task_remote: None,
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
    /// The definition that it is about. Absent means any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<Reference>,
    /// Why it is acceptable, for whoever reads the config.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

/// When an included file's text takes the place of its `@` line.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Includes {
    /// In every file that some harness reads without expanding `@` lines.
    #[default]
    Auto,
    /// Everywhere.
    Inline,
}

checked_string! {
    /// An id whose kind, and whose `custom:`, may be left off when only one definition fits.
    Reference,
    what: "item",
    rule: "`flow:ID`, `agent:ID`, `module:ID`, `agent:*` or `module:*`",
    check: |text: &str| {
        DefinitionKind::split(text).map_or(text, |(_, id)| id).parse::<ModuleId>().is_ok()
    },
    pattern: "^((flow|agent|module):)?(custom:[a-z0-9][a-z0-9-]*|[a-z0-9][a-z0-9/-]*)$",
}

impl Reference {
    /// Whether it is a way to write `id`.
    #[doc(hidden)]
    pub fn fits(&self, id: &crate::DefinitionId) -> bool {
        let (kind, name) = DefinitionKind::split(&self.0).unwrap_or((id.kind(), &self.0));
        kind == id.kind()
            && [id.as_str(), id.as_str().trim_start_matches("custom:")].contains(&name)
    }
}

/// Something chosen for install.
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

/// Where a vendored pack came from, and what it held.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct PackPin {
    /// The git repository.
    pub url: String,
    /// The branch, tag or commit that updates follow. Absent means the default branch.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rev: Option<String>,
    /// The commit that was vendored.
    pub commit: String,
    /// The SHA-256 of the vendored files.
    pub hash: String,
    /// The items of the pack's `install` that this project has uninstalled.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub skip: Vec<Reference>,
}

impl PackPin {
    /// A pin that follows the repository's default branch.
    pub fn new(url: String, commit: String, hash: String) -> Self {
        Self { url, rev: None, commit, hash, skip: Vec::new() }
    }
}

/// A pack's `pack.json`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct PackManifest {
    /// The name that the pack suggests for itself.
    pub name: Option<PackName>,
    /// For browsing.
    pub description: Option<String>,
    /// The pack's own version, for people, such as `1.4.0`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    /// The versions of taskflow that can use it, as a semver range.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub requires: Option<String>,
    /// The items that arrive with it. Here `agent:*` means all of the pack's own agents.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub install: Vec<Item>,
    /// The pack's definitions that a project cannot override.
    #[serde(default)]
    pub locked: Vec<Reference>,
    /// The modules that every agent inherits.
    #[serde(default)]
    pub baseline: Vec<ModuleId>,
    /// Defaults for the config's `vars`.
    #[serde(default, skip_serializing_if = "Object::is_empty")]
    pub vars: Object,
}

/// A value's numbers are finite, so each equals itself.
impl Eq for PackManifest {}

impl PackManifest {
    /// Reads a `pack.json`, and refuses one that this version of taskflow must not act on.
    pub fn read(source: &Source) -> Result<Self, Diagnostics> {
        let (origin, value) = (source.origin(), source.json()?);
        check_requirement(&value, &origin, "pack", "use another revision of the pack")?;
        origin.read(&value)
    }
}

/// A key of `extend`.
#[derive(PartialEq, Eq, Hash, Deserialize)]
#[serde(try_from = "String")]
struct Extended(AgentId);

impl TryFrom<String> for Extended {
    type Error = InvalidText;

    fn try_from(key: String) -> Result<Self, InvalidText> {
        let every = AgentId::every();
        if key == every.as_str() { Ok(Self(every)) } else { key.parse().map(Self) }
    }
}

fn extensions<'de, D: serde::Deserializer<'de>>(
    deserializer: D,
) -> Result<IndexMap<AgentId, Vec<ModuleId>>, D::Error> {
    let by_key = IndexMap::<Extended, Vec<ModuleId>>::deserialize(deserializer)?;
    Ok(by_key.into_iter().map(|(Extended(id), modules)| (id, modules)).collect())
}

fn both() -> HarnessSet {
    HarnessSet::BOTH
}

/// Call this before the file's other keys are read, since a later release may have added some.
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
        Diagnostic::error("invalid-value", message)
            .at(origin.locate("requires"))
            .help("Write a range such as `^0.1` or `>=0.1, <0.3`.")
    })?;
    if semver::Version::parse(running).is_ok_and(|version| requirement.matches(&version)) {
        return Ok(());
    }
    let message = format!("this {subject} requires taskflow {range}, and this is {running}");
    Err(Diagnostic::error("wrong-taskflow-version", message)
        .at(origin.locate("requires"))
        .help(format!("Install a version in that range, or {remedy}.")))
}
