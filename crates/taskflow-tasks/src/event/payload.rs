//! What each kind of event says.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use serde::{Deserialize, Serialize};
use taskflow_schema::{AgentId, CheckName, DocName, FlowId, StatusId, TaskId};

use super::hash::Hash;
use super::kind::EventKind;
use super::talk::{Asking, Commenting, Reply};
use super::work::{Branching, Landing};

/// What happened. Its keys stand beside those that every event has.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[serde(untagged)]
pub(crate) enum Payload {
    Created(Box<Description>),
    Moved(Move),
    Set(Setting),
    GateOpened(Opening),
    Rejected(Rejection),
    Edited(Box<Description>),
    Noted,
    Started(Claiming),
    Stopped(Stopping),
    Documented(Document),
    Checked {
        check: Box<CheckRun>,
    },
    Cancelled,
    Reopened,
    Removed,
    Branched(Box<Branching>),
    Approved,
    Proposed,
    Landed(Box<Landing>),
    Purged(Purging),
    Asked(Asking),
    Answered(Reply),
    Commented(Box<Commenting>),
    Resolved(Reply),
    /// A kind that a later taskflow has added. It is kept, and skipped.
    #[default]
    Unknown,
}

/// The parts of a task's description that an event gives or changes.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Description {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) title: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) priority: Option<u8>,
    /// Empty text takes the owner away.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) owner: Option<String>,
    #[serde(skip_serializing_if = "Lists::is_empty")]
    pub(crate) add: Lists,
    #[serde(skip_serializing_if = "Lists::is_empty")]
    pub(crate) remove: Lists,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) parent: Option<TaskKey>,
    /// Whether it takes the parent away.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) detached: bool,
    /// The tasks that have become its subtasks, so that no reader has to search for them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) children: Vec<TaskKey>,
    /// The row of another tool's backlog that it was imported from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) origin: Option<String>,
}

/// Members that an event adds to a task's lists, or takes from them.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Lists {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) labels: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) links: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) after: Vec<TaskKey>,
}

/// Identifies one task, even if another task was created independently under the same id.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct TaskKey {
    /// Its folder.
    pub(crate) task: TaskId,
    pub(crate) root: Hash,
}

/// An agent's move.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Move {
    pub(crate) agent: AgentId,
    pub(crate) from: StatusId,
    /// The agents behind the gates that it led to. No later version of the flow opens those.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) gates: Vec<AgentId>,
    /// Where there are gates, the agents that it handed the task to without one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) free: Vec<AgentId>,
    /// Where there are gates, whether the task could also end at its new status.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) terminal: bool,
    /// Whether it passed a closed gate, as `"enforceGates": false` allows.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) unapproved: bool,
    /// Whether it only records that the task's change has landed, which any clone may notice.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) lands: bool,
}

/// A status that a person has set.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Setting {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) from: Option<StatusId>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) changes_flow: bool,
    /// Whether it stands for a merge that git cannot recognise, in a flow with no status for that.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) merged: bool,
}

/// A person's yes at the gate to `agent`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Opening {
    pub(crate) agent: AgentId,
    /// The event of each document's version that the person approved.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) covers: BTreeMap<DocName, Hash>,
}

/// A person's no at a gate.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Rejection {
    /// The agent that the task goes back to, and any others whose turn it also is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) agent: Option<AgentId>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) others: Vec<AgentId>,
    pub(crate) from: StatusId,
    /// Whether a failed landing sent the task back, and not a person.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) landing: bool,
}

/// A claim.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Claiming {
    /// Whom it is for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) name: Option<String>,
    /// The name of the worktree's folder. Events are shared, and a full path would reveal details
    /// of the user's machine.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) worktree: Option<String>,
    /// Whether the remote had it before it was granted.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) pushed: bool,
}

/// The end of a claim under which the task has not moved.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Stopping {
    /// Whether an agent has worked under it, so that it counts as a try.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) tried: bool,
    /// Whether it was abandoned before any tool was called.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) idle: bool,
}

/// A version of a document. Its text stays in the event's file until a command needs it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Document {
    #[serde(rename = "doc")]
    pub(crate) name: DocName,
    /// Equal for equal texts. It is worked out on reading, and never stored.
    #[serde(skip)]
    pub(crate) fingerprint: u64,
}

/// The versions of a document that every clone deletes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Purging {
    pub(crate) name: DocName,
    pub(crate) versions: Vec<Trace>,
}

/// What stays of a purged event, so that the history has no gap.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Trace {
    pub(crate) id: Hash,
    pub(crate) depth: u32,
    pub(crate) follows: Vec<Hash>,
    pub(crate) flow: FlowId,
    pub(crate) status: StatusId,
}

/// One run of a check.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct CheckRun {
    pub(crate) name: CheckName,
    pub(crate) passed: bool,
    /// A hash of the command, and one of the working tree's content as the run began.
    pub(crate) command: Hash,
    pub(crate) content: Hash,
    /// Whether the content had changed by the end of the run, which then proves nothing.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) disturbed: bool,
}

impl Payload {
    /// Reads the keys that the event `json` has for its `kind`.
    pub(super) fn read(kind: &str, json: &str, text: &str) -> serde_json::Result<Self> {
        use serde::de::value::{Error, StrDeserializer};
        use serde_json::from_str;

        #[derive(Deserialize)]
        struct Checked {
            check: Box<CheckRun>,
        }

        let Ok(kind) = EventKind::deserialize(StrDeserializer::<Error>::new(kind)) else {
            return Ok(Self::Unknown);
        };
        Ok(match kind {
            EventKind::Created => Self::Created(from_str(json)?),
            EventKind::Moved => Self::Moved(from_str(json)?),
            EventKind::Set => Self::Set(from_str(json)?),
            EventKind::GateOpened => Self::GateOpened(from_str(json)?),
            EventKind::Rejected => Self::Rejected(from_str(json)?),
            EventKind::Edited => Self::Edited(from_str(json)?),
            EventKind::Noted => Self::Noted,
            EventKind::Started => Self::Started(from_str(json)?),
            EventKind::Stopped => Self::Stopped(from_str(json)?),
            EventKind::Documented => {
                Self::Documented(Document::new(from_str::<Document>(json)?.name, text))
            }
            EventKind::Checked => Self::Checked { check: from_str::<Checked>(json)?.check },
            EventKind::Cancelled => Self::Cancelled,
            EventKind::Reopened => Self::Reopened,
            EventKind::Removed => Self::Removed,
            EventKind::Branched => Self::Branched(from_str(json)?),
            EventKind::Approved => Self::Approved,
            EventKind::Proposed => Self::Proposed,
            EventKind::Landed => Self::Landed(from_str(json)?),
            EventKind::Purged => Self::Purged(from_str(json)?),
            EventKind::Asked => Self::Asked(from_str(json)?),
            EventKind::Answered => Self::Answered(from_str(json)?),
            EventKind::Commented => Self::Commented(from_str(json)?),
            EventKind::Resolved => Self::Resolved(from_str(json)?),
        })
    }

    /// `None` for a kind that is skipped.
    pub(crate) fn kind(&self) -> Option<EventKind> {
        Some(match self {
            Self::Created(_) => EventKind::Created,
            Self::Moved(_) => EventKind::Moved,
            Self::Set(_) => EventKind::Set,
            Self::GateOpened(_) => EventKind::GateOpened,
            Self::Rejected(_) => EventKind::Rejected,
            Self::Edited(_) => EventKind::Edited,
            Self::Noted => EventKind::Noted,
            Self::Started(_) => EventKind::Started,
            Self::Stopped(_) => EventKind::Stopped,
            Self::Documented(_) => EventKind::Documented,
            Self::Checked { .. } => EventKind::Checked,
            Self::Cancelled => EventKind::Cancelled,
            Self::Reopened => EventKind::Reopened,
            Self::Removed => EventKind::Removed,
            Self::Branched(_) => EventKind::Branched,
            Self::Approved => EventKind::Approved,
            Self::Proposed => EventKind::Proposed,
            Self::Landed(_) => EventKind::Landed,
            Self::Purged(_) => EventKind::Purged,
            Self::Asked(_) => EventKind::Asked,
            Self::Answered(_) => EventKind::Answered,
            Self::Commented(_) => EventKind::Commented,
            Self::Resolved(_) => EventKind::Resolved,
            Self::Unknown => return None,
        })
    }

    /// The oldest version of the format whose readers get the task's turns and gates right.
    pub(super) fn version(&self) -> u32 {
        match self {
            Self::GateOpened(opening) if !opening.covers.is_empty() => 2,
            Self::Rejected(rejection) if !rejection.others.is_empty() => 2,
            // An older reader would go on sending the text.
            Self::Purged(_) => 2,
            // It would move the task past these.
            Self::Asked(_) | Self::Commented(_) => 2,
            _ => 1,
        }
    }

    pub(crate) fn sets_status(&self) -> bool {
        matches!(self, Self::Created(_) | Self::Moved(_) | Self::Set(_) | Self::Rejected(_))
    }

    /// Whether it is a move that records a landing.
    pub(crate) fn lands(&self) -> bool {
        matches!(self, Self::Moved(Move { lands: true, .. }))
    }

    /// Whether it is a person's yes or no.
    pub(crate) fn is_decision(&self) -> bool {
        matches!(
            self,
            Self::GateOpened(_) | Self::Approved | Self::Rejected(Rejection { landing: false, .. })
        )
    }

    /// The agent that moved the task, whose gate was opened, or that it was sent back to.
    pub(crate) fn agent(&self) -> Option<&AgentId> {
        match self {
            Self::Moved(Move { agent, .. }) | Self::GateOpened(Opening { agent, .. }) => {
                Some(agent)
            }
            Self::Rejected(rejection) => rejection.agent.as_ref(),
            _ => None,
        }
    }

    /// Every agent that it names, for a reader that knows them by other ids.
    pub(crate) fn agents_mut(&mut self) -> Vec<&mut AgentId> {
        match self {
            Self::Moved(Move { agent, gates, free, .. }) => {
                [agent].into_iter().chain(gates).chain(free).collect()
            }
            Self::GateOpened(opening) => vec![&mut opening.agent],
            Self::Rejected(Rejection { agent, others, .. }) => {
                agent.iter_mut().chain(others).collect()
            }
            _ => Vec::new(),
        }
    }

    pub(crate) fn description(&self) -> Option<&Description> {
        if let Self::Created(it) | Self::Edited(it) = self { Some(it) } else { None }
    }

    pub(crate) fn document(&self) -> Option<&Document> {
        if let Self::Documented(document) = self { Some(document) } else { None }
    }

    pub(crate) fn opening(&self) -> Option<&Opening> {
        if let Self::GateOpened(opening) = self { Some(opening) } else { None }
    }

    pub(crate) fn check(&self) -> Option<&CheckRun> {
        if let Self::Checked { check } = self { Some(check) } else { None }
    }
}

impl Move {
    pub(crate) fn new(agent: AgentId, from: StatusId) -> Self {
        Self {
            agent,
            from,
            gates: Vec::new(),
            free: Vec::new(),
            terminal: false,
            unapproved: false,
            lands: false,
        }
    }
}

impl Lists {
    fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

impl Document {
    /// The name of the one that holds the task's description.
    pub(crate) const BODY: &str = "body";

    pub(crate) fn new(name: DocName, text: &str) -> Self {
        Self { name, fingerprint: BuildHasherDefault::<DefaultHasher>::new().hash_one(text) }
    }
}
