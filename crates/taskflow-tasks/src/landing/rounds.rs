//! `land`: round after round, each on the newest base, until every task has landed or cannot.

use std::collections::BTreeMap;
use std::time::{Instant, SystemTime};

use taskflow_git::{Change, CommitId};
use taskflow_resolve::Registry;
use taskflow_schema::Subcommand::{Advance, Land, Task};
use taskflow_schema::{CONFIG_PATH, Code, Config, Diagnostic, TaskId, hint, secrets};

use super::answer::{Landed, LandingOutcome};
use super::candidates::Candidate;
use super::run::{Run, Verdict};
use super::tidying::tidy;
use super::train::{Misfit, Train};
use crate::command::{Progress, Verb};
use crate::decide::listed;
use crate::error::TaskError;
use crate::facts::in_git;
use crate::git_view::{GitView, shallow};
use crate::link::{MAX_ATTEMPTS, Purpose};
use crate::shell::Shell;
use crate::state::Rules;
use crate::store::{Among, Found, Store};
use crate::sync::Reach;
use crate::tasks::Tasks;
use crate::work::{rules_at, sandboxed};

/// How much of a check's output goes into the document `landing`, and into a message.
const LOG_BYTES: usize = 64 << 10;
const MESSAGE_BYTES: usize = 500;

impl Tasks<'_> {
    /// Brings the approved work of the tasks `ids` into the base branch, and only then records their
    /// moves. `None` means every task that is ready. The flow and its demands are the base's.
    ///
    /// The tasks are merged as one batch, on which `shell` runs `setup` and the checks. Where the
    /// config's `land` is `pull-request`, their branches are only pushed.
    pub fn land(
        &self,
        ids: Option<&[&str]>,
        shell: &mut dyn Shell,
        now: SystemTime,
    ) -> Result<Landed, TaskError> {
        self.actor.may(Verb::Land, ids.and_then(|ids| ids.first().copied()), false)?;
        let outside = self.store();
        let Some(repository) = &outside.repository else {
            let help =
                hint!["Outside git there is nothing to land. Make the move with ", Advance, "."];
            return Err(Diagnostic::error(
                Code::NoRepository,
                "the project is not in a git repository",
            )
            .help(help)
            .into());
        };
        repository.require_usable()?;
        if repository.is_read_only() {
            let ids = ids.map(|ids| shlex::try_join(ids.iter().copied()).unwrap_or_default());
            return Err(sandboxed(Land.with(ids.unwrap_or("--all".to_owned()))));
        }
        let _landing = outside.lock_job("landing");
        let mut run = Run {
            link: self.link(&outside, Purpose::Asked),
            outside: &outside,
            shell,
            answer: Landed::default(),
            pending: Vec::new(),
            seen: self.known_commits(&outside, ids.unwrap_or_default()),
            verdicts: Default::default(),
            overtaken_records: 0,
            started: (now, Instant::now()),
        };
        match self.rounds(&mut run, ids) {
            Err(error) if run.answer.tasks.is_empty() && run.answer.errors.is_empty() => {
                return Err(error);
            }
            Err(error) => run.answer.refuse(&error),
            Ok(()) => {}
        }
        let Run { mut answer, link, .. } = run;
        answer.warnings.extend(link.warning().filter(|_| !answer.is_broken));
        let store = self.store();
        let clone_lock = store.lock_clone();
        store.share_marked();
        drop(clone_lock);
        if let Err(error) = tidy(&store, &mut answer) {
            answer.warnings.extend(error.diagnostics().into_iter().map(|it| it.into_warning()));
        }
        Ok(answer)
    }

    /// The commit that a person could have read, of each of the tasks `ids` that has one.
    fn known_commits(&self, store: &Store<'_>, ids: &[&str]) -> BTreeMap<TaskId, CommitId> {
        let commit_of = |id: &&str| {
            let Found { history, .. } = store.lookup(id).ok()??;
            let branch = history.branch()?;
            let tip = store.git().ok()??.tip(&history, branch).ok();
            let commit = tip.or_else(|| Some(history.last_recorded()?.commit.clone()))?;
            (commit != branch.start).then(|| (history.key.task.clone(), commit))
        };
        ids.iter().filter_map(commit_of).collect()
    }

    fn rounds<'r>(&'r self, run: &mut Run<'r>, ids: Option<&[&str]>) -> Result<(), TaskError> {
        let (mut lost_races, mut is_first) = (0, true);
        while is_first || !run.pending.is_empty() {
            let noticed = self.get_in_step(run.outside, &mut run.link, Reach::Base)?;
            let own = self.store_under_lock();
            for id in &noticed {
                run.settle(&own.find(id.as_str())?, LandingOutcome::Found, None);
            }
            let git = in_git(&own)?;
            git.branches
                .remote()
                .into_iter()
                .try_for_each(|it| run.link.require(it, Code::Unreachable))?;
            run.answer.base = Some(git.base()?.0.clone());
            let (registry, config) = self.rules_of_base(git)?;
            let mut tasks = *self;
            (tasks.rules, tasks.loader) = (Rules { registry: &registry, config: &config }, None);
            if std::mem::take(&mut is_first) {
                run.pending = tasks.chosen(ids, &noticed, &mut run.answer)?;
            }
            let before = run.pending.len();
            run.round(&tasks)?;
            lost_races += usize::from(run.pending.len() == before && before > 0);
            if lost_races > MAX_ATTEMPTS {
                let message = "other clones kept pushing first";
                return Err(TaskError::declined(
                    Code::PushRefused,
                    message,
                    "Nothing was lost. Land again.",
                ));
            }
        }
        Ok(())
    }

    /// The base's definitions and config. What says where things are stays this checkout's.
    fn rules_of_base(&self, git: GitView<'_>) -> Result<(Registry, Config), TaskError> {
        let ((base, tip), own) = (git.base()?, self.rules.config);
        let remote = git.branches.remote().filter(|_| git.branches.remote_base().is_none());
        let loaded = match self.loader {
            Some(load) => rules_at(git, load, tip)?,
            None => git.config_at(tip)?.map(|config| (self.rules.registry.clone(), config)),
        };
        let (registry, mut config) = loaded.filter(|_| remote.is_none()).ok_or_else(|| {
            let (lacker, step) = match git.branches.remote() {
                Some(remote) => (format!("`{base}` on `{remote}`"), ", and push it"),
                None => (format!("`{base}`"), ""),
            };
            let message = format!("{lacker} has no `{CONFIG_PATH}` that this taskflow can read");
            let help = format!(
                "Work lands by the rules of the base. Commit the project to `{base}`{step}."
            );
            TaskError::declined(Code::NoBase, message, help)
        })?;
        (config.base, config.task_remote) = (own.base.clone(), own.task_remote.clone());
        config.worktrees.clone_from(&own.worktrees);
        Ok((registry, config))
    }

    /// The tasks that `ids` name, or else those that are ready. An unknown id stops no other.
    fn chosen(
        &self,
        ids: Option<&[&str]>,
        done: &[TaskId],
        answer: &mut Landed,
    ) -> Result<Vec<TaskId>, TaskError> {
        let (store, mut chosen) = (self.store_under_lock(), Vec::new());
        match ids {
            None => {
                let mut ready = Vec::new();
                store.each_task(self.rules, Among::Busy, &mut |report, history| {
                    let opened = history.events[0].record.time.clone();
                    ready.extend(report.can_land.then_some((opened, report.task.id)));
                })?;
                ready.sort();
                chosen.extend(ready.into_iter().map(|(_, id)| id));
            }
            Some(ids) => {
                for found in ids.iter().map(|id| store.find(id)) {
                    match found {
                        Ok(found) if chosen.contains(&found.id) || done.contains(&found.id) => {}
                        Ok(found) => chosen.push(found.id),
                        Err(error) => answer.refuse(&error),
                    }
                }
            }
        }
        Ok(chosen)
    }
}

impl Run<'_> {
    /// Settles at least one pending task, unless it loses a race.
    fn round(&mut self, tasks: &Tasks<'_>) -> Result<(), TaskError> {
        let (store, settled) = (tasks.store_under_lock(), self.answer.tasks.len());
        let (git, mut waiting) = (in_git(&store)?, self.candidates(tasks, &store)?);
        if !waiting.iter().any(|task| task.may_follow(&[])) {
            // A task that was just found to have landed may have been all that they waited for.
            if self.answer.tasks.len() == settled {
                let base = git.base_ref()?;
                waiting.iter().for_each(|task| self.refuse(&task.id, &task.held_back(&base)));
            }
            return Ok(());
        }
        if git.by_host() {
            for task in waiting.iter().filter(|task| task.may_follow(&[])) {
                self.propose(tasks, git, task)
                    .unwrap_or_else(|error| self.refuse(&task.id, &error));
            }
            return Ok(());
        }
        if git.repository.is_shallow() {
            return Err(shallow("cannot tell what has landed"));
        }
        let mut train = Train::new(git)?;
        loop {
            let coupled: Vec<_> = train.cars.iter().map(|car| &car.task).collect();
            let Some(next) = waiting.iter().position(|task| task.may_follow(&coupled)) else {
                break;
            };
            let task = waiting.remove(next);
            // A task is judged only against work that has landed, so any other waits for a later round.
            match train.couple(&task)?.err().filter(|_| train.cars.is_empty()) {
                Some(Misfit::Conflict(paths)) => self.send_back_conflict(tasks, git, &task, &paths),
                Some(Misfit::AddsNothing) => {
                    let found =
                        Progress::Noticed { change: task.change, at: git.base()?.1.clone() };
                    let found = self.record(tasks, &task.id, found)?;
                    self.settle(&found, LandingOutcome::Found, None);
                }
                None => {}
            }
        }
        if train.cars.is_empty() {
            return Ok(());
        }
        let (green, verdict) = match train.green_length(self)? {
            Ok(found) => found,
            Err(of_base) => return Err(red_base(git, &of_base)),
        };
        if self.deliver(tasks, git, &train.cars[..green])?
            && let (Some(car), Verdict::Red { name, is_setup, output }) =
                (train.cars.get(green), verdict)
        {
            let (id, (base, _)) = (&car.task.id, git.base()?);
            if is_setup {
                let message = format!(
                    "`{name}` failed on `{base}` with task `{id}`: {}",
                    last_words(&output)
                );
                let help =
                    "The task stays as it is. Mend the cause, and land again, or reject the task.";
                self.refuse(id, &TaskError::declined(Code::SetupFailed, message, help));
            } else {
                let cause = format!("the check `{name}` fails on its merge with `{base}`");
                let log = format!(
                    "Merge `{base}` into the branch, and make the check pass. It printed:\n\n{}",
                    indented(end_of(&output, LOG_BYTES))
                );
                self.send_back(tasks, (id, &car.task.change), cause, &log);
            }
        }
        Ok(())
    }

    fn send_back_conflict(
        &mut self,
        tasks: &Tasks<'_>,
        git: GitView<'_>,
        task: &Candidate,
        paths: &[String],
    ) {
        let base = git.branches.base().map(ToString::to_string).unwrap_or_default();
        let from = git.base_ref().unwrap_or_default();
        let cause = format!("it conflicts with `{base}` in {}", listed(paths));
        let log = format!(
            "Run `git merge {from}` on the branch, and settle the conflicts in:\n\n{}",
            indented(&paths.join("\n"))
        );
        self.send_back(tasks, (&task.id, &task.change), cause, &log);
    }

    /// If the task has changed meanwhile, it stays pending, and the next round looks at it again.
    fn send_back(
        &mut self,
        tasks: &Tasks<'_>,
        (id, change): (&TaskId, &Change),
        cause: String,
        log: &str,
    ) {
        let message = format!("task `{id}` could not land: {cause}");
        let log = secrets::mask(&format!(
            "# Landing\n\nCommit {} could not land: {cause}.\n\n{log}",
            change.commit.short()
        ));
        match self.record(tasks, id, Progress::Failed { change: change.clone(), cause, log }) {
            Ok(found) => {
                self.settle(&found, LandingOutcome::Failed, None);
                let read = Task.with(format!("doc {id} landing"));
                let help = hint![read, " says what to mend."];
                self.answer.refuse(&TaskError::declined(Code::LandingFailed, message, help));
            }
            Err(error) if error.is_refusal() => {}
            Err(error) => self.refuse(id, &error),
        }
    }
}

fn red_base(git: GitView<'_>, verdict: &Verdict) -> TaskError {
    let base = git.branches.base().map(ToString::to_string).unwrap_or_default();
    let Verdict::Red { name, is_setup, output } = verdict else { return TaskError::NothingToDo };
    let code = if *is_setup { Code::SetupFailed } else { Code::RedBase };
    let message = format!("`{name}` fails on `{base}` itself: {}", last_words(output));
    TaskError::declined(
        code,
        message,
        format!("No task is to blame. Mend `{base}`, or land alone a task that mends it."),
    )
}

fn end_of(text: &str, bytes: usize) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(bytes))..]
}

fn last_words(output: &str) -> String {
    let words =
        secrets::mask(end_of(output, LOG_BYTES)).split_whitespace().collect::<Vec<_>>().join(" ");
    if words.is_empty() {
        "it printed nothing".to_owned()
    } else {
        end_of(&words, MESSAGE_BYTES).to_owned()
    }
}

/// As a block of Markdown, which no text in it can end.
fn indented(text: &str) -> String {
    text.lines().map(|line| format!("    {line}\n")).collect()
}
