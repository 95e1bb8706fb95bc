//! What a task's events say of its code: its branch, and what was approved and has landed.

use taskflow_git::{Change, CommitId};
use taskflow_schema::BranchName;

use super::history::History;
use crate::event::{Branching, Hash, Landing, Payload, Recorded};

/// Whether a person has approved a task's present commit.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Approval {
    #[default]
    Missing,
    /// They approved a commit, and the work has changed since.
    Stale,
    Holds,
}

impl History {
    /// The last branch that the task was given, landed or not.
    pub(crate) fn branching(&self) -> Option<&Branching> {
        self.on_branch().first().and_then(branching_of)
    }

    /// The branch that the task is worked on. Once that has landed, the task has none.
    pub(crate) fn branch(&self) -> Option<&Branching> {
        self.branching().filter(|_| self.landing().is_none())
    }

    /// Whether the task has ever had the branch `name`.
    pub(crate) fn has_had(&self, name: &BranchName) -> bool {
        self.events.iter().filter_map(branching_of).any(|branching| branching.name == *name)
    }

    /// When the task got its last branch.
    pub(crate) fn branched_at(&self) -> Option<&str> {
        Some(&self.on_branch().first()?.record.time)
    }

    /// The landing of the task's last branch, with its event.
    pub(crate) fn landing(&self) -> Option<(&Recorded, &Landing)> {
        let name = &self.branching()?.name;
        self.on_branch().iter().find_map(|event| match event.payload() {
            Payload::Landed(landing) if landing.of == *name => Some((event, &**landing)),
            _ => None,
        })
    }

    /// Whether the task has landed, and no agent has gone on with it since.
    pub(crate) fn rests_landed(&self) -> bool {
        let goes_on = |event: &Recorded| matches!(event.payload(), Payload::Moved(it) if !it.lands);
        self.landing().is_some_and(|(landed, _)| {
            !self.events.iter().skip_while(|event| event.id != landed.id).any(goes_on)
        })
    }

    /// Each change of the last branch that an event was about, oldest first.
    pub(crate) fn changes(&self) -> impl DoubleEndedIterator<Item = (&Recorded, &Change)> {
        self.on_branch().iter().filter_map(|event| Some((event, event.record.change.as_deref()?)))
    }

    /// The change that has landed, or else the last that an event was about.
    pub(crate) fn last_recorded(&self) -> Option<&Change> {
        let landed = self.landing().and_then(|(event, _)| event.record.change.as_deref());
        landed.or_else(|| Some(self.changes().next_back()?.1))
    }

    /// The hash of the content of `commit`, if an event has it.
    pub(crate) fn content_of(&self, commit: &CommitId) -> Option<Hash> {
        self.changes().filter(|(_, it)| it.commit == *commit).find_map(|(it, _)| it.record.content)
    }

    /// The change that a person last approved or rejected.
    pub(crate) fn last_decided(&self) -> Option<&Change> {
        Some(self.changes().rfind(|(event, _)| event.payload().is_decision())?.1)
    }

    /// The change that a person approved at the task's present status. An agent's move that keeps
    /// the status leaves it standing.
    pub(crate) fn approved(&self) -> Option<&Change> {
        let (approval, change) =
            self.changes().rfind(|(event, _)| *event.payload() == Payload::Approved)?;
        let known = self.known_to(self.events.iter().position(|it| it.id == approval.id)?);
        let mut unknown = self.events.iter().zip(known).filter(|(_, is_known)| !is_known);
        let ends_it = |event: &Recorded| match event.payload() {
            Payload::Moved(_) => event.record.status != approval.record.status,
            other => other.sets_status(),
        };
        (!self.is_diverged() && !unknown.any(|(event, _)| ends_it(event))).then_some(change)
    }

    /// The change that waits for a person to merge it on the host.
    pub(crate) fn proposed(&self) -> Option<&Change> {
        let proposals = self.since_last_change().filter(|it| *it.payload() == Payload::Proposed);
        self.branch().and(proposals.last()?.record.change.as_deref())
    }

    /// The branches that were checked out while the task was worked on, the latest first. With
    /// `is_strict`, a move alone does not count, since a spec may be written on any branch.
    pub(crate) fn worked_on(&self, is_strict: bool) -> impl Iterator<Item = BranchName> {
        let work = self.events.iter().rev().filter(move |event| match event.payload() {
            Payload::Started(_) | Payload::Checked { .. } => true,
            Payload::Moved(_) => !is_strict,
            _ => false,
        });
        work.filter_map(|event| event.record.branch.as_ref()?.parse().ok())
    }

    /// The event that gave the task its last branch, and all later ones.
    fn on_branch(&self) -> &[Recorded] {
        let first = self.events.iter().rposition(|event| branching_of(event).is_some());
        first.map_or(&[], |first| &self.events[first..])
    }
}

fn branching_of(event: &Recorded) -> Option<&Branching> {
    if let Payload::Branched(branching) = event.payload() { Some(branching) } else { None }
}
