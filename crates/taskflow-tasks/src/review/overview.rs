//! All that a decision on a task's commit rests on, but for the text of its files.

use serde::Serialize;
use taskflow_git::{Change, CommitId};
use taskflow_schema::{BranchName, CheckName, Diagnostic};

use super::comments::{PlacedComment, place};
use super::listing::{ChangeSize, ChangedFile, Compared, last_decision};
use super::shown::NewerCommit;
use crate::decide::has_way_back;
use crate::error::TaskError;
use crate::event::{Hash, Payload, to_the_second};
use crate::state::{History, Wait};
use crate::store::Store;
use crate::tasks::Tasks;
use crate::work::{DiffRange, diff_warnings};

/// One commit of a task, for a person to decide on.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Review {
    /// The task's branch.
    pub branch: BranchName,
    /// The base branch.
    pub base: BranchName,
    /// The commit that all the rest is about.
    pub commit: String,
    /// The task's commit, if that is another by now.
    pub newer: Option<NewerCommit>,
    /// What is compared, unless the branch has no change.
    pub compared: Option<Compared>,
    /// The commit on which to comment on a removed line, where that can be done.
    pub fork: Option<String>,
    /// The last decision on the code.
    pub decision: Option<LastDecision>,
    /// Whether `files` holds only what came after that.
    pub is_since: bool,
    /// The files that differ.
    pub files: Vec<ChangedFile>,
    /// Their size.
    pub size: ChangeSize,
    /// Each check of the config.
    pub checks: Vec<CommitCheck>,
    /// Every comment, oldest first.
    pub comments: Vec<PlacedComment>,
    /// How many events the history has, for [`Tasks::having_seen`].
    pub events: usize,
    /// How many of those bear on a decision: moves, documents, edits and questions.
    pub weighty_events: usize,
    /// Whether an approval is asked for.
    pub can_approve: bool,
    /// Whether the task can be sent back.
    pub can_reject: bool,
    /// Whether landing is its next step, once it has any approval that is asked for.
    pub can_land: bool,
    /// What the diff leaves out, or a reader must not miss.
    pub warnings: Vec<Diagnostic>,
}

/// A person's approval or rejection of a commit.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct LastDecision {
    /// The commit.
    pub commit: String,
    /// Whether the user of this clone made it.
    pub is_own: bool,
    /// When, in RFC 3339 and UTC.
    pub time: String,
}

/// What a check says of one commit.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct CommitCheck {
    /// The check.
    pub check: CheckName,
    /// What it says.
    pub state: CheckState,
}

/// The last result of a check on exactly a commit's files.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum CheckState {
    /// It passed.
    Passed,
    /// It failed.
    Failed,
    /// It has run only on other files, or with another command.
    Stale,
    /// It has never run for this task.
    NotRun,
}

impl Tasks<'_> {
    /// The review of a task's commit, or of the one that the caller is [looking at](Self::looking_at).
    /// It is `None` for a task with no branch. Without a `range`, it has what came after this user's
    /// last decision if they made that on another commit, and else the whole change.
    pub fn review(&self, id: &str, range: Option<DiffRange>) -> Result<Option<Review>, TaskError> {
        let store = self.store();
        let found = store.find(id)?;
        let history = &found.history;
        let Some((git, branch)) = store.git()?.zip(history.branching()) else { return Ok(None) };
        let (repository, (base, base_tip)) = (git.repository, git.base()?);
        let mut change = git.shown_change(history, branch)?;
        let mut commit = match &change {
            Some(change) => change.commit.clone(),
            None => git.tip(history, branch)?,
        };
        let mut newer = None;
        if let Some(shown) = self.shown_commit.filter(|shown| *shown != commit.as_str()) {
            let shown: CommitId = shown.parse()?;
            newer = Some(NewerCommit::of(repository, &shown, &commit)?);
            let fork = git.fork(&branch.name, &shown, &[base_tip, &branch.start])?;
            change = Some(Change { commit: shown.clone(), fork, base: base_tip.clone() });
            commit = shown;
        }

        let decided = last_decision(&store, repository, history)?;
        let decision = decided.map(|(event, change)| LastDecision {
            commit: change.commit.to_string(),
            is_own: event.record.user.as_deref() == store.user(),
            time: to_the_second(&event.record.time),
        });
        let is_since = decision.as_ref().is_some_and(|decision| match range {
            Some(range) => range == DiffRange::SinceDecision,
            None => decision.is_own && decision.commit != commit.as_str(),
        });
        let since = decided.filter(|_| is_since).map(|(_, change)| change.clone());
        let compared = change.clone().map(|change| Compared { change, since });
        let files = match &compared {
            Some(compared) => compared.span(repository)?.files()?,
            None => Vec::new(),
        };

        let report = store.report(self.rules, &found);
        let standing = self.rules.standing(history).ok().filter(|_| !report.task.cancelled);
        let is_unlanded = report.terminal && history.branch().is_some();
        let unlanded = change.as_ref().filter(|_| is_unlanded && history.approved().is_none());
        let can_approve = report.awaits_approval
            || report.is_open() && report.next.iter().any(|next| next.awaits_gate)
            || unlanded.map_or(Ok(false), |change| git.changes_checks(change))?;
        let lands_next =
            standing.as_ref().is_some_and(|it| is_unlanded || it.landing_move().is_some());
        let weighty = history.known().map(|event| event.payload()).filter(|it| {
            it.sets_status()
                || matches!(it, Payload::Documented(_) | Payload::Edited(_) | Payload::Asked(_))
        });
        Ok(Some(Review {
            branch: branch.name.clone(),
            base: base.clone(),
            commit: commit.to_string(),
            newer,
            fork: compared.as_ref().and_then(Compared::fork).map(CommitId::to_string),
            compared,
            decision,
            is_since,
            size: ChangeSize::of(&files),
            files: files.iter().map(ChangedFile::of).collect(),
            checks: self.checks_on(&store, history, &commit)?,
            events: history.known().count(),
            weighty_events: weighty.count(),
            can_approve,
            can_reject: standing.is_some_and(|it| has_way_back(&it, is_unlanded)),
            can_land: lands_next
                && report.waits_for != Some(Wait::Answer)
                && change.is_some()
                && history.branch().is_some()
                && !report.awaits_host,
            warnings: diff_warnings(&store, git, &found, change.as_ref())?,
            comments: place(repository, change.as_ref(), report.task.comments, &self.file_kinds()),
        }))
    }

    /// Unlike a task's evidence, this ignores the worktree, whose files may not be the commit's.
    fn checks_on(
        &self,
        store: &Store<'_>,
        history: &History,
        commit: &CommitId,
    ) -> Result<Vec<CommitCheck>, TaskError> {
        let runs: Vec<_> = history.known().filter_map(|event| event.payload().check()).collect();
        let content = runs.first().map(|_| store.content_of_commit(history, commit)).transpose()?;
        let checks = self.rules.config.checks.iter().map(|(check, command)| {
            let command = Hash::of(command.as_bytes());
            let mut own = runs.iter().filter(|run| run.name == *check);
            let state = match own.clone().rfind(|run| Some(run.content) == content) {
                Some(run) if run.command != command => CheckState::Stale,
                Some(run) if run.passed && !run.disturbed => CheckState::Passed,
                Some(_) => CheckState::Failed,
                None => own.next().map_or(CheckState::NotRun, |_| CheckState::Stale),
            };
            CommitCheck { check: check.clone(), state }
        });
        Ok(checks.collect())
    }
}
