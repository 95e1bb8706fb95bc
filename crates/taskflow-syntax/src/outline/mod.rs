//! Where the values of a JSON or YAML text lie.

pub(crate) mod json;
pub(crate) mod yaml;

use std::ops::Range;

pub(crate) struct Outline {
    /// The value's byte range. A YAML block runs to the end of its last line, without the line end.
    pub(crate) range: Range<usize>,
    pub(crate) form: Form,
}

pub(crate) enum Form {
    /// A scalar, or a YAML alias.
    Leaf,
    /// Entries between brackets, with commas.
    Bracketed(Vec<Entry>),
    /// YAML entries, each on lines of its own.
    Block(Vec<Entry>),
}

/// A member of an object, or an item of a list.
pub(crate) struct Entry {
    /// Where its key, its dash or else its value starts.
    pub(crate) start: usize,
    /// The key's text, and its bytes.
    pub(crate) key: Option<(String, Range<usize>)>,
    /// The byte after its colon or dash, or `start` if it has neither.
    pub(crate) after_mark: usize,
    pub(crate) value: Outline,
}

impl Outline {
    pub(crate) fn entries(&self) -> &[Entry] {
        match &self.form {
            Form::Leaf => &[],
            Form::Bracketed(entries) | Form::Block(entries) => entries,
        }
    }
}
