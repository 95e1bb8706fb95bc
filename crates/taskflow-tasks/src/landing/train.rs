//! A batch of changes, merged one after the other onto the base, and checked as one.

use camino::Utf8PathBuf;
use taskflow_fs::FsError;
use taskflow_git::{Change, CommitId, Repository, TreeId};
use taskflow_schema::{CONFIG_PATH, Code, Diagnostic, LandMode, secrets};

use super::candidates::Candidate;
use super::run::{Run, Verdict};
use crate::error::TaskError;
use crate::event::Hash;
use crate::git_view::GitView;
use crate::shell::Job;
use crate::work::{Notes, folder_of_worktrees};

pub(super) struct Train<'a> {
    git: GitView<'a>,
    /// The worktree that is kept for landing.
    kept: Repository,
    base: Stop,
    pub(super) cars: Vec<Car>,
}

/// A commit to check.
#[derive(Clone)]
pub(super) struct Stop {
    pub(super) commit: CommitId,
    tree: TreeId,
}

/// One task, merged onto those before it.
pub(super) struct Car {
    pub(super) task: Candidate,
    pub(super) stop: Stop,
}

/// Why a task cannot be coupled.
pub(super) enum Misfit {
    Conflict(Vec<String>),
    AddsNothing,
}

/// The top of the worktree that is kept for landing. Two clones may keep theirs in one folder.
pub(super) fn kept_top(git: GitView<'_>) -> Utf8PathBuf {
    let clone = Hash::of(git.repository.main_top().as_str().as_bytes());
    folder_of_worktrees(git.repository, git.config).join(format!(".landing-{clone:.8}"))
}

impl<'a> Train<'a> {
    pub(super) fn new(git: GitView<'a>) -> Result<Self, TaskError> {
        let (repository, (_, base)) = (git.repository, git.base()?);
        let kept = repository.reset_kept_worktree(&kept_top(git), base)?;
        let base = Stop { commit: base.clone(), tree: kept.merger().tree_of(base)? };
        Ok(Self { git, kept, base, cars: Vec::new() })
    }

    /// Merges `task` onto the last car. The merge follows the attributes of the base.
    pub(super) fn couple(&mut self, task: &Candidate) -> Result<Result<(), Misfit>, TaskError> {
        let (merger, onto) = (self.kept.merger(), &self.stop(self.cars.len()).commit);
        // A task may be built on another's commits. Those that have landed, even as a squash, are
        // not merged a second time, which would undo what that task did after them.
        let before = self.cars.iter().map(|car| &car.task.change.commit);
        let landed: Vec<_> =
            [onto].into_iter().chain(before).chain(&task.holdings.foundations).collect();
        let fork = self
            .kept
            .fork_point(&task.change.commit, &landed)?
            .filter(|it| *it != task.change.commit);
        let rest = Change { fork: fork.unwrap_or(task.change.fork.clone()), ..task.change.clone() };
        let merged = merger.merge(&rest, onto)?;
        if let Some(paths) = merged.conflicts {
            return Ok(Err(Misfit::Conflict(paths)));
        }
        if merged.adds_nothing {
            return Ok(Err(Misfit::AddsNothing));
        }
        let is_squash = self.git.mode() == LandMode::Squash;
        let title = secrets::mask(&task.title).replace(char::is_control, " ");
        let lead = if is_squash { String::new() } else { format!("Merge {}: ", task.branch) };
        let message = format!("{lead}{title}\n\nTask: {}\n", task.id);
        let commit = merger.commit(
            self.git.branches,
            (&merged.tree, onto, &task.change),
            is_squash,
            &message,
        )?;
        self.cars.push(Car { task: task.clone(), stop: Stop { commit, tree: merged.tree } });
        Ok(Ok(()))
    }

    /// How many cars pass the checks together, and the verdict on the first that does not. That is
    /// `Err` if the base fails them by itself. One bad task in eight costs at most five runs.
    pub(super) fn green_length(
        &self,
        run: &mut Run<'_>,
    ) -> Result<Result<(usize, Verdict), Verdict>, TaskError> {
        let (mut green, mut red) = (0, self.cars.len());
        let mut verdict = self.verdict(red, run)?;
        if matches!(verdict, Verdict::Green) {
            return Ok(Ok((red, verdict)));
        }
        while red - green > 1 {
            let middle = green.midpoint(red);
            match self.verdict(middle, run)? {
                Verdict::Green => green = middle,
                failure => (red, verdict) = (middle, failure),
            }
        }
        match self.verdict(green, run)? {
            Verdict::Green => Ok(Ok((green, verdict))),
            of_base => Ok(Err(of_base)),
        }
    }

    fn stop(&self, cars: usize) -> &Stop {
        cars.checked_sub(1).map_or(&self.base, |last| &self.cars[last].stop)
    }

    /// How the checks end on the base with the first `cars`.
    fn verdict(&self, cars: usize, run: &mut Run<'_>) -> Result<Verdict, TaskError> {
        let Stop { commit, tree } = self.stop(cars);
        if let Some(known) = run.verdicts.get(tree) {
            return Ok(known.clone());
        }
        let (base, _) = self.git.base()?;
        let subject = match &self.cars[..cars] {
            [] => format!("`{base}` alone"),
            [only] => format!("`{base}` with {}", only.task.id),
            [first, .., last] => {
                format!("`{base}` with {cars} tasks, {} to {}", first.task.id, last.task.id)
            }
        };
        let verdict = self.check(commit, &subject, run)?;
        run.verdicts.insert(tree.clone(), verdict.clone());
        Ok(verdict)
    }

    /// The commands are those of the merge. A task may change them only with a person's approval.
    fn check(
        &self,
        commit: &CommitId,
        subject: &str,
        run: &mut Run<'_>,
    ) -> Result<Verdict, TaskError> {
        let Some(config) = self.git.config_at(commit)? else {
            let output = format!("After the merge, `{CONFIG_PATH}` is missing or cannot be read.");
            return Ok(Verdict::Red { name: "config".to_owned(), is_setup: false, output });
        };
        if config.checks.is_empty() {
            let warning = Diagnostic::warning(
                Code::NoChecks,
                "nothing was verified: the project has no checks",
            )
            .help(format!(
                "Add one to `{CONFIG_PATH}`, as in `\"checks\": {{\"test\": \"npm test\"}}`."
            ));
            run.answer
                .warnings
                .extend((!run.answer.warnings.contains(&warning)).then_some(warning));
            return Ok(Verdict::Green);
        }
        run.shell.tell(&format!("Checking {subject}."));
        run.answer.runs += 1;
        let kept = self.git.repository.reset_kept_worktree(self.kept.top(), commit)?;
        if let Err(error) = kept.reset_submodules() {
            return Ok(Verdict::Red {
                name: "git submodule update".to_owned(),
                is_setup: true,
                output: error.to_string(),
            });
        }
        let setup = config.setup.iter().map(|command| ("setup", command, true));
        let checks = config.checks.iter().map(|(name, command)| (name.as_str(), command, false));
        for (name, command, is_setup) in setup.chain(checks) {
            let ran = run.shell.run(Job { name, command, folder: Notes::of(&kept).project() });
            let ran = ran.map_err(FsError::from)?;
            if !ran.passed {
                return Ok(Verdict::Red { name: name.to_owned(), is_setup, output: ran.output });
            }
        }
        Ok(Verdict::Green)
    }
}
