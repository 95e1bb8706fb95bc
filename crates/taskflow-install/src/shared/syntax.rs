//! What each language of shared files can do with its entries.

use std::collections::BTreeSet;

use taskflow_schema::{Diagnostic, Value};

use super::KeyPath;
use super::slot::{Shape, Slot};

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
pub(super) trait Syntax {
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
