//! The address of an entry in a shared file.

use std::fmt;

use serde::{Deserialize, Serialize};
use taskflow_schema::{Hook, Value};

use super::{KeyPath, skip_marks};
use crate::digest::Digest;

/// The address of one entry.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Slot {
    pub(crate) shape: Shape,
    /// The object or list that holds the entry.
    pub(crate) at: KeyPath,
    /// A hook's matcher, unless it matches everything.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) matcher: Option<String>,
    /// The entry's key, or for a hook a hash of what it runs.
    pub(crate) name: String,
}

/// How entries sit in what holds them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Shape {
    /// A member of a JSON object.
    Member,
    /// A string in a JSON list.
    Element,
    /// A handler inside a matcher group, as Claude Code has them.
    GroupedHook,
    /// A handler with its own matcher, in a file that needs `"version": 1`, as Cursor has them.
    FlatHook,
    /// A table of a TOML file, or a key at its top.
    Table,
    /// The text between two markers in a Markdown file.
    Block,
    /// The lines between two markers in an ignore file.
    Patterns,
}

/// The languages of shared files.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    Json,
    Toml,
    Markdown,
    Ignore,
}

impl Shape {
    pub(crate) fn format(self) -> Format {
        match self {
            Self::Member | Self::Element | Self::GroupedHook | Self::FlatHook => Format::Json,
            Self::Table => Format::Toml,
            Self::Block => Format::Markdown,
            Self::Patterns => Format::Ignore,
        }
    }
}

impl Slot {
    pub(crate) fn new(shape: Shape, at: &[&str], name: &str) -> Self {
        let at = at.iter().map(|key| (*key).to_owned()).collect();
        Self { shape, at, matcher: None, name: name.to_owned() }
    }

    /// Returns a hook's slot, which depends on its event, its matcher and what it runs, but not on
    /// its options.
    pub(crate) fn hook(shape: Shape, at: KeyPath, matcher: Option<&str>, handler: &Value) -> Self {
        let runs = Hook::RUN_KEYS.map(|key| (key, skip_marks::unmarked(handler, key)));
        let runs = Value::object(runs);
        let matcher = matcher.filter(|matcher| !Hook::matches_all(matcher)).map(str::to_owned);
        Self { shape, at, matcher, name: Digest::of_value(&runs).short() }
    }

    pub(crate) fn is_hook(&self) -> bool {
        matches!(self.shape, Shape::GroupedHook | Shape::FlatHook)
    }
}

impl fmt::Display for Slot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let at = self.at.join(".");
        match (self.shape, &self.matcher) {
            (Shape::GroupedHook | Shape::FlatHook, None) => f.write_str(&at),
            (Shape::GroupedHook | Shape::FlatHook, Some(matcher)) => write!(f, "{at}[{matcher}]"),
            (Shape::Element, _) => write!(f, "{at}[{}]", self.name),
            _ if self.at.is_empty() => f.write_str(&self.name),
            _ => write!(f, "{at}.{}", self.name),
        }
    }
}
