//! Finds the tasks that have had a branch or a commit, without reading a long history.

use serde::{Deserialize, Serialize};
use taskflow_git::CommitId;
use taskflow_schema::{BranchName, TaskId};

use super::contents::Contents;
use super::places::Store;
use crate::state::History;

/// What the tasks of one folder have to do with git.
#[derive(Serialize, Deserialize)]
pub(crate) struct Trace {
    folder: TaskId,
    /// Every branch that they were given.
    pub(crate) branches: Vec<BranchName>,
    /// Every commit that an event of theirs was about.
    pub(crate) commits: Vec<CommitId>,
    /// Whether one has a claim, or a branch that has not landed.
    pub(crate) is_attached: bool,
}

impl Store<'_> {
    /// The traces of all tasks that have any, in the order of their folders.
    pub(crate) fn traces(&self) -> Vec<Trace> {
        let mut index = self.marks().and_then(|marks| self.index(&marks, "traces", ()));
        let folders = match &index {
            Some(index) => index.unknown(),
            None => Vec::from_iter(self.folders().unwrap_or_default().0),
        };
        let mut traces = Vec::new();
        for (folder, contents) in
            folders.iter().zip(self.read_each(&folders, Contents::without_files))
        {
            let trace = Trace::of(folder, &contents);
            traces.extend(match &mut index {
                Some(index) if contents.is_whole() => index.confirm(folder, trace).flatten(),
                _ => trace,
            });
        }
        traces.extend(index.into_iter().flat_map(|index| index.save()).flatten());
        traces.sort_by(|one, other| one.folder.cmp(&other.folder));
        traces
    }

    /// The tasks in the folders of those `traces` that `fit`.
    pub(crate) fn traced(&self, traces: &[Trace], fit: &dyn Fn(&Trace) -> bool) -> Vec<History> {
        let folders =
            Vec::from_iter(traces.iter().filter(|it| fit(it)).map(|it| it.folder.clone()));
        let all = self.read_each(&folders, Contents::without_files).flat_map(|it| it.histories);
        all.filter(|history| !history.is_removed()).collect()
    }
}

impl Trace {
    fn of(folder: &TaskId, contents: &Contents) -> Option<Self> {
        let changes = contents.live().flat_map(History::all_changes);
        let mut trace = Self {
            folder: folder.clone(),
            branches: contents.live().flat_map(History::branch_names).cloned().collect(),
            commits: changes.map(|(_, change)| change.commit.clone()).collect(),
            is_attached: contents.live().any(|it| it.branch().is_some() || it.claim().is_some()),
        };
        trace.commits.dedup();
        (trace.is_attached || !trace.branches.is_empty() || !trace.commits.is_empty())
            .then_some(trace)
    }
}
