//! Whose commits a branch holds.

use std::collections::BTreeSet;

use taskflow_git::{Change, CommitId, Graph, Tip};

use crate::error::TaskError;
use crate::git_view::GitView;
use crate::state::History;

/// The commits of all the tasks that have not landed.
pub(super) struct Ownership<'a> {
    graph: Graph,
    tasks: Vec<Commits<'a>>,
}

struct Commits<'a> {
    history: &'a History,
    /// The last commit of its branch, if this clone can tell.
    tip: Option<CommitId>,
}

impl<'a> Ownership<'a> {
    pub(super) fn of(git: GitView<'_>, histories: &'a [History]) -> Result<Self, TaskError> {
        let mut tasks = Vec::new();
        for (history, branch) in histories.iter().filter_map(|it| Some((it, it.branch()?))) {
            let tip = match git.repository.tip(git.branches, &branch.name)? {
                Tip::At(tip) => Some(tip),
                Tip::Diverged => git.branches.local(&branch.name).cloned(),
                Tip::Missing => None,
            };
            tasks.push(Commits { history, tip });
        }
        let graph = git.repository.graph(tasks.iter().flat_map(Commits::tips), git.base()?.1)?;
        Ok(Self { graph, tasks })
    }

    /// The other tasks whose unlanded commits `change`, of the task of `history`, holds.
    pub(super) fn held_by(&self, history: &History, change: &Change) -> Vec<&'a History> {
        let Some(own) = self.tasks.iter().find(|task| task.history.key == history.key) else {
            return Vec::new();
        };
        let held = self.graph.within([&change.commit]);
        let is_owner = |other: &&Commits<'_>| {
            let shared = &self.graph.within(other.tips()) & &held;
            other.history.key != history.key
                && !shared.is_empty()
                && other.title_to(&shared) < own.title_to(&shared)
        };
        self.tasks.iter().filter(is_owner).map(|other| other.history).collect()
    }
}

impl Commits<'_> {
    /// Its tip and each commit that its record names, since a rejected one may have been amended.
    fn tips(&self) -> impl Iterator<Item = &CommitId> {
        self.history.changes().map(|(_, change)| &change.commit).chain(&self.tip)
    }

    /// How good the task's title to the `shared` commits is. The lower wins: first whoever handed
    /// one of them on first, then whoever has come no further than them, then the older branch.
    fn title_to(&self, shared: &BTreeSet<&CommitId>) -> (u8, Option<&str>) {
        let history = self.history;
        let given = history.branch().map(|branch| &branch.tip);
        let ends_there =
            self.tip.as_ref().is_some_and(|tip| shared.contains(tip) && Some(tip) != given);
        match history.changes().find(|(_, change)| shared.contains(&change.commit)) {
            Some((event, _)) => (0, Some(&event.record.time)),
            None => (if ends_there { 1 } else { 2 }, history.branched_at()),
        }
    }
}
