//! Short, valid files to start a definition from.

use std::fmt;
use std::str::FromStr;

use taskflow_schema::{Code, DefinitionId, DefinitionKind, Diagnostic, did_you_mean, slug};

/// A kind of definition that can be started: any kind of module, `agent` or `flow`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Scaffold {
    name: &'static str,
    pub(crate) kind: DefinitionKind,
    /// What follows the slug in the new file's path.
    pub(crate) suffix: &'static str,
    pub(crate) template: &'static str,
}

macro_rules! scaffolds {
    ($($name:literal: $kind:ident $suffix:literal $extension:literal,)*) => {
        &[$(Scaffold {
            name: $name,
            kind: DefinitionKind::$kind,
            suffix: concat!($suffix, $extension),
            template: include_str!(concat!("../templates/", $name, $extension)),
        },)*]
    };
}

impl Scaffold {
    /// Every kind.
    pub const ALL: &[Self] = scaffolds! {
        "section": Module "" ".md",
        "include": Module "" ".md",
        "mcp-server": Module "" ".json",
        "hook": Module "" ".json",
        "skill": Module "/SKILL" ".md",
        "subagent": Module "" ".md",
        "bundle": Module "" ".json",
        "status-transition": Module "" ".json",
        "handover": Module "" ".json",
        "permissions": Module "" ".json",
        "agent": Agent "" ".md",
        "flow": Flow "" ".json",
    };

    /// The name by which it is asked for.
    pub fn as_str(self) -> &'static str {
        self.name
    }

    /// The id that a definition of this kind gets from `name`.
    pub fn id(self, name: &str) -> Result<DefinitionId, Diagnostic> {
        let stem = slug(name.strip_prefix("custom:").unwrap_or(name));

        let id = DefinitionId::new(self.kind, &format!("custom:{stem}")).ok();
        id.filter(|_| !is_reserved_stem(&stem)).ok_or_else(|| {
            let message = format!("`{}` cannot be the name of a definition", name.escape_debug());
            Diagnostic::error(Code::InvalidValue, message)
                .help("Use a few words, such as `house-style`.")
        })
    }
}

/// Whether a definition's file cannot be called `stem`. The loader skips a README, and takes a
/// SKILL.md for the mark of a skill's folder.
pub(crate) fn is_reserved_stem(stem: &str) -> bool {
    ["readme", "skill"].contains(&stem)
}

impl FromStr for Scaffold {
    type Err = Diagnostic;

    fn from_str(name: &str) -> Result<Self, Diagnostic> {
        Self::ALL.iter().copied().find(|scaffold| scaffold.name == name).ok_or_else(|| {
            let names = Self::ALL.iter().map(|scaffold| scaffold.name);
            let help = did_you_mean(name, names, "Name a kind of module, `agent` or `flow`.");
            Diagnostic::error(Code::InvalidValue, format!("there is no kind `{name}`")).help(help)
        })
    }
}

impl fmt::Display for Scaffold {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}
