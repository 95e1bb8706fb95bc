//! A project's tasks, and the one way in which events are added to them.

use std::cell::LazyCell;
use std::time::SystemTime;

use taskflow_fs::{File, Lock, Root, Transaction};
use taskflow_git::{Author, Repository};
use taskflow_resolve::Registry;
use taskflow_schema::{Code, Config, Diagnostic, FlowId, StatusId, TaskId, limits};

use crate::fold::History;
use crate::ids::Found;
use crate::record::{self, Details, EventFile, Record, Stored};
use crate::store::{self, Contents, Store};
use crate::{EventKind, TaskError, TaskReport};

/// The tasks of a project: those in its `.taskflow/tasks/`, and those that the other worktrees of
/// its clone have.
#[derive(Debug, Clone, Copy)]
pub struct Tasks<'a> {
    pub(crate) root: &'a Root,
    pub(crate) registry: &'a Registry,
    pub(crate) config: &'a Config,
    /// How many events the caller has seen in the history of the task that it changes.
    seen_events: Option<usize>,
}

/// An event that is yet to be written.
pub(crate) struct EventDraft {
    kind: EventKind,
    /// The flow and status that it gives the task.
    place: Option<(FlowId, StatusId)>,
    details: Details,
    /// A document's text.
    text: Option<String>,
}

/// The events that one request adds to one task.
pub(crate) struct Change {
    pub(crate) subject: Subject,
    pub(crate) drafts: Vec<EventDraft>,
    pub(crate) warnings: Vec<Diagnostic>,
}

pub(crate) enum Subject {
    /// A task to open in this folder. The first draft gives it a flow and a status.
    New(TaskId),
    Existing(Box<Found>),
}

impl EventDraft {
    pub(crate) fn new(kind: EventKind, details: Details) -> Self {
        Self { kind, place: None, details, text: None }
    }

    /// An event whose only detail is an optional note.
    pub(crate) fn noting(kind: EventKind, note: Option<&str>) -> Self {
        Self::new(kind, Details { note: note.map(str::to_owned), ..Details::default() })
    }

    pub(crate) fn leading_to(self, flow: &FlowId, status: &StatusId) -> Self {
        Self { place: Some((flow.clone(), status.clone())), ..self }
    }

    pub(crate) fn with_text(self, text: String) -> Self {
        Self { text: Some(text), ..self }
    }
}

impl<'a> Tasks<'a> {
    /// The tasks in `root`, which move by the flows in `registry`.
    pub fn new(root: &'a Root, registry: &'a Registry, config: &'a Config) -> Self {
        Self { root, registry, config, seen_events: None }
    }

    /// Refuses to change a task whose history no longer has `events` entries, so that a person
    /// never decides on a state that they have not seen.
    #[must_use]
    pub fn having_seen(self, events: Option<usize>) -> Self {
        Self { seen_events: events, ..self }
    }

    /// Opens a new store, which reads the events afresh.
    pub(crate) fn store(&self) -> Store<'a> {
        Store::open(self.root, self.registry)
    }

    /// The task with this id.
    pub fn show(&self, id: &str) -> Result<TaskReport, TaskError> {
        let store = self.store();
        Ok(self.single_report(&store, &store.find(id)?))
    }

    /// Takes the lock, reads one task, and records the events that `decide` returns.
    pub(crate) fn update(
        &self,
        id: &str,
        now: SystemTime,
        decide: impl Fn(&Store<'_>, &Found, &mut Vec<Diagnostic>) -> Result<Vec<EventDraft>, TaskError>,
    ) -> Result<TaskReport, TaskError> {
        self.write(now, |store| {
            let (found, mut warnings) = (store.find(id)?, Vec::new());
            if self.seen_events.is_some_and(|seen| seen != found.history.known().count()) {
                let message = format!("task `{}` has changed since you read it", found.id);
                let help = "Read it again, and then decide.";
                return Err(Diagnostic::error(Code::StaleRevision, message).help(help).into());
            }
            let drafts = decide(store, &found, &mut warnings)?;
            Ok(Change { subject: Subject::Existing(Box::new(found)), drafts, warnings })
        })
    }

    /// Takes the clone's lock, lets `decide` read the tasks, and records the change that it
    /// returns.
    pub(crate) fn write(
        &self,
        now: SystemTime,
        decide: impl Fn(&Store<'_>) -> Result<Change, TaskError>,
    ) -> Result<TaskReport, TaskError> {
        let outside = self.store();
        let author = LazyCell::new(|| {
            outside.repository.as_ref().map(Repository::author).unwrap_or_default()
        });
        let _clone_lock = outside.lock_clone();
        let (folder, unshared, report) = Lock::of(self.root).write_deciding_inside(|| {
            let store = self.store();
            let Change { subject, drafts, warnings } = decide(&store)?;
            let (folder, mut history, contents) = match subject {
                Subject::New(id) => (id, None, Contents::default()),
                Subject::Existing(found) => {
                    (found.history.key.task.clone(), Some(found.history), found.contents)
                }
            };
            // An event in a newer format may have moved the task, so nothing is written after one.
            if let Some(newer) =
                contents.damage.iter().find(|damage| damage.code == Code::NewerFormat)
            {
                return Err(TaskError::from(newer.clone()));
            }

            let mut transaction = Transaction::default();
            let mut unshared: Vec<_> = contents.uncopied().cloned().collect();
            for draft in drafts {
                let record = new_record(&draft, &folder, history.as_ref(), &store, &author, now);
                let (after, file) = self.append(history, record, draft)?;
                let path = store::event_path(store::folder_of(&folder).as_str(), &file);
                let path = store.reader.resolve(&path)?.path().clone();
                transaction.write_durably(path, None, File::new(file.bytes.clone()));
                unshared.push(file);
                history = Some(after);
            }
            let history = history.expect("a new task has its first event");
            let found = Found { id: history.key.id_among(&contents), history, contents };
            let mut report = self.single_report(&store, &found);
            report.warnings.extend(warnings);
            Ok((transaction, (folder, unshared, report)))
        })?;
        self.store().share_all(&folder, &unshared);
        Ok(report)
    }

    /// Adds an event to the history `before`. Returns the new history and the event's file.
    fn append(
        &self,
        before: Option<History>,
        mut record: Record,
        EventDraft { kind, text, .. }: EventDraft,
    ) -> Result<(History, EventFile), Diagnostic> {
        let after = |record: &Record| {
            let (id, file) = record.to_file(text.as_deref());
            let event = Stored { id, kind: Some(kind), record: record.clone(), text: text.clone() };
            let history = match &before {
                Some(before) => before.clone().with(event),
                None => History::new(vec![event]),
            };
            (history, file)
        };
        let (mut history, mut file) = after(&record);
        // Readers may have other versions of the flow, so the event itself says that a claim ends.
        if kind.sets_status() && history.claim().is_some() && self.should_end_claim(&history) {
            record.details.ends_claim = true;
            (history, file) = after(&record);
        }
        let limit = if text.is_some() { record::MAX_FILE_BYTES } else { limits::DEFINITION_BYTES };
        if file.bytes.len() as u64 > limit {
            let message = format!("the event would be over the limit of {} MiB", limit >> 20);
            return Err(Diagnostic::error(Code::Limit, message)
                .help("Shorten the text, or store long text with `taskflow task doc`."));
        }
        Ok((history, file))
    }
}

/// Builds the record of `draft`, which follows every event in `history`.
fn new_record(
    draft: &EventDraft,
    folder: &TaskId,
    history: Option<&History>,
    store: &Store<'_>,
    author: &Author,
    now: SystemTime,
) -> Record {
    let tips: Vec<_> = history.into_iter().flat_map(History::tips).collect();
    let present = history.map(|history| &history.last_change().record);
    let place =
        draft.place.clone().or(present.map(|record| (record.flow.clone(), record.status.clone())));
    let (flow, status) = place.expect("a task's first event gives it a status");
    let mut details = draft.details.clone();
    if draft.kind == EventKind::Started {
        details.name = details.name.or(author.user.clone());
    }
    let mut record = Record {
        version: record::VERSION,
        event: draft.kind.to_string(),
        task: folder.clone(),
        root: history.map(|history| history.key.root),
        follows: tips.iter().map(|tip| tip.id).collect(),
        depth: tips.iter().map(|tip| tip.record.depth).max().unwrap_or(0).saturating_add(1),
        time: format!("{:.9}", jiff::Timestamp::try_from(now).unwrap_or_default()),
        flow,
        status,
        details,
        user: author.user.clone(),
        branch: author.branch.clone(),
        commit: author.commit.clone(),
        checkout: Some(store::checkout_of(store.top())),
        formerly: Vec::new(),
    };
    record.formerly = store.renames().former_ids(&record);
    record
}
