//! A project's tasks: opening them, listing them, and changing one under the lock.

use std::time::SystemTime;

use serde::Serialize;
use taskflow_fs::{Reader, Root, Transaction};
use taskflow_resolve::Registry;
use taskflow_schema::{Config, Diagnostic, TaskId, slug};

use crate::store::{self, Stored};
use crate::{Event, EventKind, Task, TaskError, TaskReport};

/// An id is typed often, so one that comes from a title stops at a word before this length.
const MAX_DERIVED_ID: usize = 60;

/// The tasks in a project's `.taskflow/tasks/`.
#[derive(Debug, Clone, Copy)]
pub struct Tasks<'a> {
    pub(crate) root: &'a Root,
    pub(crate) registry: &'a Registry,
    pub(crate) config: &'a Config,
}

/// A task to open.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct NewTask<'a> {
    /// What it is about.
    pub title: &'a str,
    /// Its id. `None` means a slug of the title.
    pub id: Option<TaskId>,
    /// Its flow. `None` means the only installed one, or else `default`.
    pub flow: Option<&'a str>,
}

impl<'a> NewTask<'a> {
    /// A task that takes its id from `title`.
    pub fn new(title: &'a str) -> Self {
        Self { title, id: None, flow: None }
    }
}

/// Every task that can be read, and a warning for each that cannot.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct Board {
    /// By flow, then in the order of the flow's statuses, then by id.
    pub tasks: Vec<TaskReport>,
    /// The damaged files.
    pub warnings: Vec<Diagnostic>,
}

impl<'a> Tasks<'a> {
    /// The tasks in `root`, which move by the flows in `registry`.
    pub fn new(root: &'a Root, registry: &'a Registry, config: &'a Config) -> Self {
        Self { root, registry, config }
    }

    /// Opens a task at its flow's first status.
    pub fn create(&self, new: &NewTask<'_>, now: SystemTime) -> Result<TaskReport, TaskError> {
        let title = new.title.trim();
        if title.is_empty() {
            return Err(Diagnostic::error("invalid-value", "a task needs a title")
                .help("Say in a few words what it is about.")
                .into());
        }
        let installed = self.registry.select(&self.config.install)?;
        let routes = self.registry.chosen_routes(new.flow, &installed)?;
        let status = routes.first_status().id.clone();
        self.root.exclusively(|| {
            let reader = self.root.reader();
            let stored = Stored::new(Task {
                version: crate::task::VERSION,
                id: free_id(&reader, new)?,
                title: title.to_owned(),
                flow: routes.flow().clone(),
                status: status.clone(),
                history: vec![Event {
                    to: Some(status.clone()),
                    ..Event::new(EventKind::Created, now, None)
                }],
            });
            Ok((stored.save(&reader)?, self.report(stored.task)))
        })
    }

    /// The task with this id.
    pub fn show(&self, id: &str) -> Result<TaskReport, TaskError> {
        Ok(self.report(Stored::find(&self.root.reader(), id)?.task))
    }

    /// All tasks. A damaged one does not hide the others.
    pub fn list(&self) -> Result<Board, TaskError> {
        let (reader, mut board) = (self.root.reader(), Board::default());
        for id in store::ids(&reader)? {
            match id.map_err(Into::into).and_then(|id| Stored::read(&reader, &id)) {
                Ok(stored) => board.tasks.extend(stored.map(|stored| self.report(stored.task))),
                Err(problems) => {
                    board.warnings.extend(problems.into_iter().map(Diagnostic::into_warning))
                }
            }
        }
        board.tasks.sort_by_cached_key(|TaskReport { task, .. }| {
            let column = self
                .registry
                .routes(&task.flow)
                .and_then(|routes| routes.statuses().position(|status| status.id == task.status));
            (task.flow.clone(), column.unwrap_or(usize::MAX), task.status.clone())
        });
        Ok(board)
    }

    /// Reads one task as the only writer, and records the event that `decide` gives, if any.
    pub(crate) fn update(
        &self,
        id: &str,
        decide: impl Fn(&Task, &mut Vec<Diagnostic>) -> Result<Option<Event>, TaskError>,
    ) -> Result<TaskReport, TaskError> {
        self.root.exclusively(|| {
            let (reader, mut warnings) = (self.root.reader(), Vec::new());
            let mut stored = Stored::find(&reader, id)?;
            let mut transaction = Transaction::default();
            if let Some(event) = decide(&stored.task, &mut warnings)? {
                stored.task.record(event);
                transaction = stored.save(&reader)?;
            }
            Ok((transaction, TaskReport { warnings, ..self.report(stored.task) }))
        })
    }
}

/// A derived id that is taken gets a number; one that was asked for is refused.
///
/// A folder without a task may hold the notes of one on another branch, so only `--id` adopts it.
fn free_id(reader: &Reader<'_>, new: &NewTask<'_>) -> Result<TaskId, TaskError> {
    let exists = |path| Ok::<_, TaskError>(reader.resolve(&path)?.exists());
    if let Some(id) = &new.id {
        if is_a_device(id) {
            let message = format!("Windows cannot have a folder called `{id}`");
            return Err(Diagnostic::error("invalid-value", message)
                .help("Choose another `--id`.")
                .into());
        }
        if exists(store::path_of(id))? {
            return Err(Diagnostic::error("exists", format!("task `{id}` exists already"))
                .help("Choose another `--id`.")
                .into());
        }
        return Ok(id.clone());
    }

    let mut base = slug(new.title);
    if base.len() > MAX_DERIVED_ID {
        base.truncate(base[..=MAX_DERIVED_ID].rfind('-').unwrap_or(MAX_DERIVED_ID));
    }
    let base = if base.is_empty() { "task" } else { &base };
    let mut number = 1;
    loop {
        let id = if number == 1 { base.to_owned() } else { format!("{base}-{number}") };
        let id = id.parse().expect("a short slug is a task id");
        if !is_a_device(&id) && !exists(store::folder_of(&id))? {
            return Ok(id);
        }
        number += 1;
    }
}

/// A committed folder with such a name stops every checkout of the repository on Windows.
fn is_a_device(id: &TaskId) -> bool {
    matches!(
        id.as_str().as_bytes(),
        b"con"
            | b"prn"
            | b"aux"
            | b"nul"
            | [b'c', b'o', b'm', b'0'..=b'9']
            | [b'l', b'p', b't', b'0'..=b'9']
    )
}
