//! Moves the base branch to a commit that has passed the checks, and only then records that.

use taskflow_git::{CommitId, GitError, Patience};
use taskflow_schema::{BranchName, CONFIG_PATH, Code};

use super::answer::LandingOutcome;
use super::run::Run;
use super::train::Car;
use crate::command::Progress;
use crate::error::TaskError;
use crate::facts::in_git;
use crate::git_view::GitView;
use crate::tasks::Tasks;

/// After this many races for the remote's tasks, the base is pushed alone. The rival may be the
/// user's own `pre-push` hook.
const MAX_OVERTAKEN: usize = 2;

impl Run<'_> {
    /// Lands `cars` on the base as `git` saw it. Returns `false`, with nothing changed, if the base
    /// or one of the tasks has changed since.
    pub(super) fn deliver(
        &mut self,
        tasks: &Tasks<'_>,
        git: GitView<'_>,
        cars: &[Car],
    ) -> Result<bool, TaskError> {
        let Some(last) = cars.last() else { return Ok(true) };
        let (clone_lock, (base, _)) = (self.outside.lock_clone(), git.base()?);
        self.link.forget();
        self.link.receive(None, false)?;
        // A person may have rejected a task, or its agent added a commit, while the checks ran.
        let mut store = tasks.store_under_lock();
        if self.link.fetch(&store, &Vec::from_iter(cars.iter().map(|car| &car.task.branch)))? {
            store = tasks.store_under_lock();
        }
        if in_git(&store)?.base()? != git.base()? {
            return Ok(false);
        }
        let mut decisions = Vec::new();
        for Car { task, stop } in cars {
            let merged = Progress::Merged { change: task.change.clone(), at: stop.commit.clone() };
            match self.decide(tasks, &store, &task.id, merged) {
                Err(error) if error.is_refusal() => return Ok(false),
                decided => decisions.push(decided?),
            }
        }
        let events: Vec<_> = decisions.iter().flat_map(|decided| decided.new_events()).collect();
        let remote = git.branches.remote();
        let record = remote
            .filter(|_| self.overtaken_records < MAX_OVERTAKEN)
            .map(|remote| self.link.commit_for(remote, &events))
            .transpose()?
            .flatten();
        // The user's hooks run now, and may run taskflow.
        drop(clone_lock);
        let is_delivered = match remote {
            Some(remote) => self.push(git, remote, &last.stop.commit, record.as_ref())?,
            None => fast_forward(git, base, &last.stop.commit)?,
        };
        if !is_delivered {
            return Ok(false);
        }

        let _clone_lock = self.outside.lock_clone();
        for decided in &decisions {
            self.settle(&decided.found, LandingOutcome::Landed, None);
            tasks.record(&store, decided)?;
        }
        self.link.forget();
        self.link.receive(None, false)?;
        self.link.flush()?;
        Ok(true)
    }

    /// With `record`, the events go in the same push, which leaves no moment for a kill, and fails
    /// if another clone has said anything since.
    fn push(
        &mut self,
        git: GitView<'_>,
        remote: &str,
        commit: &CommitId,
        record: Option<&CommitId>,
    ) -> Result<bool, TaskError> {
        let (base, old) = git.base()?;
        self.link.require(remote, Code::Unreachable)?;
        self.shell.tell(&format!("Pushing `{base}` to {remote}."));
        let pushed =
            git.repository.remote(remote, Patience::Long).push_branch(base, commit, record);
        let Err(error) = pushed else { return Ok(true) };
        let old_tasks = self.link.task_tip().cloned();
        self.link.forget();
        let now =
            self.link.listing(remote).map(|it| (it.branch(base).cloned(), it.tasks().cloned()));
        self.link.require(remote, Code::Unreachable)?;
        match now.unwrap_or_default() {
            (Some(tip), tasks)
                if tip == *commit && record.is_none_or(|it| tasks.as_ref() == Some(it)) =>
            {
                Ok(true)
            }
            (tip, _) if tip.as_ref() != Some(old) => Ok(false),
            (_, tasks) if record.is_some() && tasks != old_tasks => {
                self.overtaken_records += 1;
                Ok(false)
            }
            // The winner of a race may only have locked a ref so far.
            _ if error.is_about_a_lock() => Ok(false),
            // Some hosts take only branches.
            _ if record.is_some() => self.push(git, remote, commit, None),
            _ => Err(TaskError::declined(
                Code::PushRefused,
                format!("`{base}` could not be pushed to `{remote}`: {error}"),
                format!(
                    "Nothing has landed. If the branch is protected, set `\"land\": \"pull-request\"` in \
                     `{CONFIG_PATH}` on it. Otherwise mend what git names, and land again."
                ),
            )),
        }
    }
}

fn fast_forward(git: GitView<'_>, base: &BranchName, commit: &CommitId) -> Result<bool, TaskError> {
    let GitView { repository, branches, .. } = git;
    let now = || repository.branches(Some(base));
    let error: GitError = match repository.fast_forward(&now()?, base, commit) {
        Ok(()) => return Ok(true),
        Err(error) => error,
    };
    let now = now()?;
    if now.local(base) != branches.local(base) {
        return Ok(now.local(base) == Some(commit));
    }
    let place = now.worktree_of(base).map(|top| format!(" in `{top}`")).unwrap_or_default();
    Err(TaskError::declined(
        Code::Uncommitted,
        format!("`{base}` could not be moved forward{place}: {error}"),
        "Nothing has landed, and no file was lost. Commit or move what is in the way, and land again.",
    ))
}
