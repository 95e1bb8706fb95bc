//! The format of `task.json`.

use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use taskflow_schema::{AgentId, FlowId, StatusId, TaskId};

/// The version of the format of `task.json`.
pub(crate) const VERSION: u32 = 1;

/// A piece of work on its way through a flow.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Task {
    pub(crate) version: u32,
    /// Its id, which is the name of its folder.
    pub id: TaskId,
    /// What it is about.
    pub title: String,
    /// The flow that it goes through.
    pub flow: FlowId,
    /// Where it stands.
    pub status: StatusId,
    /// All that has happened to it, oldest first.
    pub history: Vec<Event>,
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
    /// The agent that moved the task, or whose gate was opened.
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
}

impl Event {
    pub(crate) fn new(kind: EventKind, now: SystemTime, note: Option<&str>) -> Self {
        let time = format!("{:.0}", jiff::Timestamp::try_from(now).unwrap_or_default());
        Self {
            kind,
            time,
            agent: None,
            from: None,
            to: None,
            flow: None,
            note: note.map(str::to_owned),
        }
    }
}

impl Task {
    /// The last change of status, and the gates that were opened after it.
    pub(crate) fn since_last_change(&self) -> (Option<&Event>, &[Event]) {
        match self.history.iter().rposition(|event| event.kind != EventKind::GateOpened) {
            Some(last) => (Some(&self.history[last]), &self.history[last + 1..]),
            None => (None, &self.history),
        }
    }

    pub(crate) fn record(&mut self, event: Event) {
        self.status = event.to.clone().unwrap_or(self.status.clone());
        self.flow = event.flow.clone().unwrap_or(self.flow.clone());
        self.history.push(event);
    }
}
