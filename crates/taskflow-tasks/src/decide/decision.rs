//! What a decision gives, and how its events join a history.

use std::collections::BTreeSet;
use std::time::SystemTime;

use taskflow_git::Change;
use taskflow_resolve::Turn;
use taskflow_schema::Subcommand::Task;
use taskflow_schema::{Code, DefinitionId, Diagnostic, FlowId, StatusId, TaskId, hint, limits};

use super::case::{Base, Facts};
use super::tokens::refuse_tokens;
use crate::event::{ActorKind, EventFile, Hash, MAX_FILE_BYTES, Move, Payload, Record, Recorded};
use crate::state::{History, Rules};

/// The events that one command adds to one task, and what its caller should know.
#[derive(Debug, Default)]
pub(crate) struct Decision {
    pub(super) events: Vec<NewEvent>,
    pub(crate) warnings: Vec<Diagnostic>,
}

/// An event that is yet to be written.
#[derive(Debug, Default)]
pub(super) struct NewEvent {
    pub(super) payload: Payload,
    /// The flow and status that it gives the task.
    pub(super) place: Option<(FlowId, StatusId)>,
    pub(super) note: Option<String>,
    /// A document's text.
    pub(super) text: Option<String>,
    /// The change that it is about, if that is not the task's present one.
    pub(super) change: Option<Change>,
}

/// When and where events are written, and by whom.
pub(crate) struct Stamp<'a> {
    pub(crate) time: String,
    pub(crate) actor: ActorKind,
    pub(crate) user: Option<String>,
    pub(crate) branch: Option<String>,
    pub(crate) commit: Option<String>,
    pub(crate) checkout: Hash,
    /// Gives the ids that the flow and the agents of an event had before a rename.
    pub(crate) former_ids: Box<FormerIds<'a>>,
}

type FormerIds<'a> = dyn Fn(&Record) -> Vec<DefinitionId> + 'a;

impl Stamp<'_> {
    pub(crate) fn set_time(&mut self, time: SystemTime) {
        self.time = format!("{:.9}", jiff::Timestamp::try_from(time).unwrap_or_default());
    }
}

impl NewEvent {
    pub(super) fn new(payload: Payload, note: Option<&str>) -> Self {
        Self { payload, note: note.map(str::to_owned), ..Self::default() }
    }

    pub(super) fn about(self, change: &Change) -> Self {
        Self { change: Some(change.clone()), ..self }
    }

    pub(super) fn leading_to(self, flow: &FlowId, status: &StatusId) -> Self {
        Self { place: Some((flow.clone(), status.clone())), ..self }
    }
}

impl From<NewEvent> for Decision {
    fn from(event: NewEvent) -> Self {
        Self { events: vec![event], warnings: Vec::new() }
    }
}

impl Decision {
    pub(crate) fn is_empty(&self) -> bool {
        self.events.is_empty()
    }

    /// The history of the task in `folder` after these events, and their files. `history` is `None`
    /// only before the event that opens the task.
    pub(crate) fn append_to(
        &self,
        mut history: Option<History>,
        folder: &TaskId,
        stamp: &Stamp<'_>,
        rules: Rules<'_>,
        facts: &Facts,
    ) -> Result<(History, Vec<EventFile>), Diagnostic> {
        let mut files = Vec::new();
        for event in &self.events {
            refuse_tokens(&event.payload, event.note.as_deref(), event.text.as_deref())?;
            let with = |record: &Record| {
                let (id, file) = EventFile::of(record, event.text.as_deref());
                let event = Recorded { id, record: record.clone() };
                let earlier = history.iter().flat_map(|history| history.events.iter().cloned());
                (History::new(earlier.chain([event]).collect()), file)
            };
            let mut record = event.record(history.as_ref(), folder, stamp, facts);
            let (mut after, mut file) = with(&record);
            if let Payload::Moved(step) = &mut record.payload {
                let base = facts.bases.iter().filter_map(Base::rules);
                note_gates(step, &after, [rules].into_iter().chain(base));
                (after, file) = with(&record);
            }
            if (event.payload.sets_status() || matches!(event.payload, Payload::Landed(_)))
                && after.claim().is_some()
                && rules.should_end_claim(&after, facts.by_host)
            {
                record.ends_claim = true;
                (after, file) = with(&record);
            }
            let limit =
                if event.text.is_some() { MAX_FILE_BYTES } else { limits::DEFINITION_BYTES };
            if file.bytes.len() as u64 > limit {
                let message = format!("the event would be over the limit of {} MiB", limit >> 20);
                let help =
                    hint!["Shorten the text, or store long text with ", Task.with("doc"), "."];
                return Err(Diagnostic::error(Code::Limit, message).help(help));
            }
            history = Some(after);
            files.push(file);
        }
        Ok((history.expect("a new task has its first event"), files))
    }
}

/// Notes in `step` the gates that it leads to under any of `rules`. `after` ends with that move.
fn note_gates<'a>(step: &mut Move, after: &'a History, rules: impl Iterator<Item = Rules<'a>>) {
    let (mut gates, mut free, mut is_terminal) = (BTreeSet::new(), BTreeSet::new(), false);
    for standing in rules.flat_map(|rules| rules.standing(after)) {
        is_terminal |= standing.routes.is_terminal(standing.status);
        for Turn { agent, .. } in &standing.handed {
            if standing.awaits_gate(agent) { &mut gates } else { &mut free }.insert(agent.clone());
        }
    }
    step.free = free.difference(&gates).filter(|_| !gates.is_empty()).cloned().collect();
    step.terminal = is_terminal && !gates.is_empty();
    step.gates = gates.into_iter().collect();
}

impl NewEvent {
    /// Its record, which follows every event in `history`.
    fn record(
        &self,
        history: Option<&History>,
        folder: &TaskId,
        stamp: &Stamp<'_>,
        facts: &Facts,
    ) -> Record {
        let present = history.map(|history| &history.last_change().record);
        let present = present.map(|record| (record.flow.clone(), record.status.clone()));
        let place = self.place.clone().or(present);
        let (flow, status) = place.expect("a task's first event gives it a status");
        // An approval names versions by their hashes, which are known only once they are events.
        let mut payload = self.payload.clone();
        if let (Payload::GateOpened(opening), Some(history)) = (&mut payload, history) {
            opening.covers = history.to_approve();
        }
        let tips: Vec<_> = history.into_iter().flat_map(History::tips).collect();
        let is_about_code =
            payload.sets_status() || payload.is_decision() || payload == Payload::Proposed;
        let change = self.change.as_ref().or(facts.change().filter(|_| is_about_code));
        let is_present = change.is_some() && change == facts.change();
        let mut record = Record {
            change: change.cloned().map(Box::new),
            content: facts.branch().and_then(|work| work.content).filter(|_| is_present),
            ends_claim: matches!(self.payload, Payload::Cancelled | Payload::Proposed),
            note: self.note.clone(),
            time: stamp.time.clone(),
            actor: Some(stamp.actor),
            user: stamp.user.clone(),
            branch: stamp.branch.clone(),
            commit: stamp.commit.clone(),
            checkout: Some(stamp.checkout),
            ..Record::new(folder.clone(), flow, status, payload).following(&tips)
        };
        record.formerly = (stamp.former_ids)(&record);
        record
    }
}
