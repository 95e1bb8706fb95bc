//! What an approval covers, and whether that is still what the task has.

use std::collections::BTreeMap;

use taskflow_schema::DocName;

use super::history::History;
use crate::event::{Document, Hash, Opening, Payload, Recorded};

/// A document that has another text than the one which a person approved.
pub(crate) struct Superseded<'a> {
    pub(crate) name: &'a DocName,
    /// The approved version, unless there was none or this clone lacks it.
    pub(crate) approved: Option<&'a Recorded>,
    pub(crate) newest: Option<&'a Recorded>,
}

impl History {
    /// What an approval would cover now: the newest version of each document that was stored since
    /// the move before the one that asks. Earlier moves to the same status asked for the same
    /// thing, so their documents count too, and so does the task's description.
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
        let mut names: Vec<_> =
            recent.filter_map(|(_, event)| Some(&event.payload().document()?.name)).collect();
        // With nothing new, the person is asked about what they approved at this status before.
        if names.is_empty() {
            let here = self.events.iter().filter(|event| event.record.status == *status);
            let approvals = here.filter_map(|event| event.payload().opening());
            names.extend(approvals.flat_map(|opening| opening.covers.keys()));
        }
        let names = names.into_iter().chain(self.body());
        names.filter_map(|name| Some((name.clone(), self.newest_version(name)?.id))).collect()
    }

    /// The documents whose newest text is not the one that `approval` was for.
    pub(super) fn superseded<'a>(&'a self, approval: &'a Recorded) -> Vec<Superseded<'a>> {
        let Some(Opening { covers, .. }) = approval.payload().opening() else { return Vec::new() };
        // An approval with no actor is from 0.1, and covers nothing.
        let new_body = self
            .body()
            .filter(|body| approval.record.actor.is_some() && !covers.contains_key(*body));
        let covered = covers.keys().chain(new_body).map(|name| Superseded {
            name,
            approved: self.events.iter().find(|event| Some(&event.id) == covers.get(name)),
            newest: self.newest_version(name),
        });
        let differs = |it: &Superseded<'_>| {
            it.approved.zip(it.newest).is_none_or(|(old, new)| old.payload() != new.payload())
        };
        covered.filter(differs).collect()
    }

    /// The name of the task's description, if it has one.
    fn body(&self) -> Option<&DocName> {
        self.documents().map(|(_, document)| &document.name).find(|name| **name == Document::BODY)
    }

    pub(crate) fn newest_version(&self, name: &DocName) -> Option<&Recorded> {
        self.documents().rfind(|(_, document)| document.name == *name).map(|(event, _)| event)
    }
}
