//! The keys that every event has.

use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use taskflow_git::Change;
use taskflow_schema::{DefinitionId, FlowId, StatusId, TaskId};

use super::hash::Hash;
use super::kind::ActorKind;
use super::payload::{Payload, Trace};

/// The newest version of this format.
pub(crate) const VERSION: u32 = 2;

/// What an event's file says. The keys that differ from task to task are spread among the others,
/// to break up the text that all events have in common: see `EventFile::of`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Record {
    pub(crate) version: u32,
    /// The kind, which may be one that this version of taskflow does not know.
    pub(crate) event: String,
    /// The task's folder.
    pub(crate) task: TaskId,
    /// One more than the depth of any event that it follows, so that it sorts after those.
    pub(crate) depth: u32,
    /// The task's flow and status after this event, for a reader that lacks the earlier events.
    pub(crate) flow: FlowId,
    pub(crate) status: StatusId,
    /// The hash of the task's first event, which tells two tasks in one folder apart. `None` in the
    /// first event itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) root: Option<Hash>,
    /// Read in a second pass, since its keys depend on `event`.
    #[serde(flatten, skip_deserializing)]
    pub(crate) payload: Payload,
    /// The task's change that a move or a decision was about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) change: Option<Box<Change>>,
    /// The hash of that commit's content, where it was at hand.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) content: Option<Hash>,
    /// The latest events that its writer knew.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) follows: Vec<Hash>,
    /// Readers may have other versions of the flow, so the event itself says that a claim ends.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) ends_claim: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) note: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) actor: Option<ActorKind>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) user: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) branch: Option<String>,
    pub(crate) time: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) commit: Option<String>,
    /// A hash of the worktree's path. It keeps two worktrees from writing the same file, whose
    /// untracked copy would block a merge.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) checkout: Option<Hash>,
    /// The ids that the flow and the agent had before a rename, for a branch that lacks the rename.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) formerly: Vec<DefinitionId>,
}

/// An event, with the hash of its file.
#[derive(Debug, Clone)]
pub(crate) struct Recorded {
    pub(crate) id: Hash,
    pub(crate) record: Record,
}

impl Record {
    /// An event that follows no other, and says nothing of who wrote it or when.
    pub(crate) fn new(task: TaskId, flow: FlowId, status: StatusId, payload: Payload) -> Self {
        Self {
            version: payload.version(),
            event: payload.kind().map(|kind| kind.to_string()).unwrap_or_default(),
            task,
            root: None,
            follows: Vec::new(),
            depth: 1,
            flow,
            status,
            payload,
            change: None,
            content: None,
            ends_claim: false,
            note: None,
            actor: None,
            user: None,
            branch: None,
            time: String::new(),
            commit: None,
            checkout: None,
            formerly: Vec::new(),
        }
    }

    /// The same event, after each of `earlier`.
    pub(crate) fn following(self, earlier: &[&Recorded]) -> Self {
        let depth = earlier.iter().map(|event| event.record.depth).max().unwrap_or(0);
        Self {
            root: earlier.first().map(|event| event.root()),
            follows: earlier.iter().map(|event| event.id).collect(),
            depth: depth.saturating_add(1),
            ..self
        }
    }
}

impl Recorded {
    pub(crate) fn payload(&self) -> &Payload {
        &self.record.payload
    }

    pub(crate) fn time(&self) -> Option<SystemTime> {
        self.record.time.parse::<jiff::Timestamp>().ok()?.try_into().ok()
    }

    /// All that may stay of it once it has been purged.
    pub(crate) fn trace(&self) -> Trace {
        let Record { depth, follows, flow, status, .. } = self.record.clone();
        Trace { id: self.id, depth, follows, flow, status }
    }

    /// A stand-in for each event that this one purges.
    pub(crate) fn purged(&self) -> impl Iterator<Item = Self> {
        let traces = if let Payload::Purged(it) = self.payload() { &it.versions[..] } else { &[] };
        traces.iter().cloned().map(|Trace { id, depth, follows, flow, status }| {
            let record = Record::new(self.record.task.clone(), flow, status, Payload::Unknown);
            Self { id, record: Record { depth, follows, root: Some(self.root()), ..record } }
        })
    }

    /// The hash of the first event of its task.
    pub(crate) fn root(&self) -> Hash {
        self.record.root.unwrap_or(self.id)
    }
}

/// Cuts `time` to whole seconds. Event files have nanoseconds, which keep in order the tasks that a
/// script creates.
pub(crate) fn to_the_second(time: &str) -> String {
    time.split_once('.').map_or_else(|| time.to_owned(), |(seconds, _)| format!("{seconds}Z"))
}
