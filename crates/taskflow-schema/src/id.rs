//! The ids of definitions, statuses, tasks and packs.

use crate::checked::checked_string;

/// The built-in baseline, in prompt order. No pack or project can override these modules.
pub const LOCKED_MODULE_IDS: [&str; 3] = ["security", "enforcement", "protocol"];

pub(crate) const CUSTOM_PREFIX: &str = "custom:";

macro_rules! definition_ids {
    ($($(#[$doc:meta])* $name:ident: $what:literal,)*) => {$(
        checked_string! {
            $(#[$doc])* $name,
            what: $what,
            rule: "`custom:` and then lower-case letters, digits and hyphens",
            check: is_id,
            pattern: "^(custom:[a-z0-9][a-z0-9-]*|[a-z0-9][a-z0-9-]*(/[a-z0-9][a-z0-9-]*)*)$",
        }

        impl $name {
            /// Whether this is a user's own id, not a built-in one.
            pub fn is_custom(&self) -> bool {
                self.0.starts_with(CUSTOM_PREFIX)
            }

            /// The id without `custom:`.
            pub fn bare(&self) -> &str {
                self.0.strip_prefix(CUSTOM_PREFIX).unwrap_or(&self.0)
            }
        }
    )*};
}

macro_rules! slug_ids {
    ($($(#[$doc:meta])* $name:ident: $what:literal,)*) => {$(
        checked_string! {
            $(#[$doc])* $name,
            what: $what,
            rule: "up to 100 lower-case letters, digits and hyphens, not starting with a hyphen",
            check: |text: &str| is_slug(text) && text.len() <= 100,
            pattern: "^[a-z0-9][a-z0-9-]{0,99}$",
        }
    )*};
}

definition_ids! {
    /// The id of a module: `custom:SLUG`, or slugs joined by `/` for a built-in one.
    ModuleId: "module id",
    /// The id of an agent, shaped like a [`ModuleId`].
    AgentId: "agent id",
    /// The id of a flow, shaped like a [`ModuleId`].
    FlowId: "flow id",
}

impl AgentId {
    /// The key `*` of [`Config::extend`](crate::Config::extend). No agent has this id.
    pub fn every() -> Self {
        Self("*".into())
    }
}

slug_ids! {
    /// The id of a status in a flow.
    StatusId: "status",
    /// The id of a task, which is also the name of its folder.
    TaskId: "task id",
    /// The name of a check in the config, such as `test`.
    CheckName: "check name",
    /// The name of a task's document, such as `spec`.
    DocName: "document name",
    /// The name of a pack, which is also the name of its folder.
    PackName: "pack name",
}

/// Lower-case ASCII words joined by hyphens, transliterated from any script.
///
/// The result is empty when `text` has no letter or digit.
pub fn slug(text: &str) -> String {
    let ascii = deunicode::deunicode_with_tofu(text, " ").to_ascii_lowercase();
    let words = ascii.split(|c: char| !c.is_ascii_alphanumeric());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-")
}

/// The id of a definition that gives none, in the file or folder called `stem`.
pub(crate) fn default_id(stem: &str) -> String {
    format!("{CUSTOM_PREFIX}{}", slug(stem))
}

fn is_id(text: &str) -> bool {
    match text.strip_prefix(CUSTOM_PREFIX) {
        Some(bare) => is_slug(bare),
        None => text.split('/').all(is_slug),
    }
}

fn is_slug(text: &str) -> bool {
    !text.is_empty()
        && !text.starts_with('-')
        && text.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
}
