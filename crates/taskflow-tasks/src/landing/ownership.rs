//! Whose commits a branch holds.

use std::collections::BTreeSet;

use taskflow_git::{CommitId, Graph, Tip};

use crate::error::TaskError;
use crate::event::Payload;
use crate::git_view::GitView;
use crate::state::History;
use crate::store::Store;

/// The commits of all tasks that the base lacks. A squash leaves those of a landed task among them.
pub(super) struct Ownership<'a> {
    graph: Graph,
    tasks: Vec<Commits<'a>>,
    /// The last commit of each change that has landed.
    landed: Vec<&'a CommitId>,
}

struct Commits<'a> {
    history: &'a History,
    /// The last commit of its branch, unless that has landed or this clone cannot tell.
    tip: Option<CommitId>,
}

/// What one commit's history holds, beyond the base.
#[derive(Debug, Clone)]
pub(super) struct Holdings<Owner> {
    pub(super) commits: BTreeSet<CommitId>,
    /// Those that are another task's, and have not landed.
    pub(super) foreign: Vec<(Owner, BTreeSet<CommitId>)>,
    /// The landed changes that it shares commits with.
    pub(super) foundations: Vec<CommitId>,
}

/// The tasks that may yet land, and those that share a commit with one of them beyond the base.
pub(super) fn concerned(git: GitView<'_>, store: &Store<'_>) -> Result<Vec<History>, TaskError> {
    let traces = store.traces();
    let attached = store.traced(&traces, &|trace| trace.is_attached);
    let tasks: Vec<_> = attached.iter().map(|history| Commits::of(git, history)).collect();
    let tips = || tasks.iter().flat_map(Commits::tips);
    let recorded = traces.iter().flat_map(|trace| &trace.commits);
    let graph = git.repository.graph(tips().chain(recorded), git.base()?.1)?;
    let unlanded = graph.within(tips());
    let mut all = store.traced(&traces, &|trace| {
        !trace.is_attached && !graph.within(&trace.commits).is_disjoint(&unlanded)
    });
    all.extend(attached);
    all.sort_by(|one, other| one.key.task.cmp(&other.key.task));
    Ok(all)
}

impl<'a> Ownership<'a> {
    pub(super) fn of(git: GitView<'_>, histories: &'a [History]) -> Result<Self, TaskError> {
        let tasks = histories.iter().filter(|history| history.branching().is_some());
        let tasks: Vec<_> = tasks.map(|history| Commits::of(git, history)).collect();
        let graph = git.repository.graph(tasks.iter().flat_map(Commits::tips), git.base()?.1)?;
        let changes = histories.iter().flat_map(History::all_changes);
        let landed = changes.filter(|(event, _)| matches!(event.payload(), Payload::Landed(_)));
        Ok(Self { graph, tasks, landed: landed.map(|(_, change)| &change.commit).collect() })
    }

    /// What `commit`, of the task of `history`, holds.
    pub(super) fn held_by(&self, history: &History, commit: &CommitId) -> Holdings<&'a History> {
        let held = self.graph.within([commit]);
        let foundations =
            self.landed.iter().filter(|it| !self.graph.within([**it]).is_disjoint(&held));
        let foundations: Vec<_> = foundations.copied().collect();
        let unlanded = &held - &self.graph.within(foundations.iter().copied());
        let own = self.tasks.iter().find(|task| task.history.key == history.key);
        let foreign =
            self.tasks.iter().filter(|task| task.history.key != history.key).filter_map(|other| {
                let shared = &self.graph.within(other.tips()) & &unlanded;
                let is_theirs =
                    !shared.is_empty() && other.title_to(&shared) < own?.title_to(&shared);
                is_theirs.then(|| (other.history, shared.into_iter().cloned().collect()))
            });
        Holdings {
            foreign: foreign.collect(),
            foundations: foundations.into_iter().cloned().collect(),
            commits: held.into_iter().cloned().collect(),
        }
    }
}

impl<'a> Commits<'a> {
    fn of(git: GitView<'_>, history: &'a History) -> Self {
        let tip = history.branch().and_then(|branch| {
            match git.repository.tip(git.branches, &branch.name) {
                Ok(Tip::At(tip)) => Some(tip),
                _ => git.branches.local(&branch.name).cloned(),
            }
        });
        Self { history, tip }
    }

    /// Its tip and each commit that its record names, since a rejected one may have been amended.
    fn tips(&self) -> impl Iterator<Item = &CommitId> {
        self.history.all_changes().map(|(_, change)| &change.commit).chain(&self.tip)
    }

    /// How good the task's title to the `shared` commits is. The lower wins: first whoever handed
    /// one of them on first, then whoever has come no further than them, then the older branch.
    fn title_to(&self, shared: &BTreeSet<&CommitId>) -> (u8, Option<&str>) {
        let history = self.history;
        let given = history.branch().map(|branch| &branch.tip);
        let ends_there =
            self.tip.as_ref().is_some_and(|tip| shared.contains(tip) && Some(tip) != given);
        match history.all_changes().find(|(_, change)| shared.contains(&change.commit)) {
            Some((event, _)) => (0, Some(&event.record.time)),
            None => (if ends_there { 1 } else { 2 }, history.branched_at()),
        }
    }
}
