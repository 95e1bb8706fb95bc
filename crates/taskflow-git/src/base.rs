//! The branch that work is merged into, and what it has that this worktree lacks.

use camino::Utf8Path;
use taskflow_schema::{ProjectPath, limits};

use crate::command::Git;
use crate::objects::{self, Mode};
use crate::scratch::Scratch;
use crate::{GitError, Repository};

/// The usual names of a default branch, which are tried if the remote names none.
const USUAL_DEFAULTS: [&str; 3] = ["main", "master", "trunk"];

/// Some files of a commit of the default branch, in a temporary folder.
#[derive(Debug)]
pub struct BaseFiles {
    /// The default branch, with the remote's name if only that has the commit.
    pub branch: String,
    scratch: Scratch,
}

/// Each local branch and each of `origin`'s, as git lists them.
pub(crate) struct Branches(String);

impl BaseFiles {
    /// The folder that stands for the one that the repository was opened in.
    pub fn path(&self) -> &Utf8Path {
        &self.scratch.path
    }
}

impl Repository {
    /// The files at `paths` as the default branch has them, if it has changed any of them since
    /// this worktree's branch left it. The paths start at the folder of [`around`](Self::around).
    pub fn newer_on_base(&self, paths: &[&str]) -> Result<Option<BaseFiles>, GitError> {
        let branches = self.branches()?;
        let Some(base) = branches.default_name(self) else { return Ok(None) };
        let head = branches.rows().find(|[is_head, ..]| *is_head == "*").map(|[_, id, ..]| id);
        // Where both have news, the remote's are the team's.
        for (branch, tip) in branches.commits_of(base).into_iter().rev() {
            let args = [&["rev-list", "-1", tip, "^HEAD", "--"], paths].concat();
            if Some(tip) == head || Git::new(self.worktree.folder(), &args).line()?.is_empty() {
                continue;
            }
            let args = [&["ls-tree", "-r", "-z", "--long", tip, "--"], paths].concat();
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
            return Ok(Some(BaseFiles { branch, scratch }));
        }
        Ok(None)
    }

    pub(crate) fn branches(&self) -> Result<Branches, GitError> {
        let format = "--format=%(HEAD)%00%(objectname)%00%(refname)%00%(symref)%00%(worktreepath)";
        let args = ["for-each-ref", format, "refs/heads", "refs/remotes/origin"];
        Ok(Branches(Git::new(self.top(), &args).text()?))
    }
}

impl Branches {
    /// The remote's default branch, or one of the usual names, or else the main checkout's branch.
    pub(crate) fn default_name(&self, repository: &Repository) -> Option<&str> {
        let named = self.rows().find(|[_, _, name, ..]| *name == "refs/remotes/origin/HEAD");
        let named = named.and_then(|[.., target, _]| target.strip_prefix("refs/remotes/origin/"));
        let main = repository.common_directory.parent();
        let in_main = self.rows().find(|[.., worktree]| Some(Utf8Path::new(worktree)) == main);
        let in_main = in_main.and_then(|[_, _, name, ..]| name.strip_prefix("refs/heads/"));
        let mut names = named.into_iter().chain(USUAL_DEFAULTS).chain(in_main);
        names.find(|name| !self.commits_of(name).is_empty())
    }

    /// The local branch `name` and `origin/name`, each with its commit, where they exist.
    pub(crate) fn commits_of(&self, name: &str) -> Vec<(String, &str)> {
        let commit = |(folder, name): (&str, String)| {
            let whole = format!("refs/{folder}/{name}");
            self.rows().find(|row| row[2] == whole).map(|[_, id, ..]| (name, id))
        };
        let names = [("heads", name.to_owned()), ("remotes", format!("origin/{name}"))];
        names.into_iter().filter_map(commit).collect()
    }

    fn rows(&self) -> impl Iterator<Item = [&str; 5]> {
        self.0.lines().filter_map(|line| line.split('\0').collect::<Vec<_>>().try_into().ok())
    }
}
