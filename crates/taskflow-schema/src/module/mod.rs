//! The module union: the small validated units that agents are made of.

mod artifact;
mod permissions;
mod routing;
mod text;

use serde::{Deserialize, Serialize};

pub use artifact::{Hook, Input, McpServer, Script, Skill, SkillFile, Subagent};
pub use permissions::{PermissionRule, Permissions};
pub use routing::{Handover, HandoverMode, Transition};
pub use text::{Include, Section};

use crate::{HarnessSet, ModuleId};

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
    /// Whether its text is a template, which sees the config's `vars` and the `harness`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub template: bool,
    /// What the module contributes.
    #[serde(flatten)]
    pub kind: ModuleKind,
}

impl Module {
    /// A module for every harness, with no description.
    pub fn new(id: ModuleId, title: impl Into<String>, kind: impl Into<ModuleKind>) -> Self {
        let (title, kind) = (title.into(), kind.into());
        Self { id, title, description: None, target: HarnessSet::ALL, template: false, kind }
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

        /// A [`ModuleKind`] that taskflow's other crates can match without a `_` arm, so that a
        /// new kind fails to compile until each of them handles it.
        #[derive(Debug, Clone, Copy)]
        pub enum KindRef<'a> {
            $($(#[$doc])* $kind(&'a $kind),)*
        }

        impl ModuleKind {
            /// The same kind, for a `match` that must name every kind.
            #[doc(hidden)]
            pub fn exhaustive(&self) -> KindRef<'_> {
                match self {
                    $(Self::$kind(kind) => KindRef::$kind(kind),)*
                }
            }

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
    /// What an agent may do, must ask for, and may not do.
    "permissions" => Permissions,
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
