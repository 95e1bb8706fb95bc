//! A rule of the user's whose harness now gets it from a file that other harnesses need too.
//!
//! The original must go, or the rule would arrive twice. Its record keeps its text, so that any
//! clone can put it back when the rule is uninstalled.

use taskflow_fs::File;

use super::context::{Context, Draft};
use super::target::Managed;
use super::{Action, Change};
use crate::manifest::Record;

impl Context<'_> {
    /// Keeps the record of an original that is being removed, if it is only set aside.
    pub(super) fn set_aside(&self, record: &Record, file: &File, draft: &mut Draft) {
        if let Ok(text) = str::from_utf8(file.bytes())
            && self.replacements.sets_aside(record)
        {
            draft.manifest.owns.push(Record { set_aside: Some(text.into()), ..record.clone() });
        }
    }

    /// Decides on an absent file that is not wanted. Returns `None` if it was not set aside, and
    /// otherwise the file to put back, if any.
    pub(super) fn decide_set_aside(
        &self,
        Managed { records, .. }: &Managed<'_>,
        draft: &mut Draft,
    ) -> Option<Option<File>> {
        let mut all = records.committed.iter().chain(&records.journaled);
        let (record, text) = all.find_map(|record| Some((*record, record.set_aside.as_ref()?)))?;
        if self.replacements.is_installed(record) {
            draft.manifest.owns.push(record.clone());
            return Some(None);
        }
        record.owner.as_ref().filter(|owner| self.wanted.is_defined(owner))?;
        let change = Change::of_record(Action::PutBack, record);
        draft.kept_originals.push(change.subject());
        draft.changes.push(change);
        Some(Some(File::new(text.as_bytes())))
    }
}
