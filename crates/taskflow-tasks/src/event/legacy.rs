//! The `task.json` of version 0.1.0, read as a task's first events. It is never rewritten.

use serde::Deserialize;
use taskflow_schema::{AgentId, Diagnostics, FlowId, Source, StatusId, TaskId, Value, limits};

use super::file::{Damage, EventFile, with_lf};
use super::hash::Hash;
use super::kind::EventKind;
use super::payload::{Description, Move, Opening, Payload, Setting};
use super::record::{Record, Recorded};

pub(crate) const FILE: &str = "task.json";

/// How the name of a copy starts, in the shared folder and on a remote.
const COPY_PREFIX: &str = "0000-task-";

const VERSION: u32 = 1;

/// One copy of a `task.json`.
#[derive(Debug, Clone, Deserialize)]
pub(crate) struct Legacy {
    #[serde(rename = "version")]
    _version: u32,
    /// The folder decides the id, so that a task could be renamed by moving it.
    #[serde(rename = "id")]
    _id: TaskId,
    title: String,
    flow: FlowId,
    status: StatusId,
    history: Vec<Entry>,
}

#[derive(Debug, Clone, Deserialize, serde::Serialize)]
struct Entry {
    event: EventKind,
    time: String,
    agent: Option<AgentId>,
    from: Option<StatusId>,
    to: Option<StatusId>,
    flow: Option<FlowId>,
    note: Option<String>,
}

impl Legacy {
    pub(crate) fn read(source: &Source) -> Result<Self, Diagnostics> {
        source.origin().read_versioned(&source.json()?, VERSION)
    }

    /// The file under a name that is unique to its content, as an event's is.
    pub(crate) fn copy(source: &Source) -> EventFile {
        let bytes = with_lf(source.text()).into_owned().into_bytes();
        EventFile { name: format!("{COPY_PREFIX}{}.json", Hash::of(&bytes)), bytes }
    }

    pub(crate) fn read_copy(file: &EventFile) -> Result<Self, Damage> {
        let source = Source::decode("", &file.bytes).ok();
        let source = source.filter(|_| file.bytes.len() as u64 <= limits::DEFINITION_BYTES);
        source.and_then(|source| Self::read(&source).ok()).ok_or(Damage::Format)
    }

    pub(crate) fn is_copy(file: &EventFile) -> bool {
        file.name.starts_with(COPY_PREFIX)
    }

    /// The events of all `copies`. Two copies give the same events as far as their histories agree,
    /// and different events after that.
    pub(crate) fn events(mut copies: Vec<Self>, task: &TaskId) -> Vec<Recorded> {
        // Of two events with the same id the first is kept, so every reader must sort the copies
        // alike.
        copies.sort_by_cached_key(|copy| {
            std::cmp::Reverse((copy.history.len(), copy.title.clone(), copy.flow.clone()))
        });
        copies.into_iter().flat_map(|copy| copy.into_events(task)).collect()
    }

    fn into_events(mut self, task: &TaskId) -> Vec<Recorded> {
        // A status that was edited by hand counts as set by a person.
        let last_status = self.history.iter().rev().find_map(|entry| entry.to.clone());
        if last_status.as_ref() != Some(&self.status) {
            self.history.push(Entry {
                event: if self.history.is_empty() { EventKind::Created } else { EventKind::Set },
                time: self.history.last().map(|last| last.time.clone()).unwrap_or_default(),
                agent: None,
                from: last_status,
                to: Some(self.status.clone()),
                flow: None,
                note: None,
            });
        }
        let last_change_of_flow = self.history.iter().rposition(|entry| entry.flow.is_some());
        let title = Some(self.title.clone());
        let titled = || Box::new(Description { title: title.clone(), ..Description::default() });

        let mut events: Vec<Recorded> = Vec::new();
        for (index, entry) in self.history.into_iter().enumerate() {
            let previous = events.last();
            let follows: Vec<_> = previous.map(|previous| previous.id).into_iter().collect();
            let id = Hash::of(Value::of(&(&follows, &entry)).to_string().as_bytes());
            let status = entry.to.or(previous.map(|previous| previous.record.status.clone()));
            let changes_flow = entry.flow.is_some();
            let payload = match (entry.event, entry.agent, entry.from) {
                (EventKind::Created, ..) => Payload::Created(titled()),
                (EventKind::Moved, Some(agent), Some(from)) => {
                    Payload::Moved(Move::new(agent, from))
                }
                (EventKind::GateOpened, Some(agent), _) => {
                    Payload::GateOpened(Opening { agent, covers: Default::default() })
                }
                (EventKind::Moved | EventKind::Set, _, from) => {
                    Payload::Set(Setting { from, changes_flow, merged: false })
                }
                _ => Payload::Noted,
            };
            let flow = entry.flow.filter(|_| Some(index) != last_change_of_flow);
            let (flow, status) = (flow.as_ref().unwrap_or(&self.flow), status.as_ref());
            let status = status.unwrap_or(&self.status);
            let record = Record::new(task.clone(), flow.clone(), status.clone(), payload);
            let record = Record { time: entry.time, note: entry.note, ..record };
            events.push(Recorded { id, record: record.following(previous.as_slice()) });
        }
        // A history that was cut short by hand has no event that gives the title.
        if events.iter().all(|event| event.payload().description().is_none()) {
            let Record { flow, status, time, .. } = events[0].record.clone();
            let edit = Record::new(task.clone(), flow, status, Payload::Edited(titled()));
            let record = Record { time, ..edit.following(&[&events[0]]) };
            events.push(Recorded { id: Hash::of(self.title.as_bytes()), record });
        }
        events
    }
}
