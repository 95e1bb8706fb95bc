//! The `task.json` of version 0.1.0, read as a task's first events. It is never rewritten.

use serde::Deserialize;
use taskflow_schema::{AgentId, Diagnostics, FlowId, Source, StatusId, TaskId, Value};

use crate::EventKind;
use crate::record::{Details, EventFile, Hash, Record, Stored};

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
        let bytes = crate::record::with_lf(source.text()).into_owned().into_bytes();
        EventFile { name: format!("{COPY_PREFIX}{}.json", Hash::of(&bytes)), bytes }
    }

    pub(crate) fn is_copy(file: &EventFile) -> bool {
        file.name.starts_with(COPY_PREFIX)
    }

    /// The events of all `copies`. Two copies give the same events as far as their histories agree,
    /// and different events after that.
    pub(crate) fn events(mut copies: Vec<Self>, task: &TaskId) -> Vec<Stored> {
        // Of two events with the same id the first is kept, so every reader must sort the copies
        // alike.
        copies.sort_by_cached_key(|copy| {
            std::cmp::Reverse((copy.history.len(), copy.title.clone(), copy.flow.clone()))
        });
        copies.into_iter().flat_map(|copy| copy.into_events(task)).collect()
    }

    fn into_events(mut self, task: &TaskId) -> Vec<Stored> {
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

        let mut events: Vec<Stored> = Vec::new();
        for (index, entry) in self.history.into_iter().enumerate() {
            let previous = events.last();
            let follows: Vec<_> = previous.map(|previous| previous.id).into_iter().collect();
            let id = Hash::of(Value::of(&(&follows, &entry)).to_string().as_bytes());
            let status = entry.to.or(previous.map(|previous| previous.record.status.clone()));
            let details = Details {
                agent: entry.agent,
                from: entry.from,
                changes_flow: entry.flow.is_some(),
                note: entry.note,
                title: previous.is_none().then(|| self.title.clone()),
                ..Details::default()
            };
            let record = Record {
                version: VERSION,
                event: entry.event.to_string(),
                task: task.clone(),
                root: events.first().map(|first| first.id),
                follows,
                depth: previous.map_or(0, |previous| previous.record.depth) + 1,
                time: entry.time,
                flow: entry
                    .flow
                    .filter(|_| Some(index) != last_change_of_flow)
                    .unwrap_or(self.flow.clone()),
                status: status.unwrap_or(self.status.clone()),
                details,
                user: None,
                branch: None,
                commit: None,
                checkout: None,
                formerly: Vec::new(),
            };
            events.push(Stored { id, kind: Some(entry.event), record, text: None });
        }
        events
    }
}
