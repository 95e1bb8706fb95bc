//! The folders that the worktrees of one clone share. They are found without running git.

use std::io;
use std::sync::OnceLock;

use camino::{Utf8Path, Utf8PathBuf};
use taskflow_fs::canonical;

use crate::command::Git;
use crate::{Folder, GitError, Worktree};

/// taskflow's own folder in git's common directory.
const OWN_FOLDER: &str = "taskflow";

/// The first version whose `merge-tree` reads several merges from its input.
const OLDEST_GIT: [u32; 2] = [2, 39];

/// A clone, as seen from a folder in one of its worktrees.
#[derive(Debug, Clone)]
pub struct Repository {
    pub(crate) worktree: Worktree,
    /// This worktree's own git directory, which holds its index.
    pub(crate) git_directory: Utf8PathBuf,
    pub(crate) common_directory: Utf8PathBuf,
    /// Set once git has accepted it, since a landing asks for each task.
    usable: OnceLock<()>,
}

/// The current user, branch and commit, as far as git knows them.
#[derive(Debug, Clone, Default)]
pub struct Author {
    /// Git's `user.name`.
    pub user: Option<String>,
    /// The branch that is checked out.
    pub branch: Option<String>,
    /// The commit that is checked out.
    pub commit: Option<String>,
}

impl Repository {
    /// The clone that `folder`, an absolute path without links, lies in.
    pub fn around(folder: &Utf8Path) -> Option<Self> {
        let worktree = Worktree::around(folder)?;
        let entry = worktree.top().join(".git");
        let git_directory = read_path_in(&entry, "gitdir: ").or_else(|| canonical(&entry).ok())?;
        let common_directory =
            read_path_in(&git_directory.join("commondir"), "").unwrap_or(git_directory.clone());
        let is_real = git_directory.join("HEAD").is_file();
        is_real.then_some(Self {
            worktree,
            git_directory,
            common_directory,
            usable: OnceLock::new(),
        })
    }

    /// The top folder of this worktree.
    pub fn top(&self) -> &Utf8Path {
        self.worktree.top()
    }

    /// The path from the worktree's top to the folder that was passed to [`around`](Self::around).
    pub fn prefix(&self) -> &Utf8Path {
        self.worktree.folder().strip_prefix(self.top()).unwrap_or(Utf8Path::new(""))
    }

    /// The folder in which git records the clone's linked worktrees. It may not exist yet.
    pub fn worktree_records(&self) -> Utf8PathBuf {
        self.common_directory.join("worktrees")
    }

    /// The folders in which each commit on a branch, and each fetch of one, changes a file. A clone
    /// has the first two or the last.
    pub fn branch_records(&self) -> [Utf8PathBuf; 3] {
        ["refs/heads", "refs/remotes", "reftable"].map(|name| self.common_directory.join(name))
    }

    /// The file that changes when this worktree goes to another branch.
    pub fn head_record(&self) -> Utf8PathBuf {
        self.git_directory.join("HEAD")
    }

    /// The file that git writes anew after it has changed files of this worktree.
    pub fn index_record(&self) -> Utf8PathBuf {
        self.git_directory.join("index")
    }

    /// The top of the clone's first checkout. For a bare clone, it is that folder.
    pub fn main_top(&self) -> &Utf8Path {
        let common = &self.common_directory;
        match common.parent() {
            _ if self.git_directory == *common => self.top(),
            Some(top) if common.ends_with(".git") => top,
            _ => common,
        }
    }

    /// The worktree of this clone whose top is `top`, seen from the same folder as this one.
    pub fn sibling(&self, top: &Utf8Path) -> Option<Self> {
        Self::around(&top.join(self.prefix()))
            .filter(|other| other.top() == top && other.common_directory == self.common_directory)
    }

    /// Whether the clone lacks the older part of its history.
    pub fn is_shallow(&self) -> bool {
        self.common_directory.join("shallow").exists()
    }

    /// Whether git's folder takes no writes, as in a sandbox.
    pub fn is_read_only(&self) -> bool {
        [&self.common_directory, &self.git_directory]
            .into_iter()
            .any(|folder| tempfile::tempfile_in(folder).is_err())
    }

    /// Fails unless git is new enough for branches and landing, and accepts this repository.
    pub fn require_usable(&self) -> Result<(), GitError> {
        if self.usable.get().is_some() {
            return Ok(());
        }
        let line = Git::new(self.top(), &["version"]).line()?;
        let version = line.trim_start_matches("git version ");
        let mut numbers = version.split('.').map(|number| number.parse().unwrap_or(0));
        if [numbers.next(), numbers.next()] < OLDEST_GIT.map(Some) {
            return Err(GitError::TooOld(version.to_owned()));
        }
        Git::new(self.top(), &["rev-parse", "--git-dir"]).output()?;
        self.usable.get_or_init(|| ());
        Ok(())
    }

    /// Opens the file that a process locks to be the clone's only one at the job `name`.
    pub fn job_lock_handle(&self, name: &str) -> io::Result<std::fs::File> {
        let folder = self.common_directory.join(OWN_FOLDER);
        fs_err::create_dir_all(&folder)?;
        std::fs::File::options().append(true).create(true).read(true).open(folder.join(name))
    }

    /// The top folders of the clone's other worktrees, in path order.
    pub fn other_worktrees(&self) -> Vec<Utf8PathBuf> {
        let linked = self.worktree_records().read_dir_utf8().into_iter().flatten();
        let entries =
            linked.flatten().filter_map(|entry| read_path_in(&entry.path().join("gitdir"), ""));
        let entries = entries.chain([self.common_directory.clone()]);
        let mut tops: Vec<_> =
            entries.filter_map(|entry| Some(entry.parent()?.to_owned())).collect();
        // A worktree may have been deleted, and its place taken by another repository.
        tops.retain(|top| {
            top != self.top()
                && Self::around(top).is_some_and(|other| {
                    other.top() == top && other.common_directory == self.common_directory
                })
        });
        tops.sort();
        tops
    }

    /// The subfolder `name` of taskflow's folder, which all the worktrees share. It may not exist
    /// yet.
    pub fn shared_folder(&self, name: &str) -> Folder {
        Folder::new(self.common_directory.join(OWN_FOLDER).join(name))
    }

    /// Opens the file that a process locks to be the clone's only writer of tasks.
    ///
    /// On Unix this is the common directory itself, which can be locked without write permission.
    pub fn lock_handle(&self) -> io::Result<std::fs::File> {
        if cfg!(unix) {
            return std::fs::File::open(&self.common_directory);
        }
        self.job_lock_handle("lock")
    }

    /// Git's `user.name`.
    pub fn user(&self) -> Option<String> {
        Git::new(self.top(), &["config", "user.name"]).line().ok()
    }

    /// Asks git for the user, branch and commit. Any of them may be missing, as in a new
    /// repository.
    pub fn author(&self) -> Author {
        let args = ["rev-parse", "HEAD", "--symbolic-full-name", "HEAD", "--"];
        let head = Git::new(self.top(), &args).text().unwrap_or_default();
        let mut head = head.lines();
        let commit = head.next().map(str::to_owned);
        let branch = head.next().and_then(|name| name.strip_prefix("refs/heads/"));
        Author { user: self.user(), branch: branch.map(str::to_owned), commit }
    }
}

/// Reads the path that follows `prefix` in `file`. A relative path starts at the file's folder.
fn read_path_in(file: &Utf8Path, prefix: &str) -> Option<Utf8PathBuf> {
    let text = std::fs::read_to_string(file).ok()?;
    let target = text.strip_prefix(prefix)?.trim_end_matches(['\r', '\n']);
    canonical(&file.parent()?.join(target)).ok()
}
