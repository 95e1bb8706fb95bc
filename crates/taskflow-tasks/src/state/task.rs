//! A task as its readers see it.

use std::fmt;

use serde::{Deserialize, Serialize};
use taskflow_schema::{AgentId, BranchName, CheckName, DocName, FlowId, StatusId, TaskId};

use super::history::History;
use super::talk::{Comment, Question};
use crate::event::{
    ActorKind, CheckRun, EventKind, Hash, Payload, Recorded, Stopping, to_the_second,
};

/// The version of the JSON of a task.
const VERSION: u32 = 1;

/// A piece of work on its way through a flow.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Task {
    pub(crate) version: u32,
    /// Its id: the name of its folder, with an ending if another task was opened there too.
    pub id: TaskId,
    /// What it is about.
    pub title: String,
    /// The flow that it goes through.
    pub flow: FlowId,
    /// Where it stands.
    pub status: StatusId,
    /// How urgent it is, from 0, which goes first, to 4.
    #[serde(default = "default_priority")]
    pub priority: u8,
    /// Words to find it by.
    #[serde(default)]
    pub labels: Vec<String>,
    /// The tasks that are to be finished before it.
    #[serde(default)]
    pub after: Vec<TaskId>,
    /// The task that it is a part of.
    pub parent: Option<TaskId>,
    /// The person who is responsible for it.
    pub owner: Option<String>,
    /// Who is working on it now.
    pub claim: Option<Claim>,
    /// URLs that belong to it.
    #[serde(default)]
    pub links: Vec<String>,
    /// The names of its documents.
    #[serde(default)]
    pub docs: Vec<DocName>,
    /// The last result of each check that was run for it.
    #[serde(default)]
    pub evidence: Vec<CheckResult>,
    /// The branch that has its work. It stays after a landing, until the task gets a fresh one.
    pub branch: Option<BranchName>,
    /// The last commit of that branch, as far as this clone knows, or the one that has landed.
    pub commit: Option<String>,
    /// The first commit of the base branch that has its change.
    pub landed: Option<String>,
    /// Its questions for people, oldest first.
    #[serde(default)]
    pub questions: Vec<Question>,
    /// The remarks on its lines, oldest first.
    #[serde(default)]
    pub comments: Vec<Comment>,
    /// Whether a person has cancelled it.
    #[serde(default)]
    pub cancelled: bool,
    /// All that has happened to it, oldest first.
    pub history: Vec<Event>,
}

/// Someone's hold on a task, which keeps others from starting it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Claim {
    /// Whom it is for.
    pub name: String,
    /// The worktree's path if it belongs to this clone, and else the name of its folder.
    pub worktree: String,
    /// The branch that was checked out there.
    pub branch: Option<String>,
    /// When it was made, in RFC 3339 and UTC.
    pub since: String,
    /// Whether it is for the worktree that is asking.
    pub here: bool,
    /// Whether nobody works under it any more, so that another agent of its clone may take the task.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub abandoned: bool,
    /// What its end is to record, if it is abandoned.
    #[serde(skip)]
    pub(crate) ending: Stopping,
    /// Whether an agent made it, of which nothing is known that could say if it is abandoned.
    #[serde(skip)]
    pub(crate) is_unheard: bool,
}

/// How a check ended.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct CheckResult {
    /// The check.
    pub check: CheckName,
    /// Whether it passed, on content that did not change while it ran.
    pub passed: bool,
    /// Whether the files or the check's command have changed since, so that it says nothing of them.
    #[serde(default)]
    pub stale: bool,
    /// When, in RFC 3339 and UTC.
    pub time: String,
}

/// Something that happened to a task.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Event {
    /// What happened.
    #[serde(rename = "event")]
    pub kind: EventKind,
    /// When, in RFC 3339 and UTC.
    pub time: String,
    /// The agent that moved the task, whose gate was opened, or that it was sent back to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agent: Option<AgentId>,
    /// The status before.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<StatusId>,
    /// The status after.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to: Option<StatusId>,
    /// The flow that a person moved the task into.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub flow: Option<FlowId>,
    /// A remark.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// The document or the check that it is about, whom a claim is for, the branch that the task
    /// was given, the one that it landed in, or the file and line of a comment.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Whether the check passed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub passed: Option<bool>,
    /// Whether the check's result no longer counts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stale: Option<bool>,
    /// The documents that an approval covers.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub covers: Vec<DocName>,
    /// Whether the move passed a gate that nobody had opened.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unapproved: bool,
    /// The task's commit that a move or a decision was about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub change: Option<String>,
    /// Whether a failed landing sent the task back, and not a person.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub landing: bool,
    /// Whether the change landed some other way than by `taskflow land`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub noticed: bool,
    /// Whether the claim that it ends was a try without a move.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub tried: bool,
    /// Whether a person or an agent caused it. Events from before version 0.2 do not say.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub actor: Option<ActorKind>,
    /// Git's `user.name` where it happened.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub user: Option<String>,
    /// The branch that was checked out there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub branch: Option<String>,
    /// The commit that was checked out there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
}

impl Task {
    /// The priority of a task that was given none.
    pub const DEFAULT_PRIORITY: u8 = 2;

    /// The least urgent priority.
    pub const LOWEST_PRIORITY: u8 = 4;

    /// The events since the task last had another status, the newest first.
    pub fn events_at_status(&self) -> impl Iterator<Item = &Event> {
        let arrival = self.history.iter().rposition(|it| it.to.is_some() && it.to != it.from);
        self.history[arrival.unwrap_or(0)..].iter().rev()
    }

    /// The task as its events alone describe it. The caller completes what depends on the clone,
    /// such as `claim` and `after`.
    pub(crate) fn of(id: TaskId, history: &History) -> Self {
        let change = &history.last_change().record;
        let newest = || history.descriptions().rev();
        let owner = newest().find_map(|description| description.owner.clone());
        let priority = newest().find_map(|description| description.priority);
        let mut evidence: Vec<CheckResult> = Vec::new();
        for event in history.known() {
            if let Some(run) = event.payload().check() {
                evidence.retain(|result| result.check != run.name);
                evidence.push(CheckResult {
                    check: run.name.clone(),
                    passed: run.passed && !run.disturbed,
                    stale: true,
                    time: to_the_second(&event.record.time),
                });
            }
        }
        Self {
            version: VERSION,
            title: newest().find_map(|it| it.title.clone()).unwrap_or_else(|| id.to_string()),
            id,
            flow: change.flow.clone(),
            status: change.status.clone(),
            priority: priority.unwrap_or(default_priority()).min(Self::LOWEST_PRIORITY),
            labels: history.members(|lists| &lists.labels),
            after: Vec::new(),
            parent: None,
            owner: owner.filter(|owner| !owner.is_empty()),
            claim: None,
            links: history.members(|lists| &lists.links),
            docs: history.documents().map(|(_, document)| document.name.clone()).collect(),
            evidence,
            branch: history.branching().map(|branching| branching.name.clone()),
            commit: history.last_recorded().map(|change| change.commit.to_string()),
            landed: history.landing().map(|(_, landing)| landing.at.to_string()),
            questions: history.questions().map(|(_, question)| question).collect(),
            comments: history.comments().into_iter().map(|(_, comment)| comment).collect(),
            cancelled: history.is_cancelled(),
            history: history.events.iter().filter_map(Event::of).collect(),
        }
    }

    /// Every result starts as stale. This clears the latest of each check that `is_current`, given
    /// the worktree in which it ran.
    pub(crate) fn mark_current(
        &mut self,
        history: &History,
        is_current: &mut dyn FnMut(Option<Hash>, &CheckRun) -> bool,
    ) {
        let mut later: Vec<&CheckRun> = Vec::new();
        for (event, shown) in history.known().rev().zip(self.history.iter_mut().rev()) {
            let Some(run) = event.payload().check() else { continue };
            let mut repeats = later.iter().filter(|other| other.name == run.name).peekable();
            let is_last = repeats.peek().is_none();
            let is_stale = repeats.any(|other| other.content == run.content)
                || !is_current(event.record.checkout, run);
            shown.stale = Some(is_stale);
            let results = self.evidence.iter_mut().filter(|it| is_last && it.check == run.name);
            results.for_each(|result| result.stale = is_stale);
            later.push(run);
        }
    }
}

impl Event {
    fn of(Recorded { record, .. }: &Recorded) -> Option<Self> {
        let payload = &record.payload;
        let mut event = Self {
            kind: payload.kind()?,
            time: to_the_second(&record.time),
            agent: payload.agent().cloned(),
            from: None,
            to: payload.sets_status().then(|| record.status.clone()),
            flow: None,
            note: record.note.clone(),
            name: None,
            passed: None,
            stale: None,
            covers: Vec::new(),
            unapproved: false,
            change: record.change.as_ref().map(|change| change.commit.to_string()),
            landing: false,
            noticed: false,
            tried: false,
            actor: record.actor,
            user: record.user.clone(),
            branch: record.branch.clone(),
            commit: record.commit.clone(),
        };
        match payload {
            Payload::Moved(step) => {
                (event.from, event.unapproved) = (Some(step.from.clone()), step.unapproved)
            }
            Payload::GateOpened(opening) => event.covers = opening.covers.keys().cloned().collect(),
            Payload::Rejected(rejection) => {
                (event.from, event.landing) = (Some(rejection.from.clone()), rejection.landing)
            }
            Payload::Branched(branching) => event.name = Some(branching.name.to_string()),
            Payload::Landed(landing) => {
                (event.name, event.noticed) = (Some(landing.into.to_string()), landing.noticed)
            }
            Payload::Purged(purging) => event.name = Some(purging.name.to_string()),
            Payload::Set(setting) => {
                event.from = setting.from.clone();
                event.flow = setting.changes_flow.then(|| record.flow.clone());
            }
            Payload::Started(claim) => event.name = claim.name.clone(),
            Payload::Stopped(stopping) => event.tried = stopping.tried,
            Payload::Commented(it) => event.name = Some(format!("{}:{}", it.path, it.line)),
            Payload::Documented(document) => event.name = Some(document.name.to_string()),
            Payload::Checked { check } => {
                event.name = Some(check.name.to_string());
                (event.passed, event.stale) = (Some(check.passed && !check.disturbed), Some(true));
            }
            _ => {}
        }
        Some(event)
    }
}

/// Who has it, where, and since when.
impl fmt::Display for Claim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = if self.here { "this worktree" } else { "the worktree" };
        let branch = self.branch.as_ref().map(|branch| format!(" on the branch `{branch}`"));
        let (Self { name, worktree, since, .. }, branch) = (self, branch.unwrap_or_default());
        // An event from another clone may hold any text.
        let left = if self.abandoned { ", and abandoned" } else { "" };
        let line = format!("{name} in {place} `{worktree}`{branch}, since {since}{left}");
        f.write_str(&line.replace(char::is_control, " "))
    }
}

fn default_priority() -> u8 {
    Task::DEFAULT_PRIORITY
}
