//! Which of the pending tasks may land now, and in which order.

use taskflow_git::{Arrival, Change};
use taskflow_schema::Subcommand::{Land, Reject};
use taskflow_schema::{BranchName, Code, Diagnostic, TaskId, hint, quoted_list};

use super::answer::LandingOutcome;
use super::ownership::Ownership;
use super::run::Run;
use crate::command::{Command, LandingStep, Progress};
use crate::decide::{Case, decide, listed};
use crate::error::{TaskError, deferred};
use crate::facts::{self, in_git};
use crate::git_view::GitView;
use crate::store::{Found, Store};
use crate::tasks::Tasks;

/// A task that may land, once the tasks that it waits for have.
#[derive(Debug, Clone)]
pub(super) struct Candidate {
    pub(super) id: TaskId,
    pub(super) title: String,
    pub(super) branch: BranchName,
    /// What was approved, and what the branch has now.
    pub(super) change: Change,
    pub(super) present: Change,
    pub(super) links: Vec<String>,
    /// The tasks that it comes after, and those whose commits its branch holds.
    after: Vec<TaskId>,
    holds: Vec<TaskId>,
}

impl Candidate {
    pub(super) fn waits_only_for(&self, landing: &[&TaskId]) -> bool {
        self.after.iter().chain(&self.holds).all(|other| landing.contains(&other))
    }

    /// Why it cannot land, if nothing more is going to.
    pub(super) fn held_back(&self) -> TaskError {
        let Self { id, after, holds, .. } = self;
        let others = if after.is_empty() { holds } else { after };
        let names = quoted_list(others, "and");
        let first = Land.with(others.iter().map(TaskId::as_str).collect::<Vec<_>>().join(" "));
        match after.is_empty() {
            false => TaskError::declined(
                Code::Blocked,
                format!("task `{id}` comes after {names}, which must land first"),
                hint!["Finish that work, and run ", first, "."],
            ),
            true => TaskError::declined(
                Code::BranchTaken,
                format!("the branch of task `{id}` holds commits of {names} that have not landed"),
                hint!["Land those first, with ", first, ", or rebase the branch without them."],
            ),
        }
    }
}

impl Run<'_> {
    /// The pending tasks that may land, the most urgent first. Each of the others is settled.
    pub(super) fn candidates(
        &mut self,
        tasks: &Tasks<'_>,
        store: &Store<'_>,
    ) -> Result<Vec<Candidate>, TaskError> {
        let (git, histories) = (in_git(store)?, store.histories());
        let (ownership, mut ready) = (Ownership::of(git, &histories)?, Vec::new());
        for id in self.pending.clone() {
            let found = store.find(id.as_str())?;
            match self.candidate(tasks, store, &found) {
                Ok(Some((priority, mut candidate))) => {
                    let held = ownership.held_by(&found.history, &candidate.change).into_iter();
                    candidate.holds =
                        held.map(|it| it.key.id_among(&store.read(&it.key.task))).collect();
                    ready.push((priority, candidate));
                }
                Ok(None) => {}
                Err(error) => self.refuse(&id, &error),
            }
        }
        ready.sort_by_key(|(priority, _)| *priority);
        Ok(ready.into_iter().map(|(_, candidate)| candidate).collect())
    }

    /// `None` for a task that has landed already.
    fn candidate(
        &mut self,
        tasks: &Tasks<'_>,
        store: &Store<'_>,
        found: &Found,
    ) -> Result<Option<(u8, Candidate)>, TaskError> {
        let (git, Found { id, history, .. }) = (in_git(store)?, found);
        if let Some(progress) = arrived(git, found)? {
            let found = self.record(tasks, id, progress)?;
            self.settle(&found, LandingOutcome::Found, None);
            return Ok(None);
        }
        let step = LandingStep(Progress::Asked);
        let (command, rules) = (Command::Land { id: id.as_str(), step: &step }, tasks.rules);
        let facts = &facts::gather(tasks, store, &mut self.link, Some(found), &command)?.facts;
        let case = Case { id, history, rules, facts };
        let mut warnings = decide(&command, Some(case), rules, facts)?.warnings;
        let (Some(work), Some(change), Some(present)) =
            (facts.branch(), case.change_to_land(), facts.change())
        else {
            return Err(TaskError::NothingToDo);
        };
        let (base, tip) = git.base()?;
        if !git.by_host() && !git.repository.is_within(&change.fork, tip)? {
            return Err(TaskError::declined(
                Code::NoBase,
                format!("task `{id}` builds on commits of `{base}` that the remote lacks"),
                format!("Push `{base}` first, or rebase the task's branch on the remote's."),
            ));
        }
        if !work.uncommitted.is_empty() {
            let message =
                format!("task `{id}` lands without the uncommitted {}", listed(&work.uncommitted));
            let help = "That stays in its worktree. If it is part of the work, open a task for it.";
            warnings.push(Diagnostic::warning(Code::Uncommitted, message).help(help));
        }
        warnings.retain(|warning| !self.answer.warnings.contains(warning));
        self.answer.warnings.extend(warnings);
        let task = store.report(rules, found).task;
        Ok(Some((
            task.priority,
            Candidate {
                id: id.clone(),
                title: task.title,
                branch: work.name.clone(),
                change: change.clone(),
                present: present.clone(),
                links: task.links,
                after: store.blockers(rules, history),
                holds: Vec::new(),
            },
        )))
    }
}

/// The step that records the task's landing, if the base has its change. One that the base has had
/// and lost is refused, since someone took it out on purpose.
fn arrived(
    git: GitView<'_>,
    Found { id, history, .. }: &Found,
) -> Result<Option<Progress>, TaskError> {
    if let (Some((_, landing)), Some(change)) = (history.landing(), history.last_recorded()) {
        let noticed = Progress::Noticed { change: change.clone(), at: landing.at.clone() };
        return Ok(history.rests_landed().then_some(noticed));
    }
    let Ok(Some(change)) = deferred(git.sought(history))? else { return Ok(None) };
    let (base, tip) = git.base()?;
    // With nothing new in the base, the merge itself shows whether it has the change.
    if change.base == *tip && history.last_recorded().is_some() {
        return Ok(None);
    }
    match git.arrival(&change)? {
        Arrival::Absent => Ok(None),
        Arrival::At(at) => Ok(Some(Progress::Noticed { change, at })),
        Arrival::Reverted(at) => Err(TaskError::declined(
            Code::Reverted,
            format!(
                "`{base}` got the change of task `{id}` in {}, and a later commit took it out",
                at.short()
            ),
            hint![
                "Find out why. To have it made again, run ",
                Reject.with(format!("{id} --note TEXT")),
                "."
            ],
        )),
    }
}
