//! Which of the pending tasks may land now, and in which order.

use taskflow_git::{Arrival, Change};
use taskflow_schema::Subcommand::{Land, Reject, Task};
use taskflow_schema::{BranchName, Code, Diagnostic, TaskId, hint, quoted_list};

use super::answer::LandingOutcome;
use super::ownership::{Holdings, Ownership, concerned};
use super::run::Run;
use crate::command::{Command, LandingStep, Progress};
use crate::decide::{Case, decide, listed};
use crate::error::{TaskError, deferred};
use crate::facts::{self, in_git};
use crate::git_view::GitView;
use crate::reading::newly_arrived;
use crate::state::TaskReport;
use crate::store::{Found, Store};
use crate::tasks::Tasks;

/// A task that may land, once the tasks that it waits for have.
#[derive(Debug, Clone)]
pub(super) struct Candidate {
    pub(super) id: TaskId,
    pub(super) title: String,
    pub(super) branch: BranchName,
    /// What goes to the base, or to the host.
    pub(super) change: Change,
    /// Whether that has been pushed for the host before.
    pub(super) is_proposed: bool,
    pub(super) links: Vec<String>,
    /// The tasks that it comes after, and that have not landed.
    after: Vec<TaskId>,
    pub(super) holdings: Holdings<TaskId>,
}

impl Candidate {
    /// Whether it may land once the tasks `before` have.
    pub(super) fn may_follow(&self, before: &[&Self]) -> bool {
        let comes_along =
            |commit| before.iter().any(|other| other.holdings.commits.contains(commit));
        self.after.iter().all(|id| before.iter().any(|other| other.id == *id))
            && self.holdings.foreign.iter().flat_map(|(_, commits)| commits).all(comes_along)
    }

    /// Why it cannot land, if nothing more is going to.
    pub(super) fn held_back(&self, base: &str) -> TaskError {
        let Self { id, after, holdings, .. } = self;
        if !after.is_empty() {
            let message = format!(
                "task `{id}` comes after {}, which must land first",
                quoted_list(after, "and")
            );
            let first = Land.with(after.iter().map(TaskId::as_str).collect::<Vec<_>>().join(" "));
            return TaskError::declined(
                Code::Blocked,
                message,
                hint!["Finish that work, and run ", first, "."],
            );
        }
        let owners = quoted_list(holdings.foreign.iter().map(|(owner, _)| owner), "and");
        TaskError::declined(
            Code::BranchTaken,
            format!("the branch of task `{id}` holds commits of {owners} that have not landed"),
            format!(
                "If those are to land as they are, land them first. If not, drop them with `git rebase -i {base}`, and have the task approved again."
            ),
        )
    }
}

impl Run<'_> {
    /// The pending tasks that may land, the most urgent first. Each of the others is settled.
    pub(super) fn candidates(
        &mut self,
        tasks: &Tasks<'_>,
        store: &Store<'_>,
    ) -> Result<Vec<Candidate>, TaskError> {
        let git = in_git(store)?;
        let histories = concerned(git, store)?;
        let (ownership, mut ready) = (Ownership::of(git, &histories)?, Vec::new());
        for id in self.pending.clone() {
            let found = store.find(id.as_str())?;
            match self.candidate(tasks, store, &ownership, &found) {
                Ok(Some(candidate)) => ready.push(candidate),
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
        ownership: &Ownership<'_>,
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
        let change = if git.by_host() { facts.change() } else { case.change_to_land() };
        let (work, change) = facts.branch().zip(change).expect("a task that may land has a change");
        // The caller's `land` is then their yes, which covers nothing that it has only now fetched.
        let is_yes = rules.is_finished(history) && history.approved().is_none() && !git.by_host();
        if is_yes && self.seen.get(&history.key.task) != Some(&change.commit) {
            return Err(newly_arrived(id, Land));
        }
        if !git.repository.is_within(&change.fork, git.base()?.1)? {
            let (base, fork) = (git.base_ref()?, change.fork.short());
            return Err(TaskError::declined(
                Code::NoBase,
                format!(
                    "task `{id}` builds on commits that `{base}` lacks, and that are not the task's"
                ),
                format!(
                    "Bring them into `{base}` first. Or run `git rebase --onto {base} {fork}` on the task's branch, and have it approved again."
                ),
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
        let Holdings { commits, foreign, foundations } = ownership.held_by(history, &change.commit);
        let foreign = foreign.into_iter().map(|(it, commits)| (store.id_of(&it.key), commits));
        let TaskReport { task, blockers, .. } = store.report(rules, found);
        Ok(Some((
            task.priority,
            Candidate {
                id: id.clone(),
                title: task.title,
                branch: work.name.clone(),
                change: change.clone(),
                is_proposed: history.proposed().is_some_and(|it| it.commit == change.commit),
                links: task.links,
                after: blockers,
                holdings: Holdings { commits, foreign: foreign.collect(), foundations },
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
        Arrival::Absent if git.repository.is_within(&change.commit, tip)? => Err(unclear(
            id,
            &format!("`{base}` has the commits of task `{id}`, and not their change as it was"),
            "",
        )),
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

/// The refusal of a task of which only a person can tell whether it has landed.
pub(super) fn unclear(id: &TaskId, message: &str, first: &str) -> TaskError {
    let [set, reject] =
        [Task.with(format!("set {id} STATUS")), Reject.with(format!("{id} --note TEXT"))];
    let help = hint![
        first,
        "If it was merged with edits, a person records that with ",
        set,
        ". If it is to be done again, they run ",
        reject,
        "."
    ];
    TaskError::declined(Code::NotLandable, message, help)
}
