//! The only code that changes a branch, an index or a working file. Outside the worktree that is
//! kept for landing, it never discards any.

use std::io;

use camino::Utf8Path;
use taskflow_schema::BranchName;

use crate::branches::local_ref;
use crate::command::Git;
use crate::{Branches, CommitId, GitError, Repository};

/// A sparse checkout is for the worktrees that people use.
const WHOLE: [&str; 2] = ["-c", "core.sparseCheckout=false"];

/// A branch to check out.
#[derive(Debug, Clone)]
pub struct Switch {
    /// The branch. It is made if this clone has none of that name.
    pub branch: BranchName,
    /// The commit to bring it to, which has all that the branch has.
    pub commit: CommitId,
}

impl Repository {
    /// Puts this worktree on a branch that no other has. Uncommitted files come along.
    pub fn switch(&self, branches: &Branches, to: &Switch) -> Result<(), GitError> {
        let (name, commit) = (to.branch.as_str(), to.commit.as_str());
        if branches.current().as_ref() != Some(&to.branch) {
            // Git also counts a worktree whose folder has been deleted.
            let switch = ["switch", "--quiet", "--no-overwrite-ignore", "--ignore-other-worktrees"];
            let target = match branches.local(&to.branch) {
                Some(_) => &["--no-guess", name][..],
                None => &["--no-track", "--create", name, commit],
            };
            Git::with_hooks(self.top(), &[&switch[..], target].concat()).output()?;
        }
        self.catch_up(branches, to)
    }

    /// Makes a worktree at `top`, on a branch that no other has.
    pub fn add_worktree(
        &self,
        branches: &Branches,
        top: &Utf8Path,
        to: &Switch,
    ) -> Result<(), GitError> {
        let (name, commit) = (to.branch.as_str(), to.commit.as_str());
        self.make_folder_for(top)?;
        // Without `--force`, git refuses the place and the branch of a worktree that was deleted.
        let target = match branches.local(&to.branch) {
            Some(_) => &[top.as_str(), name][..],
            None => &["--no-track", "-b", name, top.as_str(), commit],
        };
        Git::with_hooks(
            self.top(),
            &[&["worktree", "add", "--quiet", "--force"][..], target].concat(),
        )
        .output()?;
        self.sibling(top).map_or(Ok(()), |added| added.catch_up(branches, to))
    }

    /// Moves the local branch `name` forward to `commit`, with the worktree that has it.
    pub fn fast_forward(
        &self,
        branches: &Branches,
        name: &BranchName,
        commit: &CommitId,
    ) -> Result<(), GitError> {
        let top = branches.worktree_of(name).filter(|_| !branches.is_rebasing(name));
        match top.and_then(|top| self.sibling(&top)) {
            Some(worktree) => worktree.merge_forward(commit),
            None => {
                let quiet = ["fetch", "--quiet", "--no-write-fetch-head", "--no-auto-maintenance"];
                let refspec = format!("{commit}:{}", local_ref(name));
                self.git(&[&quiet[..], &[".", &refspec]].concat()).output().map(drop)
            }
        }
    }

    /// Gives the worktree at `top`, which is taskflow's alone, exactly the files of `commit`. Ignored
    /// files stay, so that build caches last. The worktree is made anew if a kill has broken it.
    pub fn reset_kept_worktree(&self, top: &Utf8Path, commit: &CommitId) -> Result<Self, GitError> {
        let reset = |kept: Self| {
            let _ = std::fs::remove_file(kept.git_directory.join("index.lock"));
            let git = |args: &[&str]| kept.git(&[&WHOLE[..], args].concat()).output();
            git(&["checkout", "--quiet", "--force", "--detach", commit.as_str()])?;
            git(&["clean", "--quiet", "-ffd"])?;
            Ok::<_, GitError>(kept)
        };
        if let Some(Ok(kept)) = self.sibling(top).map(reset) {
            return Ok(kept);
        }
        if top.exists() {
            fs_err::remove_dir_all(top)?;
        }
        self.make_folder_for(top)?;
        let add = ["worktree", "add", "--quiet", "-ff", "--detach", top.as_str(), commit.as_str()];
        self.git(&[&WHOLE[..], &add].concat()).output()?;
        self.sibling(top)
            .ok_or_else(|| GitError::Failed(format!("git made no worktree at `{top}`")))
    }

    /// Checks out the commit of each submodule, in the worktree that is kept for landing.
    pub fn reset_submodules(&self) -> Result<(), GitError> {
        if self.has_submodules() {
            let update = ["submodule", "update", "--quiet", "--init", "--recursive", "--force"];
            self.git(&update).env("GIT_TERMINAL_PROMPT", "0").output()?;
        }
        Ok(())
    }

    /// Whether this worktree names any submodule.
    pub fn has_submodules(&self) -> bool {
        self.top().join(".gitmodules").is_file()
    }

    /// Each path of this worktree that no commit has as it is, and whether git ignores it. A folder
    /// that is ignored whole, or is another repository, is one entry that ends in a slash.
    pub fn unsaved_entries(&self) -> Result<Vec<(String, bool)>, GitError> {
        let args = ["--no-optional-locks", "status", "--porcelain", "-z", "--ignored=matching"];
        let listing = self.git(&[&args[..], &["--no-renames", "-uall"]].concat()).text()?;
        let entries = listing.split('\0').filter_map(|entry| entry.split_at_checked(3));
        let mut entries: Vec<_> =
            entries.map(|(state, path)| (path.to_owned(), state == "!! ")).collect();
        // Git does not look at a file that is marked `skip-worktree` or `assume-unchanged`.
        let tagged = self.git(&["ls-files", "-z", "-v"]).text()?;
        let marked =
            tagged.split('\0').filter(|it| !it.starts_with("H ")).filter_map(|it| it.get(2..));
        entries.extend(
            marked.filter(|it| self.top().join(it).is_file()).map(|it| (it.to_owned(), false)),
        );
        Ok(entries)
    }

    /// Whether nothing is lost with the ignored `entry`: it is marked as a cache, or the worktree at
    /// `twin` has the same bytes.
    pub fn is_expendable(&self, entry: &str, twin: &Utf8Path) -> bool {
        let (here, there) = (self.top().join(entry), twin.join(entry));
        match here.symlink_metadata() {
            Ok(found) if found.is_dir() => {
                let is_inner_expendable = |inner: io::Result<camino::Utf8DirEntry>| {
                    let path = inner
                        .map(|it| format!("{}/{}", entry.trim_end_matches('/'), it.file_name()));
                    path.is_ok_and(|path| self.is_expendable(&path, twin))
                };
                here.join("CACHEDIR.TAG").is_file()
                    || here.read_dir_utf8().is_ok_and(|mut all| all.all(is_inner_expendable))
            }
            Ok(found) if found.is_symlink() => {
                here.read_link().is_ok_and(|it| there.read_link().ok() == Some(it))
            }
            Ok(found)
                if found.is_file() && there.metadata().is_ok_and(|it| it.len() == found.len()) =>
            {
                std::fs::read(here).is_ok_and(|it| std::fs::read(there).ok() == Some(it))
            }
            _ => false,
        }
    }

    /// Deletes the worktree at `top`, whatever is in it. Its branch stays.
    pub fn remove_worktree(&self, top: &Utf8Path) -> Result<(), GitError> {
        self.git(&["worktree", "remove", "--force", top.as_str()]).output().map(drop)
    }

    fn catch_up(&self, branches: &Branches, to: &Switch) -> Result<(), GitError> {
        match branches.local(&to.branch) {
            Some(local) if *local != to.commit => self.merge_forward(&to.commit),
            _ => Ok(()),
        }
    }

    fn merge_forward(&self, commit: &CommitId) -> Result<(), GitError> {
        let merge = ["merge", "--quiet", "--ff-only", "--no-autostash", "--no-overwrite-ignore"];
        Git::with_hooks(self.top(), &[&merge[..], &["--no-squash", commit.as_str()]].concat())
            .output()
            .map(drop)
    }

    /// A folder of worktrees that lies in a checkout must not show in its `git status`.
    fn make_folder_for(&self, top: &Utf8Path) -> io::Result<()> {
        let Some(folder) = top.parent().filter(|folder| !folder.exists()) else { return Ok(()) };
        fs_err::create_dir_all(folder)?;
        if folder.starts_with(self.main_top()) {
            fs_err::write(folder.join(".gitignore"), "*\n")?;
        }
        Ok(())
    }
}
