//! Entries in a TOML file: the members of a table.

use std::collections::BTreeSet;

use taskflow_schema::Diagnostic;
use taskflow_syntax::toml_tables::{Member, MemberEdit, Tables};

use super::syntax::Syntax;
use super::{Edit, Entry, KeyPath, Shape, Slot};

impl Syntax for Tables {
    fn entries(&self, shape: Shape, at: &KeyPath) -> Result<Vec<Entry>, Diagnostic> {
        let entry = |Member { name, value, raw, has_comment }| {
            let slot = Slot { shape, at: at.clone(), matcher: None, name };
            Entry { slot, value, raw, annotated: has_comment, alone: true }
        };
        Ok(self.members(at)?.into_iter().map(entry).collect())
    }

    fn edited(
        self: Box<Self>,
        edits: &[(Slot, Edit)],
        _: &mut BTreeSet<KeyPath>,
    ) -> Result<String, Diagnostic> {
        let edits = edits.iter().map(|(slot, edit)| {
            let (value, raw) = match edit {
                Edit::Remove => (None, None),
                Edit::Set(value) => (Some(value), None),
                Edit::PutBack(entry) => (Some(&entry.value), Some(entry.raw.as_str())),
            };
            MemberEdit { at: &slot.at, name: &slot.name, value, raw }
        });
        self.with(&edits.collect::<Vec<_>>())
    }
}
