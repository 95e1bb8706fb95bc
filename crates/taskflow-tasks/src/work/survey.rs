//! Finds out as much about a task's code as a decision asks for.

use taskflow_git::{Arrival, Change, Repository};
use taskflow_schema::{BranchName, BranchStage, Evidence, TaskId};

use super::worktrees::Notes;
use crate::decide::{BranchWork, Work};
use crate::error::{TaskError, deferred};
use crate::event::Branching;
use crate::git_view::GitView;
use crate::link::Link;
use crate::state::History;
use crate::store::Store;

/// The questions that cost more than a look at the refs.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Asked {
    pub(crate) uncommitted: bool,
    pub(crate) pushed: bool,
    pub(crate) landed: bool,
    pub(crate) approval: bool,
}

impl Asked {
    pub(crate) fn by(needs: &[Evidence]) -> Self {
        let any_stage = |stage| needs.iter().any(|needs| needs.branch == Some(stage));
        Self {
            uncommitted: any_stage(BranchStage::Committed) || any_stage(BranchStage::Pushed),
            pushed: any_stage(BranchStage::Pushed),
            landed: any_stage(BranchStage::Landed),
            approval: needs.iter().any(|needs| needs.approval || needs.needs_landing()),
        }
    }

    fn is_anything(self) -> bool {
        self.uncommitted || self.landed || self.approval
    }
}

pub(crate) fn survey(
    store: &Store<'_>,
    link: &mut Link<'_>,
    history: &History,
    asked: Asked,
) -> Result<Work, TaskError> {
    if history.branch().is_none() && !asked.is_anything() {
        return Ok(Work::Unbranched { offer: None });
    }
    let Some(git) = store.git()? else { return Ok(Work::OutsideGit) };
    let Some(branch) = history.branch() else {
        let is_fit = |name: &BranchName| {
            !git.branches.is_long_lived(name) && git.branches.knows(name) && !history.has_had(name)
        };
        return Ok(Work::Unbranched { offer: history.worked_on(false).find(is_fit) });
    };
    if asked.landed || asked.approval {
        git.repository.require_usable()?;
    }
    Ok(match deferred(of_branch(store, git, link, (history, branch), asked))? {
        Ok(work) => Work::Branch(work.into()),
        Err(problem) => Work::Unusable(problem),
    })
}

fn of_branch(
    store: &Store<'_>,
    git: GitView<'_>,
    link: &mut Link<'_>,
    (history, branch): (&History, &Branching),
    asked: Asked,
) -> Result<BranchWork, TaskError> {
    // A host may delete a branch once it has merged it, so this comes first.
    let sought = if asked.landed { git.sought(history)? } else { None };
    let arrival = sought.as_ref().map(|change| git.arrival(change)).transpose()?;
    let (change, landed_at) = match arrival {
        Some(Arrival::At(commit)) => (sought, Some(commit)),
        _ => (git.change(history, branch, &git.tip(history, branch)?)?, None),
    };
    let mut work = BranchWork {
        name: branch.name.clone(),
        content: None,
        uncommitted: Vec::new(),
        unpushed_to: None,
        landed_at,
        approval: Default::default(),
        has_moved_on: false,
        changes_checks: false,
        change,
    };
    let worktree =
        git.branches.worktree_of(&branch.name).and_then(|it| git.repository.sibling(&it));
    if let Some(worktree) = worktree {
        if asked.uncommitted {
            work.uncommitted = own_uncommitted(store, &worktree, Some(&history.key.task))?;
        }
        let commit = work.change.as_ref().map(|change| &change.commit);
        let is_there = git.branches.local(&branch.name) == commit;
        work.content = store.known_clean_content(worktree.top()).filter(|_| is_there);
    }
    if let Some(change) = work.change.as_ref().filter(|_| asked.pushed) {
        work.unpushed_to = lacking_remote(git, link, &branch.name, change)?;
    }
    if asked.approval {
        work.approval = git.approval(history, work.change.as_ref())?;
        if let Some(change) = &work.change {
            work.changes_checks = git.changes_checks(change)?;
            let moved = history.last_change().record.change.as_deref();
            work.has_moved_on = !moved.map_or(Ok(true), |moved| git.is_same_work(moved, change))?;
        }
    }
    Ok(work)
}

/// The uncommitted files of `worktree`, less those that were untracked before `task` was claimed.
pub(crate) fn own_uncommitted(
    store: &Store<'_>,
    worktree: &Repository,
    task: Option<&TaskId>,
) -> Result<Vec<String>, TaskError> {
    let strays = task.and_then(|task| Notes::of(worktree).strays(task)).unwrap_or_default();
    let uncommitted = store.uncommitted(worktree)?;
    let own = uncommitted.files().filter(|(path, is_new)| !is_new || !strays.contains(&**path));
    Ok(own.map(|(path, _)| path.into_owned()).collect())
}

/// The remote that `name` is pushed to, if it lacks the code of `change`. It is asked where it can
/// be, since what this clone last heard may no longer be so.
fn lacking_remote(
    git: GitView<'_>,
    link: &mut Link<'_>,
    name: &BranchName,
    change: &Change,
) -> Result<Option<String>, TaskError> {
    let Some(remote) = git.branches.push_remote(name) else { return Ok(None) };
    let there = match link.listing(git.branches.push_url(remote).unwrap_or(remote)) {
        Some(listing) => listing.branch(name),
        None => git.branches.tracked(remote, name),
    };
    let (repository, commit) = (git.repository, &change.commit);
    let has_it = match there {
        Some(there) if there == commit => true,
        Some(there) if repository.has(there)? => {
            repository.is_within(commit, there)? || !repository.differ(there, commit)?
        }
        _ => false,
    };
    Ok((!has_it).then(|| remote.to_owned()))
}
