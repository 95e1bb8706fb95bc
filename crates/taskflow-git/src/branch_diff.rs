//! What a branch adds to the default branch.

use crate::command::Git;
use crate::{GitError, Repository};

/// The usual names of a default branch, which are tried if the remote names none.
const USUAL_DEFAULTS: [&str; 3] = ["main", "master", "trunk"];

/// The paths that a diff covers. Task events are not part of the work, and `.env` files hold
/// secrets.
const PATHS: [&str; 4] = [
    ":(top)",
    ":(top,glob,exclude)**/.taskflow/tasks/**",
    ":(top,glob,exclude)**/.env",
    ":(top,glob,exclude)**/.env.*",
];

/// The committed changes of a branch, since it left the default branch.
#[derive(Debug, Clone)]
pub struct BranchDiff {
    /// The branch.
    pub branch: String,
    /// The default branch.
    pub base: String,
    /// A unified diff with each whole file as context, or `None` if this clone does not have the branch.
    pub text: Option<String>,
}

impl Repository {
    /// The diff of the first of `branches` that is not the default branch.
    pub fn branch_diff<'a>(
        &self,
        branches: impl IntoIterator<Item = &'a str>,
    ) -> Result<Option<BranchDiff>, GitError> {
        let Some((base, base_commits)) = self.default_branch() else { return Ok(None) };
        let Some(branch) = branches.into_iter().find(|branch| *branch != base) else {
            return Ok(None);
        };
        let diff = |tip: &String| {
            let commits = base_commits.iter().map(String::as_str);
            let args: Vec<_> = ["merge-base", tip].into_iter().chain(commits).collect();
            let fork = Git::new(self.top(), &args).line()?;
            // The user's own diff programs are turned off, because a web page must not start
            // programs.
            let options =
                ["--no-ext-diff", "--no-textconv", "--no-color", "-U99999999", &fork, tip, "--"];
            let args = [&["-c", "core.quotePath=false", "diff-tree", "-pM"][..], &options, &PATHS];
            Git::new(self.top(), &args.concat()).text()
        };
        let text = self.commits_of(branch).first().map(diff).transpose()?;
        Ok(Some(BranchDiff { branch: branch.to_owned(), base, text }))
    }

    /// The name of the default branch, with its local and remote commits.
    fn default_branch(&self) -> Option<(String, Vec<String>)> {
        let head = Git::new(self.top(), &["symbolic-ref", "refs/remotes/origin/HEAD"]).line().ok();
        let named = head.as_deref().and_then(|head| head.strip_prefix("refs/remotes/origin/"));
        let names = named.into_iter().chain(USUAL_DEFAULTS);
        names.map(|name| (name.to_owned(), self.commits_of(name))).find(|(_, all)| !all.is_empty())
    }

    /// The commits of the local branch `name` and of `origin/name`, in that order, where they
    /// exist.
    fn commits_of(&self, name: &str) -> Vec<String> {
        let commit = |folder| {
            let reference = format!("refs/{folder}/{name}");
            Git::new(self.top(), &["show-ref", "--verify", "--hash", &reference]).line().ok()
        };
        ["heads", "remotes/origin"].into_iter().filter_map(commit).collect()
    }
}
