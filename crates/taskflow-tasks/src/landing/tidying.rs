//! Removes the worktrees that taskflow made for tasks which have landed, unless work would be lost.

use taskflow_fs::LOCAL_FOLDER;
use taskflow_git::{Folder, Repository};
use taskflow_schema::{Code, Diagnostic, TaskId};

use super::answer::Landed;
use super::train::kept_top;
use crate::decide::listed;
use crate::error::TaskError;
use crate::facts::in_git;
use crate::git_view::GitView;
use crate::store::{Found, Store, TASKS};
use crate::work::Notes;

/// Also takes up what an earlier run had to leave. It warns only of this run's tasks.
pub(super) fn tidy(store: &Store<'_>, answer: &mut Landed) -> Result<(), TaskError> {
    let git = in_git(store)?;
    let is_checked_out = |id: &&TaskId| {
        let found = store.lookup(id.as_str()).ok().flatten();
        let landed = found.as_ref().and_then(|it| it.history.landing());
        landed.is_some_and(|(_, it)| git.branches.current().as_ref() == Some(&it.of))
    };
    if let Some(id) = answer.tasks.iter().map(|task| &task.id).find(is_checked_out)
        && Notes::of(git.repository).made_for().is_none()
    {
        let switch = format!("git switch {}", git.base()?.0);
        let pull = if git.branches.remote().is_some() { " && git pull" } else { "" };
        let message =
            format!("this worktree is still on the branch of task `{id}`, which has landed");
        let help = format!("Before you plan the next task here, run `{switch}{pull}`.");
        answer.warnings.push(Diagnostic::warning(Code::WorktreeKept, message).help(help));
    }
    let tops = store.others.iter().map(|(top, _)| top.as_path()).chain([store.top()]);
    for worktree in tops.filter_map(|top| git.repository.sibling(top)) {
        let found =
            Notes::of(&worktree).made_for().and_then(|id| store.lookup(id.as_str()).ok()?);
        let Some(found) =
            found.filter(|it| it.history.rests_landed() && it.history.claim().is_none())
        else {
            continue;
        };
        let outcome = match reason_to_keep(store, git, &worktree, &found)? {
            None => git.repository.remove_worktree(worktree.top()).map_err(|it| it.to_string()),
            Some(reason) => Err(reason),
        };
        if let Some(reason) =
            outcome.err().filter(|_| answer.tasks.iter().any(|task| task.id == found.id))
        {
            let top = shlex::try_quote(worktree.top().as_str()).unwrap_or_default();
            let message = format!("the worktree of task `{}` stays: {reason}", found.id);
            let help = format!("When you are done with it, run `git worktree remove {top}`.");
            answer.warnings.push(Diagnostic::warning(Code::WorktreeKept, message).help(help));
        }
    }
    Ok(())
}

fn reason_to_keep(
    store: &Store<'_>,
    git: GitView<'_>,
    worktree: &Repository,
    found: &Found,
) -> Result<Option<String>, TaskError> {
    let branch = found.history.branching().map(|branching| &branching.name);
    let reason = if worktree.top() == store.top() {
        "this command runs in it, and a later `land` elsewhere removes it".to_owned()
    } else if branch.and_then(|name| git.branches.worktree_of(name)).as_deref()
        != Some(worktree.top())
    {
        "it is no longer on the task's branch".to_owned()
    } else if worktree.has_submodules() {
        "it has submodules".to_owned()
    } else {
        let mut files = worktree.unsaved_entries()?;
        let project = worktree.prefix();
        let is_taskflows = |path: &str| {
            [TASKS, LOCAL_FOLDER]
                .iter()
                .any(|it| camino::Utf8Path::new(path).starts_with(project.join(it)))
        };
        // What `setup` and the checks also make in the worktree for landing can be made again.
        let is_made_again = |entry: &str| worktree.is_expendable(entry, &kept_top(git));
        files.retain(|(path, is_ignored)| {
            !(is_taskflows(path) || *is_ignored && is_made_again(path))
        });
        let tasks = Folder::new(Notes::of(worktree).project().join(TASKS));
        let documents = tasks.names("").into_iter().flat_map(|task| {
            let loose = tasks.names(&task).into_iter().filter(|name| name != "events");
            loose.map(move |name| format!("{TASKS}/{task}/{name}")).collect::<Vec<_>>()
        });
        let documents = documents.filter(|path| !path.ends_with("/task.json"));
        let files: Vec<_> = files.into_iter().map(|(path, _)| path).chain(documents).collect();
        if files.is_empty() {
            return Ok(None);
        }
        format!("no commit has its {}", listed(&files))
    };
    Ok(Some(reason))
}
