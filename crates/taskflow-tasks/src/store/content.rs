//! Where a task's work lies, and a hash of its content, which a check's result is about.

use std::sync::PoisonError;

use camino::{Utf8Path, Utf8PathBuf};
use taskflow_fs::{FsError, LOCAL_FOLDER};
use taskflow_git::{CommitId, Repository, Uncommitted};
use taskflow_schema::{ProjectPath, limits};

use super::paths::TASKS;
use super::places::Store;
use crate::error::TaskError;
use crate::event::Hash;
use crate::state::History;

/// Where the files of a task's work are.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum WorkPlace {
    /// In the worktree with this top.
    Worktree(Utf8PathBuf),
    /// Only in a commit, since no worktree is on it.
    Commit(CommitId),
}

impl Store<'_> {
    /// The worktree that has the task's branch, or else the branch's commit. For a task with no
    /// branch, the worktree that has claimed it, if any has.
    pub(crate) fn place_of_work(&self, history: &History) -> Result<Option<WorkPlace>, TaskError> {
        if let Some(branch) = history.branch()
            && let Some(git) = self.git()?
        {
            let (tip, local) = (git.tip(history, branch), git.branches.local(&branch.name));
            let is_newest = tip.as_ref().map_or(true, |tip| Some(tip) == local);
            return Ok(Some(match git.branches.worktree_of(&branch.name).filter(|_| is_newest) {
                Some(top) => WorkPlace::Worktree(top),
                None => WorkPlace::Commit(tip?),
            }));
        }
        Ok(self.claimed_worktree(history).map(|top| WorkPlace::Worktree(top.to_owned())))
    }

    /// A hash of the content of the task's work, without task files and the files that git ignores.
    pub(crate) fn content_of_work(&self, history: &History) -> Result<Hash, TaskError> {
        match self.place_of_work(history)? {
            Some(WorkPlace::Commit(commit)) => self.content_of_commit(history, &commit),
            Some(WorkPlace::Worktree(top)) => self.content_at(&top),
            None => self.content_at(self.top()),
        }
    }

    pub(crate) fn content_of_commit(
        &self,
        history: &History,
        commit: &CommitId,
    ) -> Result<Hash, TaskError> {
        match (history.content_of(commit), &self.repository) {
            (Some(known), _) => Ok(known),
            (None, Some(repository)) => Ok(Hash::of(&repository.content_of(commit, is_task_file)?)),
            (None, None) => Ok(self.content_without_git()?),
        }
    }

    /// The same for the worktree of this clone whose top is `top`. It is read once.
    pub(crate) fn content_at(&self, top: &Utf8Path) -> Result<Hash, TaskError> {
        let mut trees = self.trees.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((Some(content), _)) = trees.get(top) {
            return Ok(*content);
        }
        let (content, uncommitted) =
            match self.repository.as_ref().and_then(|_| Repository::around(top)) {
                Some(worktree) => {
                    worktree.content(is_task_file).map(|(all, new)| (Hash::of(&all), new))?
                }
                None => (self.content_without_git()?, Uncommitted::default()),
            };
        trees.insert(top.to_owned(), (Some(content), uncommitted));
        Ok(content)
    }

    /// The content of the worktree at `top`, if it has been read, and is that of its commit.
    pub(crate) fn known_clean_content(&self, top: &Utf8Path) -> Option<Hash> {
        let trees = self.trees.lock().unwrap_or_else(PoisonError::into_inner);
        trees.get(top).filter(|(_, uncommitted)| uncommitted.is_surely_empty())?.0
    }

    /// The files of `worktree` that are not committed, less task files. They are read once.
    pub(crate) fn uncommitted(&self, worktree: &Repository) -> Result<Uncommitted, TaskError> {
        let mut trees = self.trees.lock().unwrap_or_else(PoisonError::into_inner);
        if !trees.contains_key(worktree.top()) {
            trees.insert(worktree.top().to_owned(), (None, worktree.uncommitted(is_task_file)?));
        }
        Ok(trees[worktree.top()].1.clone())
    }

    #[allow(clippy::disallowed_methods, reason = "a `Reader` has no name for its root")]
    fn content_without_git(&self) -> Result<Hash, FsError> {
        let (reader, mut listing) = (&self.reader, String::new());
        for entry in self.root.path().read_dir_utf8()? {
            let Ok(top) = entry?.file_name().parse::<ProjectPath>() else { continue };
            let is_folder = reader.resolve(&top).is_ok_and(|found| found.is_folder());
            let below = if is_folder { reader.walk(&top)? } else { Vec::new() };
            let paths =
                below.into_iter().map(|listed| listed.path).chain((!is_folder).then_some(top));
            for path in paths.filter(|path| !is_task_file(path.as_str())) {
                let file = reader
                    .resolve(&path)
                    .and_then(|found| reader.read_resolved(&found, limits::SUPPORTING_FILE_BYTES));
                // A file that cannot be read counts by its name alone.
                let hash = file.ok().flatten().map(|file| Hash::of(file.bytes()).to_string());
                listing += &format!("{path} {}\n", hash.unwrap_or_default());
            }
        }
        let mut lines: Vec<_> = listing.lines().collect();
        lines.sort_unstable();
        Ok(Hash::of(lines.join("\n").as_bytes()))
    }
}

/// Whether `path` is one that task commands write, for any project of the repository.
fn is_task_file(path: &str) -> bool {
    [TASKS, LOCAL_FOLDER].iter().any(|folder| {
        path.match_indices(folder).any(|(at, _)| {
            path[at + folder.len()..].starts_with('/') && (at == 0 || path[..at].ends_with('/'))
        })
    })
}
