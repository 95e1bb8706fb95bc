//! A task's change as a diff.

use serde::Serialize;
use taskflow_git::{Change, DiffStyle};
use taskflow_schema::secrets::FileKind;
use taskflow_schema::{BranchName, Code, Diagnostic, ModuleKind, TaskId};

use super::masked_diff::masked;
use super::survey::own_uncommitted;
use crate::decide::{changed_checks_warning, listed, no_branch};
use crate::error::TaskError;
use crate::git_view::GitView;
use crate::store::{Found, Store};
use crate::tasks::Tasks;

/// How much of a task's change to show.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum DiffRange {
    /// All of it.
    Whole,
    /// What came after a person last approved or rejected it.
    SinceDecision,
}

/// What a task's branch changes. Task files are left out.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct TaskDiff {
    /// The task.
    pub id: TaskId,
    /// Its branch.
    pub branch: BranchName,
    /// The base branch.
    pub base: BranchName,
    /// The commit that the diff leads to, unless the branch has no change.
    pub commit: Option<String>,
    /// The commit of the decision from which it starts, if it starts at one.
    pub since: Option<String>,
    /// The unified diff, with secrets masked.
    pub diff: String,
    /// What the diff leaves out, or a reader must not miss.
    pub warnings: Vec<Diagnostic>,
}

impl Tasks<'_> {
    /// The committed change of a task, from any worktree. Once it has landed, it is what landed.
    pub fn diff(&self, id: &str, range: DiffRange) -> Result<TaskDiff, TaskError> {
        let store = self.store();
        let found @ Found { id, history, .. } = &store.find(id)?;
        let (Some(git), Some(branch)) = (store.git()?, history.branching()) else {
            let is_fit = |name: &BranchName| {
                store.git().ok().flatten().is_some_and(|git| !git.branches.is_long_lived(name))
            };
            return Err(no_branch(
                id,
                "has no diff",
                history.worked_on(false).find(is_fit).as_ref(),
            ));
        };
        let repository = git.repository;
        let change = git.shown_change(history, branch)?;
        let mut diff = TaskDiff {
            id: id.clone(),
            branch: branch.name.clone(),
            base: git.base()?.0.clone(),
            commit: change.as_ref().map(|change| change.commit.to_string()),
            since: None,
            diff: String::new(),
            warnings: diff_warnings(&store, git, found, change.as_ref())?,
        };
        let Some(change) = change else { return Ok(diff) };
        let styles = [DiffStyle::Plain, DiffStyle::WholeFiles];
        let [plain, whole] =
            match history.last_decided().filter(|_| range == DiffRange::SinceDecision) {
                Some(decided) if repository.has(&decided.commit)? => {
                    diff.since = Some(decided.commit.to_string());
                    let merger = repository.trial_merger()?;
                    styles.map(|style| merger.diff_since(decided, &change, style))
                }
                decided => {
                    diff.warnings.extend(decided.map(|decided| {
                        let message = format!(
                            "this clone lacks {}, which a person last decided on",
                            decided.commit.short()
                        );
                        Diagnostic::warning(Code::BranchMissing, message)
                            .help("Read the whole change, which is shown.")
                    }));
                    styles.map(|style| repository.diff(&change, style))
                }
            };
        diff.diff = masked(&plain?, &whole?, &self.file_kinds());
        Ok(diff)
    }

    /// How each file of the repository is searched for secrets. A hook may keep its script anywhere.
    pub(crate) fn file_kinds(&self) -> impl Fn(&str) -> FileKind {
        let scripts =
            self.rules.registry.entries().filter_map(|entry| match &entry.module()?.kind {
                ModuleKind::Hook(hook) => Some(hook.script.as_ref()?.path().to_string()),
                _ => None,
            });
        let scripts: Vec<_> = scripts.collect();
        move |path| match scripts.iter().any(|script| path.ends_with(script)) {
            true => FileKind::SCRIPT,
            false => FileKind::in_repository(path),
        }
    }
}

/// What a diff of `change` leaves out, or its reader must not miss.
pub(crate) fn diff_warnings(
    store: &Store<'_>,
    git: GitView<'_>,
    Found { id, history, .. }: &Found,
    change: Option<&Change>,
) -> Result<Vec<Diagnostic>, TaskError> {
    let mut warnings = Vec::new();
    let top = history.branching().and_then(|branch| git.branches.worktree_of(&branch.name));
    let worktree = top.and_then(|top| git.repository.sibling(&top));
    let files = worktree.map(|it| own_uncommitted(store, &it, Some(&history.key.task)));
    if let Some(files) = files.transpose()?.filter(|files| !files.is_empty()) {
        let message = format!("the diff leaves out the uncommitted {}", listed(&files));
        let help = "Commit what belongs to the task.";
        warnings.push(Diagnostic::warning(Code::Uncommitted, message).help(help));
    }
    if let Some(change) = change {
        warnings.extend(git.changes_checks(change)?.then(|| changed_checks_warning(id)));
    }
    Ok(warnings)
}
