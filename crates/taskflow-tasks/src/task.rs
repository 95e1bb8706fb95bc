//! A task as its readers see it.

use std::fmt;

use serde::{Deserialize, Serialize};
use taskflow_schema::{AgentId, CheckName, DocName, FlowId, StatusId, TaskId};

use crate::fold::History;
use crate::record::Stored;

/// The version of the JSON of a task.
const VERSION: u32 = 1;

/// A piece of work on its way through a flow.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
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
    /// Whether a person has cancelled it.
    #[serde(default)]
    pub cancelled: bool,
    /// All that has happened to it, oldest first.
    pub history: Vec<Event>,
}

/// Someone's hold on a task, which keeps others from starting it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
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
}

/// How a check ended.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CheckResult {
    /// The check.
    pub check: CheckName,
    /// Whether it passed, on content that did not change while it ran.
    pub passed: bool,
    /// When, in RFC 3339 and UTC.
    pub time: String,
}

/// Something that happened to a task.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Event {
    /// What happened.
    #[serde(rename = "event")]
    pub kind: EventKind,
    /// When, in RFC 3339 and UTC.
    pub time: String,
    /// The agent that moved the task, whose gate was opened, or whose move was rejected.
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
    /// The document that was stored, the check that was run, or whom a claim is for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Whether the check passed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub passed: Option<bool>,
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

/// What can happen to a task.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum EventKind {
    /// It was opened.
    Created,
    /// An agent made one of its moves.
    Moved,
    /// A person set its status.
    Set,
    /// A person let an agent take it.
    GateOpened,
    /// A person said no at a gate, and sent it back.
    Rejected,
    /// Its title, priority, owner, labels, links or order changed.
    Edited,
    /// Someone made a remark.
    Noted,
    /// Someone claimed it.
    Started,
    /// The claim was given back.
    Stopped,
    /// A version of a document was stored.
    Documented,
    /// A check was run.
    Checked,
    /// A person cancelled it.
    Cancelled,
    /// A person undid its cancellation.
    Reopened,
    /// A person removed it for good.
    Removed,
}

impl EventKind {
    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::deserialize(serde::de::value::StrDeserializer::<serde::de::value::Error>::new(name))
            .ok()
    }

    pub(crate) fn sets_status(self) -> bool {
        matches!(self, Self::Created | Self::Moved | Self::Set | Self::Rejected)
    }
}

/// The name that JSON has for it, such as `gate-opened`.
impl fmt::Display for EventKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl Task {
    /// The priority of a task that was given none.
    pub const DEFAULT_PRIORITY: u8 = 2;

    /// The least urgent priority.
    pub const LOWEST_PRIORITY: u8 = 4;

    /// The task as its events alone describe it. The caller fills in `claim` and `after`, which
    /// depend on the clone.
    pub(crate) fn of(id: TaskId, history: &History) -> Self {
        let change = &history.last_change().record;
        let owner = history.newest(|event| event.record.details.owner.clone());
        let priority = history.newest(|event| event.record.details.priority);
        let mut task = Self {
            version: VERSION,
            title: history
                .newest(|event| event.record.details.title.clone())
                .unwrap_or(id.to_string()),
            id,
            flow: change.flow.clone(),
            status: change.status.clone(),
            priority: priority.unwrap_or(default_priority()).min(Self::LOWEST_PRIORITY),
            labels: history.members(|lists| &lists.labels),
            after: Vec::new(),
            owner: owner.filter(|owner| !owner.is_empty()),
            claim: None,
            links: history.members(|lists| &lists.links),
            docs: Vec::new(),
            evidence: Vec::new(),
            cancelled: history.is_cancelled(),
            history: history.known().map(|(kind, event)| Event::of(kind, event)).collect(),
        };
        for (_, Stored { record, .. }) in history.known() {
            task.docs.extend(record.details.doc.clone());
            if let Some(run) = &record.details.check {
                task.evidence.retain(|result| result.check != run.name);
                task.evidence.push(CheckResult {
                    check: run.name.clone(),
                    passed: run.passed && !run.disturbed,
                    time: to_the_second(&record.time),
                });
            }
        }
        task.docs.sort();
        task.docs.dedup();
        task
    }
}

impl Event {
    fn of(kind: EventKind, Stored { record, .. }: &Stored) -> Self {
        let details = &record.details;
        let check = details.check.as_deref();
        let subject =
            details.doc.as_ref().map(DocName::as_str).or(check.map(|run| run.name.as_str()));
        Self {
            kind,
            time: to_the_second(&record.time),
            agent: details.agent.clone(),
            from: details.from.clone(),
            to: kind.sets_status().then(|| record.status.clone()),
            flow: details.changes_flow.then(|| record.flow.clone()),
            note: details.note.clone(),
            name: subject.or(details.name.as_deref()).map(str::to_owned),
            passed: check.map(|run| run.passed && !run.disturbed),
            user: record.user.clone(),
            branch: record.branch.clone(),
            commit: record.commit.clone(),
        }
    }
}

/// Cuts `time` to whole seconds. Event files have nanoseconds, which keep in order the tasks that a
/// script creates.
pub(crate) fn to_the_second(time: &str) -> String {
    time.split_once('.').map_or_else(|| time.to_owned(), |(seconds, _)| format!("{seconds}Z"))
}

fn default_priority() -> u8 {
    Task::DEFAULT_PRIORITY
}
