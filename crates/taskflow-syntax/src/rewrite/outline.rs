//! Where the values of a JSON or YAML text lie.

use std::ops::Range;

use crate::{LINE_BREAKS, indentation};

pub(super) struct Node {
    /// The value's byte range. A YAML block runs to the end of its last line, without the line end.
    pub(super) range: Range<usize>,
    pub(super) form: Form,
}

pub(super) enum Form {
    /// A scalar, or a YAML alias.
    Leaf,
    /// Entries between brackets, with commas.
    Bracketed(Vec<Entry>),
    /// YAML entries, each on lines of its own.
    Block(Vec<Entry>),
}

/// A member of an object, or an item of a list.
pub(super) struct Entry {
    /// Where its key, its dash or else its value starts.
    pub(super) start: usize,
    /// The key's text, and its bytes.
    pub(super) key: Option<(String, Range<usize>)>,
    /// The byte after its colon or dash, or `start` if it has neither.
    pub(super) after_mark: usize,
    pub(super) value: Node,
}

impl Node {
    pub(super) fn entries(&self) -> &[Entry] {
        match &self.form {
            Form::Leaf => &[],
            Form::Bracketed(entries) | Form::Block(entries) => entries,
        }
    }
}

/// What stands before `offset` on its line.
pub(super) fn line_before(text: &str, offset: usize) -> &str {
    text[..offset].rsplit('\n').next().unwrap_or_default()
}

/// The spaces and tabs that start the line of `offset`.
pub(super) fn indent_at(text: &str, offset: usize) -> &str {
    indentation(line_before(text, offset))
}

/// Where the line of `offset` ends, before its line end.
pub(super) fn end_of_line(text: &str, offset: usize) -> usize {
    text[offset..].find(LINE_BREAKS).map_or(text.len(), |length| offset + length)
}
