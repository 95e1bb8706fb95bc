//! The commits that some branches have and the base lacks.

use std::collections::{BTreeMap, BTreeSet};

use crate::{CommitId, GitError, Repository};

/// Each such commit, with its parents.
#[derive(Debug, Default)]
pub struct Graph(BTreeMap<CommitId, Vec<CommitId>>);

impl Repository {
    /// The commits of `tips` that `base` lacks. A tip that this clone does not have is left out.
    pub fn graph<'a>(
        &self,
        tips: impl IntoIterator<Item = &'a CommitId>,
        base: &CommitId,
    ) -> Result<Graph, GitError> {
        let tips: String = tips.into_iter().map(|tip| format!("{tip}\n")).collect();
        let list = self.git(&["rev-list", "--parents", "--ignore-missing", "--stdin"]).offline();
        let lines = list.text_for(&format!("{tips}^{base}\n"))?;
        let commits = lines.lines().filter_map(|line| {
            let mut ids = line.split(' ').flat_map(str::parse);
            Some((ids.next()?, ids.collect()))
        });
        Ok(Graph(commits.collect()))
    }
}

impl Graph {
    /// Its commits in the history of any of `tips`.
    pub fn within<'a>(
        &'a self,
        tips: impl IntoIterator<Item = &'a CommitId>,
    ) -> BTreeSet<&'a CommitId> {
        let (mut reached, mut pending) = (BTreeSet::new(), Vec::from_iter(tips));
        while let Some(commit) = pending.pop() {
            pending.extend(
                self.0.get(commit).filter(|_| reached.insert(commit)).into_iter().flatten(),
            );
        }
        reached
    }
}
