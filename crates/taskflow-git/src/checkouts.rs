//! The only code that changes a branch, an index or a working file. Outside the worktree that is
//! kept for landing, it never discards any.

use camino::Utf8Path;
use taskflow_schema::BranchName;

use crate::branches::local_ref;
use crate::{Branches, CommitId, GitError, Repository};

/// Hooks and a sparse checkout are for the worktrees that people use.
const UNATTENDED: [&str; 4] = ["-c", "core.hooksPath=/dev/null", "-c", "core.sparseCheckout=false"];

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
            self.git(&[&switch[..], target].concat()).output()?;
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
        self.git(&[&["worktree", "add", "--quiet", "--force"][..], target].concat()).output()?;
        self.sibling(top).map_or(Ok(()), |added| added.catch_up(branches, to))
    }

    /// Moves the local branch `name` forward to `commit`, with the worktree that has it.
    pub fn fast_forward(
        &self,
        branches: &Branches,
        name: &BranchName,
        commit: &CommitId,
    ) -> Result<(), GitError> {
        match branches.worktree_of(name).and_then(|top| self.sibling(&top)) {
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
            let git = |args: &[&str]| kept.git(&[&UNATTENDED[..], args].concat()).output();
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
        self.git(&[&UNATTENDED[..], &add].concat()).output()?;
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
        self.git(&[&merge[..], &["--no-squash", commit.as_str()]].concat()).output().map(drop)
    }

    /// A folder of worktrees that lies in a checkout must not show in its `git status`.
    fn make_folder_for(&self, top: &Utf8Path) -> std::io::Result<()> {
        let Some(folder) = top.parent().filter(|folder| !folder.exists()) else { return Ok(()) };
        fs_err::create_dir_all(folder)?;
        if folder.starts_with(self.main_top()) {
            fs_err::write(folder.join(".gitignore"), "*\n")?;
        }
        Ok(())
    }
}
