//! What a branch adds to the default branch.

use crate::command::Git;
use crate::{GitError, Repository};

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
        let known = self.branches()?;
        let Some(base) = known.default_name(self) else { return Ok(None) };
        let Some(branch) = branches.into_iter().find(|branch| *branch != base) else {
            return Ok(None);
        };
        let diff = |&(_, tip): &(String, &str)| {
            let commits = known.commits_of(base).into_iter().map(|(_, commit)| commit);
            let args: Vec<_> = ["merge-base", tip].into_iter().chain(commits).collect();
            let fork = Git::new(self.top(), &args).line()?;
            // The user's own diff programs are turned off, because a web page must not start
            // programs.
            let options =
                ["--no-ext-diff", "--no-textconv", "--no-color", "-U99999999", &fork, tip, "--"];
            let args = [&["-c", "core.quotePath=false", "diff-tree", "-pM"][..], &options, &PATHS];
            Git::new(self.top(), &args.concat()).text()
        };
        let text = known.commits_of(branch).first().map(diff).transpose()?;
        Ok(Some(BranchDiff { branch: branch.to_owned(), base: base.to_owned(), text }))
    }
}
