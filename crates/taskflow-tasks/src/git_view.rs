//! Questions about one task's branch, answered from the refs that this clone has.

use taskflow_git::{Arrival, Branches, Change, CommitId, Repository, Tip};
use taskflow_schema::Subcommand::Task;
use taskflow_schema::{BranchName, CONFIG_PATH, Code, Config, Diagnostic, LandMode, Source, hint};

use crate::error::TaskError;
use crate::event::Branching;
use crate::state::{Approval, BranchView, History};

/// A clone's branches at one moment, with the config that names its base.
#[derive(Clone, Copy)]
pub(crate) struct GitView<'a> {
    pub(crate) repository: &'a Repository,
    pub(crate) branches: &'a Branches,
    pub(crate) config: &'a Config,
}

impl<'a> GitView<'a> {
    /// The base branch, and its commit that counts.
    pub(crate) fn base(self) -> Result<(&'a BranchName, &'a CommitId), TaskError> {
        self.branches.base().zip(self.branches.base_tip()).ok_or_else(|| {
            let (message, help) = match self.branches.base() {
                Some(base) => (
                    format!("this clone has no branch `{base}`, which is the base"),
                    format!("Run `git fetch`, or correct `base` in `{CONFIG_PATH}`."),
                ),
                None => (
                    "there is no base branch for tasks to start from".to_owned(),
                    format!(
                        "Make a first commit, or name the branch as `base` in `{CONFIG_PATH}`."
                    ),
                ),
            };
            TaskError::declined(Code::NoBase, message, help)
        })
    }

    pub(crate) fn mode(self) -> LandMode {
        let usual = self.branches.remote().map_or(LandMode::Merge, |_| LandMode::PullRequest);
        self.config.land.unwrap_or(usual)
    }

    pub(crate) fn by_host(self) -> bool {
        self.mode() == LandMode::PullRequest
    }

    /// The task's commit: the newer of the local and the remote copy of `branch`.
    pub(crate) fn tip(self, history: &History, branch: &Branching) -> Result<CommitId, TaskError> {
        let (id, name) = (&history.key.task, &branch.name);
        let tip = match self.repository.tip(self.branches, name)? {
            Tip::At(tip) => tip,
            Tip::Missing => return Err(self.missing(history, name)?),
            Tip::Diverged => return Err(self.diverged(name)),
        };
        // A commit that an earlier event names is surely not the newest.
        let is_outdated = |last: &Change| {
            last.commit != tip && history.changes().any(|(_, change)| change.commit == tip)
        };
        match history.last_recorded().filter(|last| is_outdated(last)) {
            Some(last) if !self.repository.has(&last.commit)? => Err(TaskError::declined(
                Code::BranchMissing,
                format!("this clone lacks {}, the last commit of task `{id}`", last.commit.short()),
                format!(
                    "Run `git fetch`. If that does not bring it, push `{name}` where it was made."
                ),
            )),
            _ => Ok(tip),
        }
    }

    /// What `commit` of `branch` adds to the base, if anything.
    pub(crate) fn change(
        self,
        history: &History,
        branch: &Branching,
        commit: &CommitId,
    ) -> Result<Option<Change>, TaskError> {
        let (_, base) = self.base()?;
        let fork = self.fork(&branch.name, commit, &[base, &branch.start])?;
        if !self.repository.differ(&fork, commit)? {
            return Ok(None);
        }
        let change = Change { commit: commit.clone(), fork, base: base.clone() };
        history
            .last_recorded()
            .into_iter()
            .try_for_each(|it| self.require_unreverted(branch, it, &change))?;
        Ok(Some(change))
    }

    /// The change that a reader is shown. Once the task has landed, it is what landed.
    pub(crate) fn shown_change(
        self,
        history: &History,
        branch: &Branching,
    ) -> Result<Option<Change>, TaskError> {
        self.repository.require_usable()?;
        match (history.landing(), history.last_recorded()) {
            (Some(_), Some(landed)) if self.repository.has(&landed.commit)? => {
                Ok(Some(landed.clone()))
            }
            _ => self.change(history, branch, &self.tip(history, branch)?),
        }
    }

    /// Refuses a branch that still has its `earlier` change, which the base has merged and lost.
    /// Git would leave that out of the next merge, and of the diff.
    fn require_unreverted(
        self,
        branch: &Branching,
        earlier: &Change,
        now: &Change,
    ) -> Result<(), TaskError> {
        if earlier.fork == now.fork || !self.repository.is_within(&earlier.commit, &now.fork)? {
            return Ok(());
        }
        let merger = self.repository.trial_merger()?;
        let on_base = merger.merge(earlier, &now.base)?;
        if on_base.adds_nothing
            || on_base.conflicts.is_some()
            || !merger.merge(earlier, &now.fork)?.adds_nothing
        {
            return Ok(());
        }
        let (base, name) = (self.base_ref()?, &branch.name);
        Err(TaskError::declined(
            Code::Reverted,
            format!(
                "`{base}` has merged `{name}` before and lost that change, which a new merge would leave out"
            ),
            format!(
                "Run `git merge {base}` on the branch, and make the change again, as by reverting the revert."
            ),
        ))
    }

    /// What to call the base in a command of git.
    pub(crate) fn base_ref(self) -> Result<String, TaskError> {
        let (base, _) = self.base()?;
        Ok(self
            .branches
            .remote_base()
            .and(self.branches.remote())
            .map_or(base.to_string(), |remote| format!("{remote}/{base}")))
    }

    /// Where `commit` of the branch `name` leaves `bases`.
    pub(crate) fn fork(
        self,
        name: &BranchName,
        commit: &CommitId,
        bases: &[&CommitId],
    ) -> Result<CommitId, TaskError> {
        self.repository.fork_point(commit, bases)?.ok_or_else(|| {
            match self.repository.is_shallow() {
                true => shallow(&format!("cannot tell where `{name}` leaves the base")),
                false => TaskError::declined(
                    Code::NoBase,
                    format!("the branch `{name}` has no commit in common with the base"),
                    format!("Rebase it on the base, or correct `base` in `{CONFIG_PATH}`."),
                ),
            }
        })
    }

    /// Whether a person has approved `present`, or a change that it only updates from the base.
    pub(crate) fn approval(
        self,
        history: &History,
        present: Option<&Change>,
    ) -> Result<Approval, TaskError> {
        Ok(match (history.last_approval(), present) {
            (None, _) => Approval::Missing,
            (Some((_, approved)), Some(present)) if self.is_same_work(approved, present)? => {
                history.approved().map_or(Approval::Missing, |_| Approval::Holds)
            }
            (Some(_), _) => Approval::Stale,
        })
    }

    /// Whether `now` is `before`, apart from task files and a clean merge or rebase.
    pub(crate) fn is_same_work(self, before: &Change, now: &Change) -> Result<bool, TaskError> {
        Ok(before.commit == now.commit
            || self.repository.has(&before.commit)?
                && self.repository.trial_merger()?.is_clean_update(before, now)?)
    }

    /// The change to look for in the base: the task's present one, or else the one that its branch
    /// had before a merge left it with no commit of its own.
    pub(crate) fn sought(self, history: &History) -> Result<Option<Change>, TaskError> {
        let Some(branch) = history.branch() else { return Ok(None) };
        let (repository, recorded) = (self.repository, history.last_recorded());
        let known = || match recorded {
            Some(change) if repository.has(&change.commit)? => Ok(Some(change.clone())),
            _ => Ok(None),
        };
        let tip = match repository.tip(self.branches, &branch.name)? {
            Tip::Diverged => return Ok(None),
            Tip::Missing => return known(),
            Tip::At(tip) if recorded.is_some_and(|it| it.commit == tip) => return known(),
            Tip::At(tip) if recorded.is_none() && tip == branch.start => return Ok(None),
            Tip::At(tip) => tip,
        };
        if self.tip(history, branch).is_err() {
            return Ok(None);
        }
        let base = recorded.map_or(&branch.base, |change| &change.base).clone();
        if let Some(present) = self.change(history, branch, &tip)? {
            return Ok(Some(Change { base, ..present }));
        }
        // The base has all its commits. They may be the task's, or the branch has only followed it.
        let made = self.commits_made_on(branch)?;
        let last = match (made.first(), known()?) {
            (_, Some(change)) if repository.is_within(&change.commit, &tip)? => tip,
            (Some(last), _) if repository.is_within(last, &tip)? => last.clone(),
            (_, known) => return Ok(known),
        };
        let Some(fork) = repository.fork_point(&last, &[&base, &branch.start])? else {
            return Ok(None);
        };
        Ok(repository.differ(&fork, &last)?.then_some(Change { commit: last, fork, base }))
    }

    /// Whether the base has since changed a file that `change` does, as a merge with edits would.
    pub(crate) fn may_have_merged(self, change: &Change) -> Result<bool, TaskError> {
        let Self { repository, .. } = self;
        if !repository.has(&change.commit)? || !repository.has(&change.base)? {
            return Ok(false);
        }
        let own = repository.changed_paths(&change.fork, &change.commit)?;
        let since = repository.changed_paths(&change.base, self.base()?.1)?;
        Ok(own.iter().any(|path| since.binary_search(path).is_ok()))
    }

    /// The commits that this clone has made on `branch`, newest first.
    pub(crate) fn commits_made_on(self, branch: &Branching) -> Result<Vec<CommitId>, TaskError> {
        match self.branches.local(&branch.name) {
            Some(_) => Ok(self.repository.commits_made_on(&branch.name)?),
            None => Ok(Vec::new()),
        }
    }

    /// Whether the base has `change`.
    pub(crate) fn arrival(self, change: &Change) -> Result<Arrival, TaskError> {
        Ok(self.repository.trial_merger()?.arrival(change, self.base()?.1)?)
    }

    /// The config that `commit` has, unless it has none that can be read.
    pub(crate) fn config_at(self, commit: &CommitId) -> Result<Option<Config>, TaskError> {
        let bytes = self.repository.file_at(commit, CONFIG_PATH)?;
        Ok(bytes.and_then(|bytes| Config::read(&Source::decode(CONFIG_PATH, &bytes).ok()?).ok()))
    }

    /// Whether `change` touches the commands that decide whether work lands.
    pub(crate) fn changes_checks(self, change: &Change) -> Result<bool, TaskError> {
        let config = self.repository.prefix().join(CONFIG_PATH);
        let paths = self.repository.changed_paths(&change.fork, &change.commit)?;
        let commands = |commit| {
            Ok::<_, TaskError>(self.config_at(commit)?.map(|config| (config.checks, config.setup)))
        };
        Ok(paths.iter().any(|path| config == *path)
            && commands(&change.fork)? != commands(&change.commit)?)
    }

    /// What a task's report says of `branch`. Git is asked only where the refs do not tell.
    pub(crate) fn branch_view(self, history: &History, branch: &Branching) -> BranchView {
        let commit = self.tip(history, branch).ok();
        let known = commit.as_ref().or(history.last_recorded().map(|change| &change.commit));
        let approval = match (history.last_approval(), &commit) {
            (None, _) => Ok(Approval::Missing),
            (Some((_, approved)), _) if Some(&approved.commit) == known => {
                self.approval(history, Some(approved))
            }
            (Some(_), None) => Ok(Approval::Stale),
            (Some(_), Some(commit)) => (self.change(history, branch, commit))
                .and_then(|present| self.approval(history, present.as_ref())),
        };
        let approval = approval.unwrap_or(Approval::Stale);
        let worktree = self.branches.worktree_of(&branch.name).map(String::from);
        let is_past_proposal = history.proposed().zip(commit.as_ref()).is_some_and(|(old, new)| {
            let is_update = || {
                let present = self.change(history, branch, new).ok()??;
                self.is_same_work(old, &present).ok()
            };
            let is_pushed = self.branches.shared(&branch.name).is_some_and(|(_, it)| it == new);
            old.commit != *new && !(is_pushed && is_update() == Some(true))
        });
        BranchView { commit, is_past_proposal, worktree, approval, by_host: self.by_host() }
    }

    /// A warning if the branch of a task that has landed has gained work that the base lacks.
    pub(crate) fn late_commits(self, history: &History) -> Result<Option<Diagnostic>, TaskError> {
        let Some((branch, landed)) = history.branching().zip(history.last_recorded()) else {
            return Ok(None);
        };
        let (Tip::At(tip), (base, base_tip)) =
            (self.repository.tip(self.branches, &branch.name)?, self.base()?)
        else {
            return Ok(None);
        };
        if tip == landed.commit || !self.repository.is_within(&landed.commit, &tip)? {
            return Ok(None);
        }
        let fork = self.fork(&branch.name, &tip, &[base_tip, &landed.commit])?;
        let rest = Change { commit: tip, fork, base: base_tip.clone() };
        let is_late = !self.repository.trial_merger()?.merge(&rest, base_tip)?.adds_nothing;
        Ok(is_late.then(|| {
            let message = format!(
                "`{}` has commits after those that landed, which `{base}` lacks",
                branch.name
            );
            Diagnostic::warning(Code::UnownedCommits, message).help(
                "If they are wanted, take them to a new task's branch with `git cherry-pick`.",
            )
        }))
    }

    /// Why this clone cannot use `branch` until a person has mended it: to land it, or with
    /// `checks_out` to work on it. A branch that may only need a fetch is no such case.
    pub(crate) fn obstacle(
        self,
        history: &History,
        branch: &Branching,
        checks_out: bool,
    ) -> Option<Diagnostic> {
        let is_deleted = !self.branches.knows(&branch.name);
        if is_deleted && !self.repository.has(&history.last_recorded()?.commit).ok()? {
            return None;
        }
        let problem = match self.tip(history, branch) {
            Ok(tip) if checks_out => self.require_forward(&branch.name, &tip).err(),
            tip => tip.err(),
        };
        match problem? {
            TaskError::Declined(it) if is_deleted || it.code == Code::BranchDiverged => Some(it),
            _ => None,
        }
    }

    /// Refuses a local branch `name` whose commits `tip` has replaced, as by a rebase on the remote.
    pub(crate) fn require_forward(
        self,
        name: &BranchName,
        tip: &CommitId,
    ) -> Result<(), TaskError> {
        let is_replaced =
            |local: &&CommitId| !self.repository.is_within(local, tip).unwrap_or(false);
        let Some(old) = self.branches.local(name).filter(is_replaced) else { return Ok(()) };
        let remote = self.branches.push_remote(name).unwrap_or("origin");
        let (old, new) = (old.short(), tip.short());
        let take = match self.branches.worktree_of(name) {
            Some(top) => shlex::try_join(["git", "-C", top.as_str(), "reset", "--keep", new]),
            // Unlike `git branch`, this is not stopped by a worktree whose folder was deleted.
            None => shlex::try_join(["git", "update-ref", &format!("refs/heads/{name}"), new]),
        };
        Err(TaskError::declined(
            Code::BranchDiverged,
            format!(
                "the branch `{name}` was rewritten on `{remote}`, and this clone has the old one"
            ),
            format!(
                "`git cherry -v {new} {old}` marks with `+` each commit that the new one lacks. Take the new one with `{}`, and `git cherry-pick` those that are wanted.",
                take.unwrap_or_default()
            ),
        ))
    }

    pub(crate) fn diverged(self, name: &BranchName) -> TaskError {
        let remote = self.branches.push_remote(name).unwrap_or("origin");
        let command = |words: &[&str]| {
            let words = ["git"].iter().chain(words).copied().chain([remote, name.as_str()]);
            shlex::try_join(words).unwrap_or_default()
        };
        TaskError::declined(
            Code::BranchDiverged,
            format!(
                "the branch `{name}` here and on `{remote}` each have commits that the other lacks"
            ),
            format!(
                "On that branch, join them with `{}`, and push. If the remote's are not wanted, run `{}`.",
                command(&["pull", "--rebase"]),
                command(&["push", "--force-with-lease"])
            ),
        )
    }

    fn missing(self, history: &History, name: &BranchName) -> Result<TaskError, TaskError> {
        let id = &history.key.task;
        let help = match history.last_recorded() {
            Some(last) if self.repository.has(&last.commit)? => {
                let restore =
                    shlex::try_join(["git", "branch", name.as_str(), last.commit.short()]);
                hint![format!("Bring it back with `{}`.", restore.unwrap_or_default())]
            }
            Some(_) => hint!["Run `git fetch`. If it was never pushed, push it where it was made."],
            None => hint![
                "Run `git fetch` if it was pushed, or else make it with ",
                Task.with(format!("start {id} --branch")),
                "."
            ],
        };
        let message = format!("this clone has no branch `{name}`, which is that of task `{id}`");
        Ok(TaskError::declined(Code::BranchMissing, message, help))
    }
}

/// The refusal of a shallow clone, in which git `cannot` do something.
pub(crate) fn shallow(cannot: &str) -> TaskError {
    let message = format!("this clone is shallow, so git {cannot}");
    TaskError::declined(Code::ShallowClone, message, "Run `git fetch --unshallow`, and try again.")
}
