//! Modules: the small pieces that agents are made of.

mod artifact;
mod permissions;
mod routing;
mod text;

use serde::{Deserialize, Serialize};

pub use artifact::{Hook, Input, McpServer, Script, Skill, Subagent};
pub use permissions::{PermissionRule, Permissions};
pub use routing::{Handover, HandoverMode, Transition};
pub use text::{Include, Section};

use crate::fields::Fields;
use crate::{HarnessKeys, HarnessSet, ModuleId};

/// One small piece: prompt text, a skill, a subagent, a hook, an MCP server, permissions, a move, a
/// handover, or a bundle of other modules.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Module {
    /// The id by which other definitions refer to the module, such as `custom:house-style`.
    pub id: ModuleId,
    /// A short name to show in lists.
    pub title: String,
    /// What the module is for. Only a subagent's description is installed: the harness reads it to
    /// decide when to delegate.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// The harnesses to install the module for. Default: all.
    #[serde(default, skip_serializing_if = "HarnessSet::is_all")]
    pub target: HarnessSet,
    /// Whether the module's text is a Jinja template. A template can use `harness` and the config's
    /// `vars`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub template: bool,
    /// The module's kind, with the keys of that kind.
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
        /// The kinds of module, each with its own keys.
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
            pub(crate) fn read(name: &str, fields: &mut Fields<'_>) -> Option<Self> {
                match name {
                    $($name => fields.read().map(Self::$kind),)*
                    _ => None,
                }
            }
        }

        crate::checked::from_variants!(ModuleKind: $($kind => $kind),*);
    };
}

module_kinds! {
    /// Prompt text.
    "section" => Section,
    /// A file whose text becomes part of the prompt.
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
    /// A move: a change of a task's status that an agent may make.
    "status-transition" => Transition,
    /// An instruction to pass a task to the next agent.
    "handover" => Handover,
    /// What an agent may do, must ask for, and may not do.
    "permissions" => Permissions,
}

impl ModuleKind {
    /// Whether `name` is a kind that can neither be nor hold a move or a handover.
    pub fn is_routeless(name: &str) -> bool {
        Self::NAMES.contains(&name) && !["status-transition", "handover", "bundle"].contains(&name)
    }

    pub(crate) fn harness_keys_mut(&mut self) -> Option<&mut HarnessKeys> {
        match self {
            Self::McpServer(server) => Some(&mut server.harness_keys),
            Self::Hook(hook) => Some(&mut hook.harness_keys),
            Self::Subagent(subagent) => Some(&mut subagent.harness_keys),
            Self::Permissions(permissions) => Some(&mut permissions.harness_keys),
            Self::Skill(_)
            | Self::Section(_)
            | Self::Include(_)
            | Self::Bundle(_)
            | Self::Transition(_)
            | Self::Handover(_) => None,
        }
    }
}

/// A module that lists others. Listing the bundle is the same as listing its members.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Bundle {
    /// The ids of the bundle's members, in order.
    #[cfg_attr(feature = "json-schema", schemars(length(min = 1)))]
    pub modules: Vec<ModuleId>,
}

impl Bundle {
    /// A bundle of `modules`.
    pub fn new(modules: impl IntoIterator<Item = ModuleId>) -> Self {
        Self { modules: modules.into_iter().collect() }
    }
}
