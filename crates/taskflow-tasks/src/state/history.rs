//! A task's state as a pure function of a set of events: no disk, no clock, no flow.
//!
//! Events are ordered by depth and then by hash. That puts each after all that it follows, and is
//! the same for every reader, however the events reached it.

use std::collections::{BTreeMap, BTreeSet};

use taskflow_schema::{DocName, secrets, slug};

use crate::event::{CheckRun, Description, Document, Hash, Lists, Payload, Recorded, TaskKey};

/// The events of one task, in order, and how they follow each other.
#[derive(Debug, Clone)]
pub(crate) struct History {
    pub(crate) key: TaskKey,
    /// At least one.
    pub(crate) events: Vec<Recorded>,
    /// For each event, the indexes of those that it follows directly.
    parents: Vec<Vec<usize>>,
    /// Whether some event follows one that is not here.
    pub(crate) has_gaps: bool,
    /// The indexes of the latest events that set the status. There are several if the task has
    /// diverged, and then the last one counts.
    pub(crate) last_changes: Vec<usize>,
    /// The indexes of the event that gave the task its last branch, and of all that follow it.
    pub(super) on_branch: Vec<usize>,
}

/// Sorts the events of one folder into tasks, oldest root first. An event counts once.
pub(crate) fn histories(events: Vec<Recorded>) -> Vec<History> {
    let mut by_root: BTreeMap<Hash, Vec<Recorded>> = BTreeMap::new();
    for event in events {
        by_root.entry(event.root()).or_default().push(event);
    }
    by_root.into_values().map(History::new).collect()
}

/// Whether only a person could have given the task its status in this way.
fn is_by_a_person(event: &Recorded) -> bool {
    let payload = event.payload();
    matches!(payload, Payload::Set(_)) || payload.sets_status() && payload.is_decision()
}

impl History {
    /// Orders `events`, which must not be empty and must all have the same root.
    pub(crate) fn new(mut events: Vec<Recorded>) -> Self {
        events.sort_by_key(|event| (event.record.depth, event.id));
        events.dedup_by_key(|event| event.id);
        let key = TaskKey { task: events[0].record.task.clone(), root: events[0].root() };

        let (mut index_of, mut parents) = (BTreeMap::new(), Vec::with_capacity(events.len()));
        let (mut has_gaps, mut hidden_changes) = (false, Vec::new());
        // The events that no other event follows so far.
        let mut tips: Vec<usize> = Vec::new();
        for (index, event) in events.iter().enumerate() {
            let follows = &event.record.follows;
            let mut known: Vec<usize> =
                follows.iter().filter_map(|id| index_of.get(id).copied()).collect();
            if known.len() < follows.len() {
                has_gaps = true;
                // The missing event most likely followed all the earlier events. It may have been a
                // move, if the status differs across the gap.
                known.extend(
                    tips.iter().filter(|tip| events[**tip].record.depth + 1 < event.record.depth),
                );
                let place =
                    |event: &Recorded| (event.record.flow.clone(), event.record.status.clone());
                if known.iter().max().is_none_or(|parent| place(&events[*parent]) != place(event)) {
                    hidden_changes.push(index);
                }
            }
            tips.retain(|tip| !known.contains(tip));
            tips.push(index);
            index_of.insert(event.id, index);
            parents.push(known);
        }

        let mut history = Self {
            key,
            events,
            parents,
            has_gaps,
            last_changes: Vec::new(),
            on_branch: Vec::new(),
        };
        history.last_changes = history.latest(|index, event| {
            index == 0 || event.payload().sets_status() || hidden_changes.contains(&index)
        });
        history.settle_landings();
        // A person's act outranks an agent's move that was made apart from it.
        history.last_changes.sort_by_key(|index| is_by_a_person(&history.events[*index]));
        history.on_branch =
            history.last_branching().map(|it| history.following(it).collect()).unwrap_or_default();
        history
    }

    /// Of branches that were given apart, the one whose work was handed on counts, or else that of
    /// the claim which holds.
    fn last_branching(&self) -> Option<usize> {
        let is_branching = |_, event: &Recorded| matches!(event.payload(), Payload::Branched(_));
        self.events.iter().find(|event| is_branching(0, event))?;
        let latest = self.latest(is_branching);
        let leads_to = |index: usize, later: Option<&Recorded>| {
            later
                .is_some_and(|later| self.following(index).any(|it| self.events[it].id == later.id))
        };
        let handed_on = Some(self.last_change()).filter(|event| event.record.change.is_some());
        match latest[..] {
            [only] => Some(only),
            _ => latest
                .into_iter()
                .max_by_key(|it| (leads_to(*it, handed_on), leads_to(*it, self.claim()))),
        }
    }

    /// `first`, and the indexes of the events that follow it, directly or not.
    fn following(&self, first: usize) -> impl Iterator<Item = usize> {
        let mut is_later = vec![false; self.events.len()];
        (first..self.events.len()).filter(move |&index| {
            is_later[index] = index == first || self.parents[index].iter().any(|it| is_later[*it]);
            is_later[index]
        })
    }

    /// A landing is a fact about the code, not a choice. Noticing it twice is no conflict, and it
    /// outranks an agent's move that was made apart from it.
    fn settle_landings(&mut self) {
        if !self.is_diverged() {
            return;
        }
        let lands = |index: &usize| self.events[*index].payload().lands();
        let mut changes = self.last_changes.clone();
        for &landing in self.last_changes.iter().filter(|index| lands(index)) {
            let known = self.known_to(landing);
            let is_repeat = changes.iter().filter(|other| **other != landing).any(|other| {
                let known_there = self.known_to(*other);
                (0..known.len()).any(|index| known_there[index] && !known[index] && lands(&index))
            });
            changes.retain(|index| !is_repeat || *index != landing);
        }
        if changes.iter().any(lands) {
            changes.retain(|index| lands(index) || is_by_a_person(&self.events[*index]));
        }
        self.last_changes = changes;
    }

    /// Among the events that `counts` accepts, the indexes of those that no other accepted event
    /// follows, in order.
    fn latest(&self, counts: impl Fn(usize, &Recorded) -> bool) -> Vec<usize> {
        let (mut is_followed, mut latest) = (vec![false; self.events.len()], Vec::new());
        for (index, event) in self.events.iter().enumerate().rev() {
            let counts = counts(index, event);
            if counts && !is_followed[index] {
                latest.push(index);
            }
            if counts || is_followed[index] {
                self.parents[index].iter().for_each(|parent| is_followed[*parent] = true);
            }
        }
        latest.reverse();
        latest
    }

    /// The events that no other event follows. A new event follows all of them.
    pub(crate) fn tips(&self) -> impl Iterator<Item = &Recorded> {
        self.latest(|_, _| true).into_iter().map(|index| &self.events[index])
    }

    /// The event that gave the task its status, or from which that status is known.
    pub(crate) fn last_change(&self) -> &Recorded {
        &self.events[self.last_change_index()]
    }

    pub(crate) fn last_change_index(&self) -> usize {
        *self.last_changes.last().expect("the first event counts as a change")
    }

    /// Whether two changes of status were made independently, and no later change follows both.
    pub(crate) fn is_diverged(&self) -> bool {
        self.last_changes.len() > 1
    }

    /// Whether a person's act and another change of status were made apart.
    pub(crate) fn is_contested(&self) -> bool {
        self.is_diverged() && is_by_a_person(self.last_change())
    }

    /// For each event, whether the writer of the one at `index` knew it.
    pub(super) fn known_to(&self, index: usize) -> Vec<bool> {
        let mut is_known = vec![false; self.events.len()];
        is_known[index] = true;
        for later in (0..=index).rev() {
            if is_known[later] {
                self.parents[later].iter().for_each(|parent| is_known[*parent] = true);
            }
        }
        is_known
    }

    /// The latest runs of checks that `counts` accepts: one, unless several were made apart.
    pub(crate) fn latest_runs(&self, counts: &dyn Fn(&CheckRun) -> bool) -> Vec<&CheckRun> {
        let latest = self.latest(|_, event| event.payload().check().is_some_and(counts));
        latest.into_iter().filter_map(|index| self.events[index].payload().check()).collect()
    }

    /// The documents that have two independently stored versions, and no later one.
    pub(crate) fn diverged_docs(&self) -> BTreeSet<&DocName> {
        let mut seen = BTreeSet::new();
        let stored = self.documents().map(|(_, document)| &document.name);
        let mut names: BTreeSet<_> = stored.filter(|name| !seen.insert(*name)).collect();
        names.retain(|name| {
            let latest = self
                .latest(|_, event| event.payload().document().is_some_and(|it| it.name == **name));
            let version = |index: usize| self.events[index].payload();
            latest.iter().any(|index| version(*index) != version(latest[0]))
        });
        names
    }

    /// Whether the event that gave the task its status is missing.
    pub(crate) fn lacks_last_change(&self) -> bool {
        !self.last_change().payload().sets_status()
    }

    /// The events that follow the last change of status, directly or not.
    pub(crate) fn since_last_change(&self) -> impl Iterator<Item = &Recorded> {
        self.following(self.last_change_index()).skip(1).map(|index| &self.events[index])
    }

    /// The event of the current claim. Of claims that were made independently, one that was pushed
    /// holds, or else the first.
    pub(crate) fn claim(&self) -> Option<&Recorded> {
        let latest = self.latest(|_, event| {
            matches!(event.payload(), Payload::Started(_) | Payload::Stopped(_))
                || event.record.ends_claim
        });
        let claims = latest.into_iter().filter_map(|index| match self.events[index].payload() {
            Payload::Started(claim) => Some((!claim.pushed, index)),
            _ => None,
        });
        claims.min().map(|(_, index)| &self.events[index])
    }

    /// The events that follow the current claim, directly or not.
    pub(super) fn since_claim(&self) -> impl Iterator<Item = &Recorded> {
        let claim =
            self.claim().and_then(|claim| self.events.iter().position(|it| it.id == claim.id));
        claim.into_iter().flat_map(|it| self.following(it).skip(1)).map(|index| &self.events[index])
    }

    /// Whether the task is cancelled. Only a reopening that follows a cancellation undoes it.
    pub(crate) fn is_cancelled(&self) -> bool {
        let latest = self
            .latest(|_, event| matches!(event.payload(), Payload::Cancelled | Payload::Reopened));
        latest.into_iter().any(|index| matches!(self.events[index].payload(), Payload::Cancelled))
    }

    /// Whether the task was removed. Nothing undoes a removal, so no stray copy of an event can
    /// bring the task back.
    pub(crate) fn is_removed(&self) -> bool {
        self.events.iter().any(|event| matches!(event.payload(), Payload::Removed))
    }

    /// The events of known kinds, in order.
    pub(crate) fn known(&self) -> impl DoubleEndedIterator<Item = &Recorded> {
        self.events.iter().filter(|event| event.payload().kind().is_some())
    }

    /// Each version of each document, oldest first.
    pub(crate) fn documents(&self) -> impl DoubleEndedIterator<Item = (&Recorded, &Document)> {
        self.events.iter().filter_map(|event| Some((event, event.payload().document()?)))
    }

    /// Each change of the task's description, oldest first.
    pub(crate) fn descriptions(&self) -> impl DoubleEndedIterator<Item = &Description> {
        self.events.iter().filter_map(|event| event.payload().description())
    }

    /// The tasks that this one comes after.
    pub(crate) fn after(&self) -> Vec<TaskKey> {
        self.members(|lists| &lists.after)
    }

    /// The members that have been added to one of the task's lists, and not removed since.
    pub(crate) fn members<T: Clone + PartialEq>(&self, list: fn(&Lists) -> &Vec<T>) -> Vec<T> {
        let mut members: Vec<T> = Vec::new();
        for Description { add, remove, .. } in self.descriptions() {
            members.retain(|member| !list(remove).contains(member));
            for new in list(add) {
                if !members.contains(new) {
                    members.push(new.clone());
                }
            }
        }
        members
    }

    /// The offset at which the task's id spells a secret token from its first title. Version 0.1.0
    /// made ids from titles without masking them.
    pub(crate) fn secret_in_id(&self) -> Option<usize> {
        const PREFIX_BYTES: usize = 8;
        let title = self.descriptions().find_map(|description| description.title.as_deref())?;
        let token = slug(&title[secrets::find_token(title)?]);
        let start = token.get(..PREFIX_BYTES).unwrap_or(&token).trim_end_matches('-');
        self.key.task.as_str().find(start).filter(|_| !start.is_empty())
    }
}
