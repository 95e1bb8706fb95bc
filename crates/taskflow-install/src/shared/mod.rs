//! Files that belong to the user, in which taskflow owns some entries and no other byte.

mod json;
mod markdown;
mod skip_marks;
mod toml;

use std::collections::BTreeSet;
use std::fmt;

use serde::{Deserialize, Serialize};
use taskflow_schema::{Code, Diagnostic, Hook, ProjectPath, Source, Value};
use taskflow_syntax::JsonEditor;
pub(crate) use taskflow_syntax::KeyPath;
use taskflow_syntax::toml_tables::Tables;

pub(crate) use json::{VERSION_KEY, version_unneeded};
pub(crate) use markdown::{block_value, bytes_outside_blocks, has_marker};
pub(crate) use skip_marks::{mark_as_skipped, without_marks};

use crate::digest::Digest;

const BOM: &str = "\u{feff}";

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

/// An entry as it stands in a file.
#[derive(Debug, Clone)]
pub(crate) struct Entry {
    pub(crate) slot: Slot,
    pub(crate) value: Value,
    /// Its exact text.
    pub(crate) raw: String,
    /// Whether it has comments inside, which a rewrite would lose.
    pub(crate) annotated: bool,
    /// Whether it is the only handler of its group.
    pub(crate) alone: bool,
}

/// What to do to one entry.
#[derive(Debug, Clone)]
pub(crate) enum Edit {
    /// Replaces or adds it, in the file's own style.
    Set(Value),
    /// Replaces or adds it, with the exact text that it once had.
    PutBack(Entry),
    Remove,
}

/// Syntax that taskflow accepts in JSON, and some harnesses refuse.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum LenientSyntax {
    Comment,
    TrailingComma,
    ByteOrderMark,
}

/// One syntax of shared file.
trait Syntax {
    /// The entries of `shape` that `at` holds, whoever owns them.
    fn entries(&self, shape: Shape, at: &KeyPath) -> Result<Vec<Entry>, Diagnostic>;

    /// The text after `edits`. Adds the containers that they need to `made`, and removes those of
    /// `made` that are left empty.
    fn edited(
        self: Box<Self>,
        edits: &[(Slot, Edit)],
        made: &mut BTreeSet<KeyPath>,
    ) -> Result<String, Diagnostic>;

    fn lenient_syntax(&self) -> Vec<LenientSyntax> {
        Vec::new()
    }
}

/// A shared file, parsed so that printing it gives back every byte.
pub(crate) struct Document {
    bom: &'static str,
    syntax: Box<dyn Syntax>,
}

impl Document {
    pub(crate) fn parse(
        path: &ProjectPath,
        bytes: &[u8],
        format: Format,
    ) -> Result<Self, Diagnostic> {
        let text = std::str::from_utf8(bytes).map_err(|error| {
            let valid = String::from_utf8_lossy(&bytes[..error.valid_up_to()]);
            Diagnostic::error(
                Code::BadEncoding,
                format!("`{path}` is not UTF-8, which its harness needs"),
            )
            .at(Source::new(path.as_str(), &*valid).position(valid.len()))
            .help("Save it as UTF-8.")
        })?;
        let bom = if text.starts_with(BOM) { BOM } else { "" };
        let source = Source::new(path.as_str(), &text[bom.len()..]);
        let syntax: Box<dyn Syntax> = match format {
            Format::Json => Box::new(JsonEditor::parse(&source)?),
            Format::Toml => Box::new(Tables::parse(&source)?),
            Format::Markdown => Box::new(markdown::Blocks::parse(&source, &markdown::IN_MARKDOWN)?),
            Format::Ignore => {
                Box::new(markdown::Blocks::parse(&source, &markdown::IN_IGNORE_FILE)?)
            }
        };
        Ok(Self { bom, syntax })
    }

    pub(crate) fn entries(&self, shape: Shape, at: &KeyPath) -> Result<Vec<Entry>, Diagnostic> {
        self.syntax.entries(shape, at)
    }

    /// The file's text after `edits`. See [`Syntax::edited`].
    pub(crate) fn edited(
        self,
        edits: &[(Slot, Edit)],
        made: &mut BTreeSet<KeyPath>,
    ) -> Result<String, Diagnostic> {
        Ok(self.bom.to_owned() + &self.syntax.edited(edits, made)?)
    }

    pub(crate) fn lenient_syntax(&self) -> Vec<LenientSyntax> {
        let mut lenient_syntax = self.syntax.lenient_syntax();
        lenient_syntax.extend((!self.bom.is_empty()).then_some(LenientSyntax::ByteOrderMark));
        lenient_syntax
    }
}
