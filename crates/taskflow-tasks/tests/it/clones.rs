//! A remote and its clones, each with two worktrees, under the real git.

use std::process::Command;

use camino::{Utf8Path, Utf8PathBuf};

pub(crate) const CLONES: usize = 3;
pub(crate) const TREES: usize = 2 * CLONES;

/// What a person does with git. A number picks a branch, or a commit.
#[derive(Debug, Clone)]
pub(crate) enum GitStep {
    Commit,
    /// Commits, pushes, and lets every clone fetch.
    Publish,
    /// Starts a new branch from another.
    Switch(usize),
    /// Stashes, goes to another branch, and there pops the stash, or leaves it.
    Stash {
        staged: bool,
        pop_on: Option<usize>,
    },
    Merge(usize),
    Squash(usize),
    Rebase(usize),
    CherryPick(usize),
    /// Removes the clone's second worktree with all that it has not committed, and adds a new one.
    ReplaceWorktree(usize),
}

pub(crate) struct Clones {
    folder: tempfile::TempDir,
    branches: usize,
}

impl Clones {
    pub(crate) fn new(ignores_tasks: bool) -> Self {
        let mut clones = Self { folder: tempfile::tempdir().unwrap(), branches: 0 };
        let top = clones.top().to_owned();
        git(&top, "init --template= -b main seed");
        let ignored = if ignores_tasks { ".taskflow/tasks/\n" } else { "" };
        fs_err::write(top.join("seed/.gitignore"), ignored).unwrap();
        git(&top.join("seed"), "add -A");
        git(&top.join("seed"), "commit -m Start");
        git(&top, "clone --template= --bare seed remote");
        for clone in 0..CLONES {
            clones.add_clone(clone);
            clones.add_worktree(clone, "main");
        }
        clones
    }

    /// The second clone checks files out with CRLF.
    pub(crate) fn add_clone(&self, clone: usize) {
        let settings = format!("-c core.autocrlf={} -c core.hooksPath=none", clone == 1);
        git(self.top(), &format!("clone --template= {settings} remote {}", 2 * clone));
    }

    /// The worktrees `2n` and `2n + 1` belong to clone `n`.
    pub(crate) fn tree(&self, tree: usize) -> Utf8PathBuf {
        self.top().join(tree.to_string())
    }

    /// Git must succeed: a conflict fails the test, and so does a file that is in its way.
    pub(crate) fn take(&mut self, tree: usize, step: &GitStep) {
        let folder = &self.tree(tree);
        let commit = || git(folder, "commit --allow-empty -m Work");
        match *step {
            GitStep::Commit => {
                git(folder, "add -A");
                commit();
            }
            GitStep::Publish => {
                self.take(tree, &GitStep::Commit);
                git(folder, &format!("push origin +HEAD:refs/heads/from-{tree}"));
                (0..CLONES).for_each(|clone| _ = git(&self.tree(2 * clone), "fetch origin"));
            }
            GitStep::Switch(pick) => {
                git(folder, &format!("switch -c {} {}", self.new_branch(), branch(folder, pick)));
            }
            GitStep::Stash { staged, pop_on } => {
                if staged {
                    git(folder, "add -A");
                }
                let is_stashed = git(folder, "stash --include-untracked").starts_with("Saved");
                if let Some(pick) = pop_on.filter(|_| is_stashed) {
                    self.take(tree, &GitStep::Switch(pick));
                    git(folder, "stash pop");
                    git(folder, "reset");
                }
            }
            GitStep::Merge(pick) => {
                git(folder, &format!("merge --no-edit {}", branch(folder, pick)));
            }
            GitStep::Squash(pick) => {
                git(folder, &format!("merge --squash {}", branch(folder, pick)));
                commit();
            }
            GitStep::Rebase(pick) => _ = git(folder, &format!("rebase {}", branch(folder, pick))),
            GitStep::CherryPick(pick) => {
                let commits = git(folder, "rev-list --no-merges --branches --remotes --not HEAD");
                if let Some(commit) = commits.lines().cycle().nth(pick) {
                    git(folder, &format!("cherry-pick --keep-redundant-commits {commit}"));
                }
            }
            GitStep::ReplaceWorktree(pick) => {
                let first = &self.tree(tree & !1);
                git(first, &format!("worktree remove --force ../{}", tree | 1));
                self.add_worktree(tree / 2, &branch(first, pick));
            }
        }
    }

    fn add_worktree(&mut self, clone: usize, start: &str) {
        let line = format!("worktree add -b {} ../{} {start}", self.new_branch(), 2 * clone + 1);
        git(&self.tree(2 * clone), &line);
    }

    fn new_branch(&mut self) -> String {
        self.branches += 1;
        format!("branch-{}", self.branches)
    }

    fn top(&self) -> &Utf8Path {
        Utf8Path::from_path(self.folder.path()).unwrap()
    }
}

/// Some branch that the clone knows, its own or the remote's.
fn branch(folder: &Utf8Path, pick: usize) -> String {
    let branches = git(folder, "for-each-ref --format=%(refname) refs/heads refs/remotes/*/from-*");
    branches.lines().cycle().nth(pick).unwrap().to_owned()
}

pub(crate) fn git(folder: &Utf8Path, line: &str) -> String {
    let mut command = Command::new("git");
    command.env_clear().env("PATH", std::env::var_os("PATH").unwrap_or_default());
    command.env("GIT_CONFIG_NOSYSTEM", "1").current_dir(folder);
    // With one date for all commits, a case does not depend on the clock.
    command.envs(["GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"].map(|key| (key, "1700000000 +0000")));
    for setting in ["user.name=A", "user.email=a@example.com", "maintenance.auto=false"] {
        command.args(["-c", setting]);
    }
    let output = command.args(line.split(' ')).output().unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    assert!(output.status.success(), "git {line}, in {folder}:\n{stdout}{stderr}");
    stdout
}
