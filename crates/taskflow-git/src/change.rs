//! What a branch adds to the base.

use serde::{Deserialize, Serialize};
use taskflow_schema::BranchName;

use crate::branches::local_ref;
use crate::command::Git;
use crate::{CommitId, GitError, Repository};

/// Every path but the task files of any project, which are no part of the work.
pub(crate) const CODE: [&str; 2] = [":(top)", ":(top,glob,exclude)**/.taskflow/tasks/**"];

/// A task's work at one moment. One commit alone cannot tell later whether it has landed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Change {
    /// The last commit of the work.
    pub commit: CommitId,
    /// Where it leaves the base.
    pub fork: CommitId,
    /// The base's tip at that moment. Nothing before it is a landing of this work.
    pub base: CommitId,
}

/// How a diff is printed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DiffStyle {
    /// As `git diff` prints it.
    Plain,
    /// With each whole file as context.
    WholeFiles,
}

impl Repository {
    /// Whether two commits differ in more than task files.
    pub fn differ(&self, one: &CommitId, other: &CommitId) -> Result<bool, GitError> {
        let args = [&["diff-tree", "-r", "--quiet", one.as_str(), other.as_str(), "--"], &CODE[..]];
        Ok(one != other && self.git(&args.concat()).answer()?.is_none())
    }

    /// The paths, from the worktree's top, in which two commits differ.
    pub fn changed_paths(&self, one: &CommitId, other: &CommitId) -> Result<Vec<String>, GitError> {
        let args = ["diff-tree", "-r", "-z", "--name-only", one.as_str(), other.as_str()];
        Ok(self.git(&args).text()?.split_terminator('\0').map(str::to_owned).collect())
    }

    /// The unified diff of `change`.
    pub fn diff(&self, change: &Change, style: DiffStyle) -> Result<String, GitError> {
        diff_of(&|args| self.git(args), change.fork.as_str(), &change.commit, style)
    }

    /// The commits that were made on the branch `name` in this clone, newest first.
    pub fn commits_made_on(&self, name: &BranchName) -> Result<Vec<CommitId>, GitError> {
        let name = local_ref(name);
        let args = ["rev-list", "--walk-reflogs", "--grep-reflog=^commit", &name, "--"];
        self.git(&args).text()?.lines().map(str::parse).collect()
    }
}

/// The user's own diff programs are off, since a web page must not start programs.
pub(crate) fn diff_of(
    git: &dyn Fn(&[&str]) -> Git,
    from: &str,
    to: &CommitId,
    style: DiffStyle,
) -> Result<String, GitError> {
    let context = match style {
        DiffStyle::Plain => "-U3",
        DiffStyle::WholeFiles => "-U99999999",
    };
    let command = ["-c", "core.quotePath=false", "diff-tree", "-pM"];
    let options =
        ["--no-ext-diff", "--no-textconv", "--no-color", context, from, to.as_str(), "--"];
    git(&[&command[..], &options, &CODE].concat()).text()
}
