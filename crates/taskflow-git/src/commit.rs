//! The id of a commit, and what git can say of one or two.

use std::fmt;
use std::str::FromStr;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

use crate::command::Git;
use crate::{GitError, Repository};

/// Git's folder of refs that keep commits from being collected.
const PINS: &str = "refs/taskflow/kept";

/// The full hash of a commit. One that comes from another clone's event is never an option of git.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct CommitId(String);

impl CommitId {
    /// All its digits.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Its first digits, for a message.
    pub fn short(&self) -> &str {
        &self.0[..10]
    }
}

impl TryFrom<String> for CommitId {
    type Error = GitError;

    fn try_from(text: String) -> Result<Self, GitError> {
        let is_digit = |byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f');
        match text.len() {
            40 | 64 if text.bytes().all(is_digit) => Ok(Self(text)),
            _ => Err(GitError::UnknownRevision(text)),
        }
    }
}

impl FromStr for CommitId {
    type Err = GitError;

    fn from_str(text: &str) -> Result<Self, GitError> {
        text.trim().to_owned().try_into()
    }
}

impl fmt::Display for CommitId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl Repository {
    /// Prepares a run of git at the top of this worktree.
    pub(crate) fn git(&self, args: &[&str]) -> Git {
        Git::new(self.top(), args)
    }

    /// The commit that is checked out here. A new repository has none.
    pub fn head(&self) -> Result<Option<CommitId>, GitError> {
        self.commit_named("HEAD")
    }

    /// Whether this worktree has commits checked out that no ref has.
    pub fn has_loose_head(&self) -> Result<bool, GitError> {
        let args = ["rev-list", "-1", "HEAD", "--not", "--branches", "--remotes", "--tags", "--"];
        Ok(!self.git(&args).line()?.is_empty())
    }

    /// When `commit` was made.
    pub fn time_of(&self, commit: &CommitId) -> Result<SystemTime, GitError> {
        let args = ["rev-list", "-1", "--no-commit-header", "--format=%ct", commit.as_str()];
        let seconds: u32 = self.git(&args).line()?.parse().unwrap_or(0);
        Ok(UNIX_EPOCH + Duration::from_secs(seconds.into()))
    }

    /// Whether this clone has `commit`.
    pub fn has(&self, commit: &CommitId) -> Result<bool, GitError> {
        Ok(self.commit_named(commit.as_str())?.is_some())
    }

    pub(crate) fn commit_named(&self, name: &str) -> Result<Option<CommitId>, GitError> {
        let args = ["rev-parse", "--verify", "--quiet", &format!("{name}^{{commit}}")];
        self.git(&args).offline().answer()?.map(|line| line.parse()).transpose()
    }

    /// The last commit that `commit` shares with any of `others`. Those that this clone lacks are
    /// left out.
    pub fn fork_point(
        &self,
        commit: &CommitId,
        others: &[&CommitId],
    ) -> Result<Option<CommitId>, GitError> {
        let among = |others: &[&CommitId]| {
            let ids = others.iter().map(|other| other.as_str());
            let args: Vec<_> = ["merge-base", commit.as_str()].into_iter().chain(ids).collect();
            self.git(&args).answer()?.map(|line| line.parse()).transpose()
        };
        among(others).or_else(|error| {
            let known: Vec<_> =
                others.iter().copied().filter(|it| self.has(it).unwrap_or(true)).collect();
            match known.len() {
                0 => Ok(None),
                count if count < others.len() => among(&known),
                _ => Err(error),
            }
        })
    }

    /// Whether `commit` is `tip`, or in its history.
    pub fn is_within(&self, commit: &CommitId, tip: &CommitId) -> Result<bool, GitError> {
        Ok(commit == tip || self.fork_point(tip, &[commit])?.as_ref() == Some(commit))
    }

    /// Keeps `commit` in this clone through any amend or forced push, until `name` pins another.
    pub fn pin(&self, name: &str, commit: &CommitId) -> Result<(), GitError> {
        self.git(&["update-ref", &format!("{PINS}/{name}"), commit.as_str()]).output().map(drop)
    }
}
