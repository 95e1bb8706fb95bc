//! Chooses a task's branch, and how a worktree gets onto it without any work being lost or mixed.

use std::cell::OnceCell;

use camino::Utf8PathBuf;
use taskflow_git::{CommitId, Folder, Switch, Tip};
use taskflow_schema::Subcommand::Task;
use taskflow_schema::{
    BranchName, CONFIG_PATH, Code, Diagnostic, InvalidText, Suggestion, TaskId, hint,
};

use super::survey::own_uncommitted;
use super::worktrees::{Notes, folder_of_worktrees, sandboxed};
use crate::decide::listed;
use crate::error::TaskError;
use crate::event::Branching;
use crate::git_view::GitView;
use crate::request::{Place, Start};
use crate::state::History;
use crate::store::{Found, Store, Trace};

/// How a worktree gets onto a task's branch.
#[derive(Debug, Clone)]
pub(crate) struct Placement {
    task: TaskId,
    /// The top of the worktree.
    pub(crate) top: Utf8PathBuf,
    pub(crate) to: Switch,
    /// The branch, if it is new to the task.
    pub(crate) branching: Option<Branching>,
    step: Step,
    /// The files that are untracked there, if they are to be noted as none of the task's.
    strays: Option<Vec<String>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Step {
    Stay,
    /// The worktree has the branch, which is behind.
    CatchUp,
    Switch,
    Add,
}

struct Seating<'a> {
    store: &'a Store<'a>,
    git: GitView<'a>,
    id: &'a TaskId,
    history: &'a History,
    /// They are needed only if a branch or a file may be another task's.
    traces: OnceCell<Vec<Trace>>,
}

/// How to do what `start` asks, or why that cannot be done.
pub(crate) fn place(
    store: &Store<'_>,
    git: GitView<'_>,
    found: &Found,
    start: &Start<'_>,
) -> Result<Placement, TaskError> {
    git.repository.require_usable()?;
    let seating = Seating::new(store, git, found);
    let named = start.branch.map(branch_name).transpose()?;
    let (to, branching) = match found.history.branch() {
        Some(branch) => (seating.own_branch(branch, named.as_ref())?, None),
        None => seating.new_branch(named, start.place).map(|(to, it)| (to, Some(it)))?,
    };
    let placement = seating.worktree_for(to, branching, start.place)?;
    if placement.step != Step::Stay && git.repository.is_read_only() {
        return Err(sandboxed(seating.command(start.branch, start.place)));
    }
    Ok(placement)
}

/// What gives a task the branch `name`, which must exist. `None` if the task has it already.
pub(crate) fn adopt(
    store: &Store<'_>,
    git: GitView<'_>,
    found: &Found,
    name: &str,
) -> Result<Option<Branching>, TaskError> {
    git.repository.require_usable()?;
    let (seating, name) = (Seating::new(store, git, found), branch_name(name)?);
    if found.history.branch().is_some_and(|branch| branch.name == name) {
        return Ok(None);
    }
    seating.require_free(&name)?;
    let branching = seating.existing(&name)?.ok_or_else(|| {
        let start = seating.command(Some(name.as_str()), Place::Branch);
        let help = hint!["Run `git fetch` if a remote has it, or make it with ", start, "."];
        TaskError::declined(Code::BranchMissing, format!("there is no branch `{name}`"), help)
    });
    branching.map(Some)
}

fn branch_name(text: &str) -> Result<BranchName, Diagnostic> {
    text.parse().map_err(|error: InvalidText| {
        Diagnostic::error(Code::InvalidValue, error.to_string()).help("Choose another name.")
    })
}

impl Placement {
    pub(crate) fn makes_worktree(&self) -> bool {
        self.step == Step::Add
    }

    /// Does it. The user's git hooks run, so the caller must not hold the clone's lock.
    pub(crate) fn carry_out(&self, git: GitView<'_>) -> Result<(), TaskError> {
        let GitView { repository, branches, .. } = git;
        if self.step != Step::Stay {
            repository.note_base(branches)?;
        }
        let done = match self.step {
            Step::Stay => Ok(()),
            Step::CatchUp => repository.fast_forward(branches, &self.to.branch, &self.to.commit),
            Step::Switch => repository.switch(branches, &self.to),
            Step::Add => repository.add_worktree(branches, &self.top, &self.to),
        };
        done.map_err(|error| {
            let message = format!("git could not check out `{}`: {error}", self.to.branch);
            let apart = Task.with(format!("start {} --worktree", self.task));
            let help = match self.step {
                Step::Switch => hint!["No file was lost. Mend what git names, or run ", apart, "."],
                _ => hint!["No file was lost. Mend what git names, and try again."],
            };
            TaskError::declined(Code::Git, message, help)
        })?;
        let Some(worktree) = repository.sibling(&self.top) else { return Ok(()) };
        let notes = Notes::of(&worktree);
        if self.step == Step::Add {
            notes.set_made_for(&self.task)?;
        }
        Ok(self.strays.iter().try_for_each(|strays| notes.set_strays(&self.task, strays))?)
    }
}

impl<'a> Seating<'a> {
    fn new(store: &'a Store<'a>, git: GitView<'a>, found: &'a Found) -> Self {
        Self { store, git, id: &found.id, history: &found.history, traces: OnceCell::new() }
    }

    /// The branch that the task has, at its newest commit.
    fn own_branch(
        &self,
        branch: &Branching,
        named: Option<&BranchName>,
    ) -> Result<Switch, TaskError> {
        let (Self { git, id, history, .. }, name) = (self, &branch.name);
        if let Some(other) = named.filter(|other| *other != name) {
            let edit = Task.with(format!("edit {id} --branch {}", quoted(other.as_str())));
            let help = hint!["Leave the name out. Or make the other branch, and run ", edit, "."];
            let message = format!("task `{id}` has the branch `{name}` already");
            return Err(TaskError::declined(Code::BranchTaken, message, help));
        }
        let is_unused = history.last_recorded().is_none();
        let mut commit = match git.branches.knows(name) {
            false if is_unused => git.base()?.1.clone(),
            _ => git.tip(history, branch)?,
        };
        git.require_forward(name, &commit)?;
        // Work that has not begun begins at today's base, which may have what it has waited for.
        let (_, base) = git.base()?;
        let is_here = git.branches.worktree_of(name).is_some();
        if is_unused && self.is_within(&commit, base) && !(is_here && git.repository.is_read_only())
        {
            let is_untouched = git.commits_made_on(branch)?.is_empty();
            commit = if is_untouched { base.clone() } else { commit };
        }
        Ok(Switch { branch: name.clone(), commit })
    }

    /// The branch for a task that has none.
    fn new_branch(
        &self,
        named: Option<BranchName>,
        place: Place,
    ) -> Result<(Switch, Branching), TaskError> {
        let name = match named {
            Some(name) => self.require_free(&name).map(|()| name)?,
            None => self.chosen_name(place)?,
        };
        let (fresh, base) = (self.starting_point()?, self.git.base()?.1.clone());
        let branching = match self.existing(&name)? {
            Some(existing) if existing.tip != existing.start => existing,
            Some(unused)
                if self.git.repository.is_read_only() || !self.is_within(&unused.tip, fresh) =>
            {
                unused
            }
            _ => Branching { name, start: fresh.clone(), tip: fresh.clone(), base },
        };
        self.git.require_forward(&branching.name, &branching.tip)?;
        Ok((Switch { branch: branching.name.clone(), commit: branching.tip.clone() }, branching))
    }

    /// The present branch if it is unused, or else a new one. Commits that no task owns may be this
    /// task's work or someone's own, and only the caller knows which.
    fn chosen_name(&self, place: Place) -> Result<BranchName, TaskError> {
        let branches = self.git.branches;
        let numbered = |stem: &str, number| match number {
            1 => format!("{stem}{}", self.id),
            _ => format!("{stem}{}-{number}", self.id),
        };
        // Git cannot have a branch `task` beside those below `task/`.
        let is_clash = "task".parse().is_ok_and(|name| branches.knows(&name));
        let names =
            (1..).flat_map(|it| numbered(if is_clash { "task-" } else { "task/" }, it).parse());
        let mut names = names.filter(|name| !branches.knows(name) && !self.history.has_had(name));
        let fresh: BranchName = names.next().expect("some number is free");

        let present = branches.current().filter(|_| place == Place::Branch);
        for name in self.history.worked_on(true).take(1).chain(present.clone()) {
            let was_a_tasks = || {
                self.history.has_had(&name)
                    || self.traces().iter().any(|it| it.branches.contains(&name))
            };
            if branches.is_long_lived(&name) || was_a_tasks() {
                continue;
            }
            match self.existing(&name)? {
                Some(branching) if branching.tip != branching.start => {
                    let [take, leave] =
                        [&name, &fresh].map(|it| self.command(Some(it.as_str()), place));
                    return Err(TaskError::declined(
                        Code::UnownedCommits,
                        format!("the branch `{name}` has commits that belong to no task"),
                        hint![
                            "If they are this task's work, run ",
                            take,
                            ". If not, run ",
                            leave,
                            "."
                        ],
                    ));
                }
                _ if present.as_ref() == Some(&name) => return Ok(name),
                _ => {}
            }
        }
        Ok(fresh)
    }

    fn worktree_for(
        &self,
        mut to: Switch,
        branching: Option<Branching>,
        place: Place,
    ) -> Result<Placement, TaskError> {
        let GitView { repository, branches, .. } = self.git;
        let (top, mut step) = match (branches.worktree_of(&to.branch), place) {
            (Some(top), Place::Branch) if top != repository.top() => {
                let message = format!("the branch `{}` is checked out in `{top}`", to.branch);
                let help = hint![
                    "Work there: ",
                    self.command(None, Place::Worktree),
                    " claims the task for it."
                ];
                return Err(TaskError::declined(Code::BranchTaken, message, help));
            }
            (Some(top), _)
                if branches.local(&to.branch) == Some(&to.commit)
                    || branches.is_rebasing(&to.branch) =>
            {
                (top, Step::Stay)
            }
            (Some(top), _) => (top, Step::CatchUp),
            (None, Place::Worktree) => (self.free_folder(), Step::Add),
            (None, _) => (repository.top().to_owned(), Step::Switch),
        };
        let (task, mut strays) = (self.history.key.task.clone(), Some(Vec::new()));
        match repository.sibling(&top).filter(|_| step != Step::Add) {
            None => self.require_project(&to.commit)?,
            Some(worktree) => {
                if step == Step::Switch {
                    self.require_free_to_leave(&to.commit)?;
                }
                // What has appeared since the task was first taken up here is its own.
                let goes_on = step != Step::Switch
                    || self.store.claim(self.history).is_some_and(|it| it.here);
                strays = match goes_on
                    && branching.is_none()
                    && Notes::of(&worktree).strays(&task).is_some()
                {
                    true => None,
                    false => Some(self.store.uncommitted(&worktree)?.untracked()),
                };
                // Following the base is a courtesy, for which no uncommitted work is put at risk.
                if let (Step::CatchUp, Some(local)) = (step, branches.local(&to.branch))
                    && branching.is_none()
                    && branches.base_tip() == Some(&to.commit)
                    && !own_uncommitted(self.store, &worktree, Some(&task))?.is_empty()
                {
                    (step, to.commit) = (Step::Stay, local.clone());
                }
            }
        }
        Ok(Placement { task, top, to, branching, step, strays })
    }

    /// Refuses to take this worktree to `target` if that would lose work, or carry another task's.
    fn require_free_to_leave(&self, target: &CommitId) -> Result<(), TaskError> {
        let Self { store, git: GitView { repository, branches, .. }, .. } = *self;
        let refuse = |code, message: String, first: &str| {
            let apart = self.command(None, Place::Worktree);
            Err(TaskError::declined(code, message, hint![first, ", or run ", apart, "."]))
        };
        let (current, head) = (branches.current(), repository.head()?);
        if current.is_none() && repository.has_loose_head()? {
            let message = "this worktree has commits that are on no branch".to_owned();
            return refuse(
                Code::UnownedCommits,
                message,
                "Put them on one with `git switch -c NAME`",
            );
        }
        let changed = match &head {
            Some(head) if head != target => repository.changed_paths(head, target)?,
            _ => Vec::new(),
        };
        if changed.iter().any(|path| repository.prefix().join(CONFIG_PATH) == *path) {
            self.require_project(target)?;
        }
        let mut files = own_uncommitted(store, repository, None)?;
        let is_here = |other: &&History| {
            other.branch().is_some_and(|it| Some(&it.name) == current.as_ref())
                || store.claim(other).is_some_and(|claim| claim.here)
        };
        let others = if files.is_empty() { Vec::new() } else { self.others(&|it| it.is_attached) };
        for other in others.iter().filter(is_here) {
            let theirs = own_uncommitted(store, repository, Some(&other.key.task))?;
            if !theirs.is_empty() {
                let (other, files) = (&other.key.task, listed(&theirs));
                let message = format!("task `{other}` has not committed {files} in this worktree");
                return refuse(Code::Uncommitted, message, "Commit that first");
            }
        }
        files.retain(|path| changed.binary_search(path).is_ok());
        if !files.is_empty() {
            let message =
                format!("the task's branch would overwrite the uncommitted {}", listed(&files));
            return refuse(Code::Uncommitted, message, "Commit that first");
        }
        Ok(())
    }

    fn require_project(&self, commit: &CommitId) -> Result<(), TaskError> {
        if self.git.repository.file_at(commit, CONFIG_PATH)?.is_some() {
            return Ok(());
        }
        let (base, _) = self.git.base()?;
        let message = format!("the task's branch would lack `{CONFIG_PATH}`");
        let help = format!(
            "Commit the project's files to `{base}`, and merge that into any older branch."
        );
        Err(TaskError::declined(Code::NoBase, message, help))
    }

    /// Refuses the base, and a branch that is another task's.
    fn require_free(&self, name: &BranchName) -> Result<(), TaskError> {
        let has_it = |other: &&History| other.branching().is_some_and(|it| it.name == *name);
        let message = match self.others(&|it| it.branches.contains(name)).iter().find(has_it) {
            _ if self.git.branches.base() == Some(name) => format!("`{name}` is the base branch"),
            Some(other) => format!("the branch `{name}` belongs to task `{}`", other.key.task),
            None => return Ok(()),
        };
        Err(TaskError::declined(
            Code::BranchTaken,
            message,
            "Each task needs a branch of its own. Choose another name.",
        ))
    }

    /// The branch `name` as it is, if it exists here or on a remote.
    fn existing(&self, name: &BranchName) -> Result<Option<Branching>, TaskError> {
        let tip = match self.git.repository.tip(self.git.branches, name)? {
            Tip::Missing => return Ok(None),
            Tip::Diverged => return Err(self.git.diverged(name)),
            Tip::At(tip) => tip,
        };
        let (_, base) = self.git.base()?;
        let start = self.git.fork(name, &tip, &[base, self.starting_point()?])?;
        Ok(Some(Branching { name: name.clone(), start, tip, base: base.clone() }))
    }

    /// The base's commit, or this clone's copy of the base if that is ahead of it.
    fn starting_point(&self) -> Result<&'a CommitId, TaskError> {
        let (name, tip) = self.git.base()?;
        Ok(self.git.branches.local(name).filter(|local| self.is_within(tip, local)).unwrap_or(tip))
    }

    fn free_folder(&self) -> Utf8PathBuf {
        let folder = folder_of_worktrees(self.git.repository, self.git.config);
        let taken = Folder::new(folder.clone()).names("");
        let names = (2..).map(|number| format!("{}-{number}", self.id));
        let mut names = [self.id.to_string()].into_iter().chain(names);
        folder.join(names.find(|name| !taken.contains(name)).expect("some number is free"))
    }

    fn is_within(&self, commit: &CommitId, tip: &CommitId) -> bool {
        self.git.repository.is_within(commit, tip).unwrap_or(false)
    }

    fn traces(&self) -> &[Trace] {
        self.traces.get_or_init(|| self.store.traces())
    }

    /// The other tasks whose traces `fit`.
    fn others(&self, fit: &dyn Fn(&Trace) -> bool) -> Vec<History> {
        let mut others = self.store.traced(self.traces(), fit);
        others.retain(|other| other.key != self.history.key);
        others
    }

    fn command(&self, branch: Option<&str>, place: Place) -> Suggestion {
        start_command(self.id, branch, place)
    }
}

/// The command that claims the task `id` in this way.
pub(crate) fn start_command(id: &TaskId, branch: Option<&str>, place: Place) -> Suggestion {
    let flags = match (branch.map(quoted), place) {
        (_, Place::Here) => String::new(),
        (Some(name), Place::Worktree) => format!(" --worktree --branch={name}"),
        (Some(name), Place::Branch) => format!(" --branch={name}"),
        (None, Place::Worktree) => " --worktree".to_owned(),
        (None, Place::Branch) => " --branch".to_owned(),
    };
    Task.with(format!("start {id}{flags}"))
}

fn quoted(name: &str) -> String {
    shlex::try_quote(name).unwrap_or_default().into_owned()
}
