//! Finds the line that a comment is on.

use camino::Utf8Path;
use taskflow_git::{CommitId, Folder};
use taskflow_schema::{Code, Diagnostic, ProjectPath, Subcommand, hint, limits};

use crate::error::TaskError;
use crate::event::Commenting;
use crate::store::{Found, Store};

/// The place of a comment, which has no number yet. The line is looked for in the task's commit,
/// then in its uncommitted work, and then in a file that it deletes. With a `shown` commit, it is
/// looked for only there.
pub(crate) fn locate(
    store: &Store<'_>,
    Found { id, history, .. }: &Found,
    shown_commit: Option<&str>,
    path: &str,
    line: u32,
) -> Result<Commenting, TaskError> {
    let refusal = |message: String| {
        let diff = Subcommand::Task.with(format!("diff {id}"));
        let help = hint!["Name a file and a line, from 1, as ", diff, " shows them."];
        TaskError::from(Diagnostic::error(Code::InvalidValue, message).help(help))
    };
    let shown = format!("`{}:{line}`", path.escape_debug());
    let lacking = || refusal(format!("the code of task `{id}` has no line {shown}"));
    let has_line = |bytes: Vec<u8>| {
        (1..=bytes.split_inclusive(|it| *it == b'\n').count()).contains(&(line as usize))
    };
    let at =
        |path: &str, on, removed| Commenting { number: 0, path: path.into(), line, on, removed };
    if let Some(commit) = shown_commit
        && let Some((git, branch)) = store.git()?.zip(history.branching())
    {
        let commit: CommitId = commit.parse()?;
        if !git.repository.blob_at(&commit, path).is_some_and(has_line) {
            return Err(lacking());
        }
        let removed = match git.shown_change(history, branch)? {
            Some(change) => git.repository.is_within(&commit, &change.fork)?,
            None => false,
        };
        return Ok(at(path, Some(commit), removed));
    }
    let path = path.replace('\\', "/");
    let path = path.trim_start_matches("./").parse::<ProjectPath>().ok().filter(|_| line > 0);
    let path =
        path.ok_or_else(|| refusal(format!("{shown} is no line of a file in the repository")))?;
    let Some((git, branch)) = store.git()?.zip(history.branching()) else {
        return Ok(at(path.as_str(), None, false));
    };

    let (commit, fork) = match (history.landing(), history.last_recorded()) {
        (Some(_), Some(landed)) => (landed.commit.clone(), Some(landed.fork.clone())),
        _ => {
            let tip = git.tip(history, branch)?;
            (tip.clone(), git.change(history, branch, &tip)?.map(|change| change.fork))
        }
    };
    let worktree = git.branches.worktree_of(&branch.name).map(Folder::new);
    let in_project = git.repository.prefix().iter().chain(Utf8Path::new(path.as_str()));
    let in_project = in_project.collect::<Vec<_>>().join("/").parse().ok();
    for path in [path.clone()].iter().chain(&in_project) {
        let committed = git.repository.blob_at(&commit, path.as_str());
        let on_disk = || worktree.as_ref()?.read(path, limits::SUPPORTING_FILE_BYTES).ok()?;
        let deleted = || fork.as_ref().and_then(|fork| git.repository.blob_at(fork, path.as_str()));
        let is_deleted = committed.is_none();
        if committed.is_some_and(has_line) {
            return Ok(at(path.as_str(), Some(commit), false));
        } else if on_disk().is_some_and(has_line) {
            return Ok(at(path.as_str(), None, false));
        } else if is_deleted && deleted().is_some_and(has_line) {
            return Ok(at(path.as_str(), fork, true));
        }
    }
    Err(lacking())
}
