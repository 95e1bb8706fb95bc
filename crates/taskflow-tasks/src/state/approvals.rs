//! What an approval covers, and whether that is still what the task has.

use std::collections::BTreeMap;

use taskflow_schema::DocName;

use super::history::History;
use crate::event::{Hash, Opening, Payload, Recorded};

/// A document that has another text than the one which a person approved.
pub(crate) struct Superseded<'a> {
    pub(crate) name: &'a DocName,
    /// The approved version, unless this clone lacks it.
    pub(crate) approved: Option<&'a Recorded>,
    pub(crate) newest: Option<&'a Recorded>,
}

impl History {
    /// What an approval would cover now: the newest version of each document that was stored since
    /// the move before the one that asks. Earlier moves to the same status asked for the same
    /// thing, so their documents count too.
    pub(crate) fn to_approve(&self) -> BTreeMap<DocName, Hash> {
        let (asking, status) = (self.last_change_index(), &self.last_change().record.status);
        let before = self.known_to(asking);
        let previous = (0..asking).rfind(|index| {
            let record = &self.events[*index].record;
            before[*index]
                && matches!(record.payload, Payload::Moved(_))
                && record.status != *status
        });
        let is_older = previous.map(|index| self.known_to(index)).unwrap_or_default();
        let events = self.events.iter().enumerate();
        let recent = events.filter(|(index, _)| is_older.get(*index) != Some(&true));
        let names = recent.filter_map(|(_, event)| Some(&event.payload().document()?.name));
        names.filter_map(|name| Some((name.clone(), self.newest_version(name)?.id))).collect()
    }

    /// The documents of `opening` whose newest text is not the approved one.
    pub(crate) fn superseded<'a>(&'a self, opening: &'a Opening) -> Vec<Superseded<'a>> {
        let covered = opening.covers.iter().map(|(name, id)| Superseded {
            name,
            approved: self.events.iter().find(|event| event.id == *id),
            newest: self.newest_version(name),
        });
        let differs = |it: &Superseded<'_>| {
            it.approved.zip(it.newest).is_none_or(|(old, new)| old.payload() != new.payload())
        };
        covered.filter(differs).collect()
    }

    pub(crate) fn newest_version(&self, name: &DocName) -> Option<&Recorded> {
        self.documents().rfind(|(_, document)| document.name == *name).map(|(event, _)| event)
    }
}
