//! The branch that work is merged into, and what it has that this worktree lacks.

use camino::Utf8Path;
use taskflow_schema::{ProjectPath, limits};

use crate::command::Git;
use crate::objects::{self, Mode};
use crate::scratch::Scratch;
use crate::{GitError, Repository};

/// The usual names of a default branch, which are tried if the remote names none.
const USUAL_DEFAULTS: [&str; 3] = ["main", "master", "trunk"];

/// A tip of the default branch.
#[derive(Debug)]
pub struct BaseCommit {
    /// The branch, with the remote's name if it is the remote's.
    pub branch: String,
    /// The commit.
    pub id: String,
}

/// Some files of a commit, in a temporary folder.
#[derive(Debug)]
pub struct CommitFiles(Scratch);

/// Each local and remote branch, as git lists them.
pub(crate) struct Branches(String);

impl CommitFiles {
    /// The folder that stands for the one that the repository was opened in.
    pub fn path(&self) -> &Utf8Path {
        &self.0.path
    }
}

impl Repository {
    /// The default branch and the remote's, each if it has changes to `paths` that neither this
    /// worktree's branch nor the other has. The paths start at the folder of
    /// [`around`](Self::around).
    pub fn newer_bases(&self, paths: &[&str]) -> Result<Vec<BaseCommit>, GitError> {
        let branches = self.branches()?;
        let Some(base) = branches.default_name(self) else { return Ok(Vec::new()) };
        let head = branches.rows().find(|[is_head, ..]| *is_head == "*").map(|[_, id, ..]| id);
        let has_news = |tip: &str, known: &str| -> Result<bool, GitError> {
            let args = [&["rev-list", "-1", tip, "--not", "HEAD", known, "--"], paths].concat();
            Ok(![head, Some(known)].contains(&Some(tip))
                && !Git::new(self.worktree.folder(), &args).line()?.is_empty())
        };
        let mut newer: Vec<BaseCommit> = Vec::new();
        for (branch, tip) in branches.commits_of(base) {
            let other = newer.first().map(|other| other.id.as_str());
            if has_news(tip, other.unwrap_or("HEAD"))? {
                if other.map(|other| has_news(other, tip)).transpose()? == Some(false) {
                    newer.clear();
                }
                newer.push(BaseCommit { branch, id: tip.to_owned() });
            }
        }
        Ok(newer)
    }

    /// The last commit that this worktree's branch shares with `commit`.
    pub fn fork_point(&self, commit: &str) -> Option<String> {
        Git::new(self.top(), &["merge-base", "--end-of-options", "HEAD", commit]).line().ok()
    }

    /// The files at `paths` as `commit` has them.
    pub fn files_at(&self, commit: &str, paths: &[&str]) -> Result<CommitFiles, GitError> {
        let args = [&["ls-tree", "-r", "-z", "--long", "--", commit], paths].concat();
        let mut files = objects::listed(Git::new(self.worktree.folder(), &args))?;
        files.retain(|(_, it)| it.mode != Mode::Link && it.size <= limits::DEFINITION_BYTES);
        let blobs: Vec<_> = files.iter().map(|(_, blob)| blob).collect();
        let scratch = Scratch::new()?;
        for ((path, _), bytes) in files.iter().zip(objects::read(self.top(), &blobs)?) {
            let Ok(path) = path.parse::<ProjectPath>() else { continue };
            let path = scratch.path.join(path.as_str());
            path.parent().into_iter().try_for_each(fs_err::create_dir_all)?;
            fs_err::write(path, bytes)?;
        }
        Ok(CommitFiles(scratch))
    }

    pub(crate) fn branches(&self) -> Result<Branches, GitError> {
        let format = "--format=%(HEAD)%00%(objectname)%00%(refname)%00%(upstream:remotename)%00\
                      %(symref)%00%(worktreepath)";
        let args = ["for-each-ref", format, "refs/heads", "refs/remotes"];
        Ok(Branches(Git::new(self.top(), &args).text()?))
    }
}

impl Branches {
    /// The remote's default branch, or one of the usual names, or else the main checkout's branch.
    pub(crate) fn default_name(&self, repository: &Repository) -> Option<&str> {
        let folder = format!("refs/remotes/{}/", self.remote());
        let named = self.rows().find(|[_, _, name, ..]| name.strip_prefix(&folder) == Some("HEAD"));
        let named = named.and_then(|[.., target, _]| target.strip_prefix(&folder));
        let main = repository.common_directory.parent();
        let in_main = self.rows().find(|[.., worktree]| Some(Utf8Path::new(worktree)) == main);
        let in_main = in_main.and_then(|[_, _, name, ..]| name.strip_prefix("refs/heads/"));
        let mut names = named.into_iter().chain(USUAL_DEFAULTS).chain(in_main);
        names.find(|name| !self.commits_of(name).is_empty())
    }

    /// The local branch `name` and the remote's, each with its commit, where they exist.
    pub(crate) fn commits_of(&self, name: &str) -> Vec<(String, &str)> {
        let commit = |(folder, name): (&str, String)| {
            let whole = format!("refs/{folder}/{name}");
            self.rows().find(|row| row[2] == whole).map(|[_, id, ..]| (name, id))
        };
        let names = [("heads", name.to_owned()), ("remotes", format!("{}/{name}", self.remote()))];
        names.into_iter().filter_map(commit).collect()
    }

    /// `origin`, or else the remote that a local branch follows. Any other may be another project's.
    fn remote(&self) -> &str {
        let has_origin = self.rows().any(|row| row[2].starts_with("refs/remotes/origin/"));
        let following = self.rows().filter(|row| !has_origin && !["", "."].contains(&row[3]));
        let is_usual =
            |name: &str| USUAL_DEFAULTS.contains(&name.trim_start_matches("refs/heads/"));
        following.min_by_key(|row| !is_usual(row[2])).map_or("origin", |row| row[3])
    }

    fn rows(&self) -> impl Iterator<Item = [&str; 6]> {
        self.0.lines().filter_map(|line| line.split('\0').collect::<Vec<_>>().try_into().ok())
    }
}
