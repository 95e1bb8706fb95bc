//! The ownership table: from the recorded, found and wanted state to one verdict, for files and entries alike.

use crate::digest::Digest;
use crate::manifest::{Ownership, Record};

/// The recorded, the found and the wanted state of one file or entry.
#[derive(Debug, Clone, Copy)]
pub(super) struct States<'a> {
    pub(super) record: Option<&'a Record>,
    pub(super) found: Option<Digest>,
    pub(super) wanted: Option<Digest>,
    /// Whether the user has added comments inside it, which its hash does not see.
    pub(super) annotated: bool,
    /// Whether the definition that once wanted it is deleted, or is installed in another form.
    pub(super) is_obsolete: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Verdict {
    Create,
    Adopt,
    /// It is the user's, and in the way.
    Foreign,
    Keep,
    Update,
    Restore,
    /// It is wanted, and the user has changed it.
    Edited,
    Remove,
    PutBack,
    /// It was the user's before, and stays.
    Leave,
    /// It is no longer wanted, and the user has changed it.
    LeaveEdited,
    /// It is neither there nor wanted.
    Forget,
}

pub(super) fn judge(states: States<'_>) -> Verdict {
    let Some(record) = states.record else {
        return match (states.found, states.wanted) {
            (_, None) => Verdict::Forget,
            (None, Some(_)) => Verdict::Create,
            (found, wanted) if found == wanted => Verdict::Adopt,
            _ => Verdict::Foreign,
        };
    };
    // Added comments count as an edit only in an entry that taskflow created. Any other entry is
    // backed up before a rewrite, so its comments are not lost.
    let as_written = states.found == Some(record.sha256)
        && !(states.annotated && record.origin == Ownership::Created);
    match (states.found, states.wanted) {
        (None, Some(_)) => Verdict::Restore,
        (Some(found), Some(wanted)) if found == wanted => Verdict::Keep,
        (Some(_), Some(_)) if as_written => Verdict::Update,
        (Some(_), Some(_)) => Verdict::Edited,
        (Some(_), None) if !as_written => Verdict::LeaveEdited,
        (_, None) if record.origin == Ownership::Displaced => Verdict::PutBack,
        (None, None) => Verdict::Forget,
        (Some(_), None) if record.origin != Ownership::Created && !states.is_obsolete => {
            Verdict::Leave
        }
        (Some(_), None) => Verdict::Remove,
    }
}

/// The records of one file or entry. A merge can leave several, and an unfinished run adds its own.
#[derive(Debug)]
pub(super) struct Records<'a> {
    pub(super) committed: Vec<&'a Record>,
    pub(super) journaled: Vec<&'a Record>,
}

impl<'a> Records<'a> {
    /// Returns the record whose hash is `found`, or else the first committed one. So a record from
    /// the journal counts only if its write happened.
    pub(super) fn best(&self, found: Option<Digest>) -> Option<&'a Record> {
        let mut all = self.committed.iter().chain(&self.journaled);
        all.find(|record| Some(record.sha256) == found).or(self.committed.first()).copied()
    }

    pub(super) fn any(&self) -> Option<&'a Record> {
        self.committed.first().or(self.journaled.first()).copied()
    }
}
