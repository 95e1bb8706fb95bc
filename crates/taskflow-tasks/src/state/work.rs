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
        self.on_branch().next().and_then(branching_of)
    }

    /// The branch that the task is worked on. Once that has landed, the task has none.
    pub(crate) fn branch(&self) -> Option<&Branching> {
        self.branching().filter(|_| self.landing().is_none())
    }

    /// Whether the task has ever had the branch `name`.
    pub(crate) fn has_had(&self, name: &BranchName) -> bool {
        self.branch_names().any(|own| own == name)
    }

    /// Each branch that the task was given.
    pub(crate) fn branch_names(&self) -> impl Iterator<Item = &BranchName> {
        self.events.iter().filter_map(branching_of).map(|branching| &branching.name)
    }

    /// When the task got its last branch.
    pub(crate) fn branched_at(&self) -> Option<&str> {
        Some(&self.on_branch().next()?.record.time)
    }

    /// The landing of the task's last branch, with its event.
    pub(crate) fn landing(&self) -> Option<(&Recorded, &Landing)> {
        let name = &self.branching()?.name;
        self.on_branch().find_map(|event| match event.payload() {
            Payload::Landed(landing) if landing.of == *name => Some((event, &**landing)),
            _ => None,
        })
    }

    /// Whether the task has landed, and nobody has gone on with it since.
    pub(crate) fn rests_landed(&self) -> bool {
        self.landing().is_some_and(|(it, _)| self.changes_after(it).all(|it| it.payload().lands()))
    }

    /// Whether a person has said, with `task set`, that the base has this finished work.
    pub(crate) fn is_said_to_be_merged(&self) -> bool {
        matches!(self.last_change().payload(), Payload::Set(setting) if setting.merged)
    }

    /// Each change of any of its branches that an event was about, oldest first.
    pub(crate) fn all_changes(&self) -> impl Iterator<Item = (&Recorded, &Change)> {
        self.events.iter().filter_map(|event| Some((event, event.record.change.as_deref()?)))
    }

    /// Each change of the last branch that an event was about, oldest first.
    pub(crate) fn changes(&self) -> impl DoubleEndedIterator<Item = (&Recorded, &Change)> {
        self.on_branch().filter_map(|event| Some((event, event.record.change.as_deref()?)))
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
        let (approval, change) = self.last_approval()?;
        let stays = |later: &Recorded| later.record.status == approval.record.status;
        (!self.is_diverged() && self.changes_after(approval).all(stays)).then_some(change)
    }

    /// The last approval of a commit, if only agents' moves have followed it.
    pub(crate) fn last_approval(&self) -> Option<(&Recorded, &Change)> {
        let last = self.changes().rfind(|(event, _)| *event.payload() == Payload::Approved)?;
        self.changes_after(last.0)
            .all(|it| matches!(it.payload(), Payload::Moved(_)))
            .then_some(last)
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

    fn on_branch(&self) -> impl DoubleEndedIterator<Item = &Recorded> {
        self.on_branch.iter().map(|index| &self.events[*index])
    }

    /// The changes of status that the writer of `event` did not know.
    fn changes_after(&self, event: &Recorded) -> impl Iterator<Item = &Recorded> {
        let known = self.known_to(self.events.iter().position(|it| it.id == event.id).unwrap_or(0));
        let unknown = self.events.iter().zip(known).filter(|(_, is_known)| !is_known);
        unknown.map(|(later, _)| later).filter(|later| later.payload().sets_status())
    }
}

fn branching_of(event: &Recorded) -> Option<&Branching> {
    if let Payload::Branched(branching) = event.payload() { Some(branching) } else { None }
}
