//! Pushes a task's branch, and no other.

use serde::Serialize;
use taskflow_git::{CommitId, Patience};
use taskflow_schema::{BranchName, Code, Diagnostic, Subcommand, TaskId, secrets};

use super::worktrees::sandboxed;
use crate::decide::no_branch;
use crate::error::TaskError;
use crate::git_view::GitView;
use crate::store::Found;
use crate::tasks::Tasks;

/// What a push of a task's branch did.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Pushed {
    /// The task.
    pub id: TaskId,
    /// Its branch.
    pub branch: BranchName,
    /// The branch's commit.
    pub commit: String,
    /// The remote that has it now. `None` in a clone without one.
    pub remote: Option<String>,
}

impl Tasks<'_> {
    /// Pushes the task's branch to where `git push` would, from any worktree and without force.
    pub fn push(&self, id: &str) -> Result<Pushed, TaskError> {
        self.actor.may_use_network(&format!("push {id}"))?;
        let store = self.store();
        let Found { id, history, .. } = &store.find(id)?;
        let Some((git, branch)) = store.git()?.zip(history.branch()) else {
            return Err(no_branch(id, "has nothing to push", None));
        };
        let (name, commit) = (&branch.name, git.tip(history, branch)?);
        let remote = git.branches.push_remote(name);
        match remote {
            None => {}
            Some(_) if self.is_offline => {
                let message = "a push needs the network, and this command was told to stay offline";
                return Err(Diagnostic::error(Code::Usage, message)
                    .help("Leave `--offline` out.")
                    .into());
            }
            Some(_) if git.repository.is_read_only() => {
                return Err(sandboxed(Subcommand::Task.with(format!("push {id}"))));
            }
            Some(remote) => git.push(remote, name, &commit)?,
        }
        let (commit, remote) = (commit.to_string(), remote.map(secrets::mask_remote));
        Ok(Pushed { id: id.clone(), branch: name.clone(), commit, remote })
    }
}

impl GitView<'_> {
    /// Moves `branch` on `remote` forward to `commit`.
    pub(crate) fn push(
        self,
        remote: &str,
        branch: &BranchName,
        commit: &CommitId,
    ) -> Result<(), TaskError> {
        let pushed =
            self.repository.remote(remote, Patience::Long).push_branch(branch, commit, None);
        pushed.map_err(|error| {
            let replace =
                shlex::try_join(["git", "push", "--force-with-lease", remote, branch.as_str()]);
            TaskError::declined(
                Code::PushRefused,
                format!("`{branch}` could not be pushed to `{remote}`: {error}"),
                format!(
                    "Mend what git names, and try again. After a rebase, run `{}` first.",
                    replace.unwrap_or_default()
                ),
            )
        })
    }
}
