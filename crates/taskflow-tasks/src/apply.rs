//! The one entry through which any command changes a task.

use std::time::SystemTime;

use taskflow_fs::Lock;
use taskflow_git::{Repository, Worktree};
use taskflow_schema::Subcommand::Task;
use taskflow_schema::{Code, Diagnostic, Hint, TaskId, hint};

use crate::command::{Command, Verb};
use crate::error::TaskError;
use crate::event::EventKind;
use crate::link::{Link, Purpose, Sent};
use crate::next::most_urgent;
use crate::reading::Reading;
use crate::recording::Decided;
use crate::request::Place;
use crate::state::TaskReport;
use crate::store::{Found, Store};
use crate::tasks::Tasks;
use crate::work::{sandboxed, start_command};

impl<'a> Tasks<'a> {
    /// Carries out `command`: takes the clone's lock, reads the task and the facts that the command
    /// needs, decides, and records the events. A refused command changes nothing.
    ///
    /// With a `taskRemote`, a command that takes work or hands it on decides on the remote's latest
    /// events, and pushes its own before it records them.
    pub fn apply(&self, command: &Command<'_>, now: SystemTime) -> Result<TaskReport, TaskError> {
        let verb = command.verb();
        self.actor.may(verb, command.task(), command.is_forced())?;
        let outside = self.store();
        let purpose = match verb {
            Verb::Start | Verb::Purge => Purpose::Urgent(now),
            _ if verb.syncs() => Purpose::Automatic(now),
            _ => Purpose::Offline,
        };
        let mut link = self.link(&outside, purpose);
        // Between a claim and its checkout, the worktree that it is for may not exist yet, and
        // any other claim would take that one for abandoned.
        let _seating = (verb == Verb::Start).then(|| outside.lock_job("seating"));

        let (mut store, mut decided) = match outside.repository {
            Some(_) => self.record_in_step(&outside, &mut link, command, now)?,
            None => Lock::of(self.root).write_deciding_inside(|| {
                let store = self.store_under_lock();
                let subject = self.subject(&store, command, &|_| true)?;
                let decided = self.decided(&store, &mut link, (command, subject), now)?;
                Ok::<_, TaskError>((
                    Decided::writing_all(std::slice::from_ref(&decided), &store)?,
                    (store, decided),
                ))
            })?,
        };
        if let Some(placement) = &decided.placement
            && let Some(git) = store.git()?
        {
            if let Err(error) = placement.carry_out(git) {
                if !decided.files.is_empty() {
                    let stop = Command::Stop { id: decided.found.id.as_str(), force: true };
                    link.forget();
                    self.record_in_step(&outside, &mut link, &stop, now)?;
                }
                return Err(match (error, command.task()) {
                    (TaskError::Declined(problem), None) => {
                        let id = decided.found.id.clone();
                        let problems = vec![passing_over(&id, problem)];
                        TaskError::PassedOver { problems, given_back: vec![id] }
                    }
                    (error, _) => error,
                });
            }
            store = self.store_under_lock();
        }
        store.returning = None;
        if command.erases() {
            let (_clone_lock, task) =
                (outside.lock_clone(), decided.found.history.key.task.clone());
            store.erase_purged(&task, &store.read(&task));
            store = store.afresh();
            let erased = store.read(&task).into_task(&decided.found.history.key);
            decided.found = erased.unwrap_or(decided.found);
            link.receive(Some(task.as_str()), false)?;
            link.flush()?;
        }

        let mut report = store.report(self.rules, &decided.found);
        report.warnings.extend(decided.warnings.into_iter().chain(link.warning()));
        report.hints.extend((verb == Verb::Advance).then(|| self.how_to_commit(&report)).flatten());
        report.hints.extend(link.reminder());
        store.mark_current(&mut report, &decided.found.history);
        let claims = report.task.history.iter().filter(|event| event.kind == EventKind::Started);
        // Before a task's first claim, the files of a worktree are none of its own.
        if verb == Verb::Start && (claims.count() > 1 || decided.files.is_empty()) {
            store.list_uncommitted(&mut report, &decided.found.history)?;
        }
        Ok(report)
    }

    /// Decides and records `command` under the clone's lock. After a lost race it decides again.
    fn record_in_step(
        &self,
        outside: &Store<'_>,
        link: &mut Link<'_>,
        command: &Command<'_>,
        now: SystemTime,
    ) -> Result<(Store<'a>, Decided), TaskError> {
        let is_answer =
            command.verb() == Verb::Approve && link.shares_tasks() && self.read.is_none();
        let just_read = command.task().filter(|_| is_answer).and_then(|id| self.reading(id));
        let read = self.read.or(just_read.as_ref());
        let _clone_lock = outside.lock_clone();
        loop {
            let (store, decided) =
                self.decide_afresh(link, command, read, now).inspect_err(|_| {
                    // The command is refused, and what the clone had to send before still goes.
                    let _ = (!command.erases()).then(|| link.flush());
                })?;
            let was_in_step = link.is_in_step();
            if let Command::Start { start, .. } = command
                && !decided.files.is_empty()
            {
                if link.shares_tasks()
                    && store.repository.as_ref().is_some_and(Repository::is_read_only)
                {
                    return Err(sandboxed(start_command(
                        &decided.found.id,
                        start.branch,
                        start.place,
                    )));
                }
                store.note_own_claim(&decided.found.history, start.session);
            }
            match if command.erases() {
                Sent::Kept
            } else {
                link.send(&Vec::from_iter(decided.new_events()))?
            } {
                Sent::Overtaken => {}
                // The claim says that it was pushed, so it is made again.
                Sent::Kept if was_in_step && command.verb() == Verb::Start => {}
                Sent::Kept | Sent::Done => {
                    return self.record(&store, &decided).map(|()| (store, decided));
                }
            }
        }
    }

    /// Brings in what other clones have done, and decides `command` on that.
    fn decide_afresh(
        &self,
        link: &mut Link<'_>,
        command: &Command<'_>,
        read: Option<&Reading>,
        now: SystemTime,
    ) -> Result<(Store<'a>, Decided), TaskError> {
        let mut store = self.store_under_lock();
        link.receive(command.task(), false)?;
        let takes_any = matches!(command, Command::Start { id: None, .. });
        let fetches = link.is_in_step() || command.seats();
        if fetches {
            let named = command.task().and_then(|id| store.lookup(id).ok()?);
            fetch_branch(&mut store, link, named.as_ref())?;
        }
        // A task that has landed is not to be taken, and frees those that come after it.
        if link.is_in_step() || takes_any {
            self.notice_if_base_moved(&store, link)?;
        }
        // One task whose branch cannot be used here must not keep a runner from all the others.
        let mut passed_over: Vec<(TaskId, Diagnostic)> = Vec::new();
        loop {
            let fit = |report: &TaskReport| passed_over.iter().all(|(id, _)| *id != report.task.id);
            let subject = match self.subject(&store, command, &fit) {
                Err(TaskError::NothingToDo) if !passed_over.is_empty() => {
                    let problems = passed_over.into_iter().map(|(_, it)| it).collect();
                    return Err(TaskError::PassedOver { problems, given_back: Vec::new() });
                }
                subject => subject?,
            };
            if takes_any && fetches {
                fetch_branch(&mut store, link, subject.as_ref())?;
            }
            if let Some((read, found)) = read.zip(subject.as_ref()) {
                read.require_current(&Reading::of(&store, self.rules, found), &found.id)?;
            }
            let id = subject.as_ref().map(|found| found.id.clone());
            let has_branch = subject.as_ref().is_some_and(|it| it.history.branch().is_some());
            match (self.decided(&store, link, (command, subject), now), id) {
                (Err(TaskError::Declined(problem)), Some(id))
                    if takes_any && spares_other_tasks(&problem, command, has_branch) =>
                {
                    let problem = passing_over(&id, problem);
                    passed_over.push((id, problem));
                }
                (decided, _) => {
                    let mut decided = decided?;
                    decided
                        .warnings
                        .extend(passed_over.into_iter().map(|(_, it)| it.into_warning()));
                    return Ok((store, decided));
                }
            }
        }
    }

    /// The task that `command` is about, unless it opens one.
    fn subject(
        &self,
        store: &Store<'_>,
        command: &Command<'_>,
        fit: &dyn Fn(&TaskReport) -> bool,
    ) -> Result<Option<Found>, TaskError> {
        match (command.task(), command) {
            (Some(id), _) => store.find(id).map(Some),
            (None, Command::Start { agent, start, .. }) => {
                let fit = |it: &TaskReport| fit(it) && start.may_choose(it, store.top());
                let next = most_urgent(store, self.rules, *agent, &fit)?;
                store.find(next.report.task.id.as_str()).map(Some)
            }
            (None, _) => Ok(None),
        }
    }

    /// How other clones learn of a move, in a project that keeps its tasks in its commits.
    fn how_to_commit(&self, TaskReport { task, folder, .. }: &TaskReport) -> Option<Hint> {
        let path = format!("{folder}/events/new");
        let ignored = Worktree::around(self.root.path())?.would_ignore(&[&path]).ok()?;
        let lead = match task.branch.as_ref().filter(|_| task.landed.is_none()) {
            _ if !ignored.is_empty() => return None,
            Some(_) => "Commit the record on the task's branch, and push it: ",
            None if task.landed.is_some() => "The record goes with your next commit after ",
            None => "Once the task has a branch, commit the record there: ",
        };
        let gather = Task.with(format!("gather {}", task.id));
        Some(hint![
            lead,
            gather,
            format!(", `git add {folder}`, `git commit -m \"Record {}\" -- {folder}`.", task.id)
        ])
    }
}

/// Whether `problem`, which refused the claim `command`, lies in that one task's branch, and not in
/// the base or in the caller's worktree.
fn spares_other_tasks(problem: &Diagnostic, command: &Command<'_>, has_branch: bool) -> bool {
    match problem.code {
        Code::BranchDiverged | Code::BranchMissing => true,
        Code::NoBase => has_branch,
        Code::UnownedCommits => {
            matches!(command, Command::Start { start, .. } if start.place == Place::Worktree)
        }
        _ => false,
    }
}

/// `problem`, for a caller that has named no task.
fn passing_over(id: &TaskId, mut problem: Diagnostic) -> Diagnostic {
    problem.message.insert_str(0, &format!("task `{id}` is passed over, as "));
    problem
}

/// Fetches the base and the branch of `task`, and opens `store` anew if that has changed anything.
fn fetch_branch(
    store: &mut Store<'_>,
    link: &mut Link<'_>,
    task: Option<&Found>,
) -> Result<(), TaskError> {
    let branch = task.and_then(|found| found.history.branch()).map(|branch| &branch.name);
    if link.fetch(store, &Vec::from_iter(branch))? {
        *store = store.afresh();
    }
    Ok(())
}
