//! All that is known under one folder name, and the ids of the tasks in it.

use std::collections::BTreeMap;

use taskflow_schema::{Diagnostic, ProjectPath, TaskId};

use crate::event::{Document, Hash, TaskKey};
use crate::state::History;

/// How many digits of the first event's hash end an id, to tell apart tasks that share a folder.
pub(super) const ENDING_DIGITS: usize = 6;

/// The longest folder name that leaves room for that ending within the length limit of an id.
pub(super) const MAX_STEM: usize = 100 - 1 - ENDING_DIGITS;

/// The events, files and damage under one folder name, in all places.
#[derive(Default)]
pub(crate) struct Contents {
    /// Usually one. Removed tasks are among them.
    pub(crate) histories: Vec<History>,
    /// The intact files.
    pub(super) files: BTreeMap<Hash, KnownFile>,
    /// The events that are purged, each with its document if a file of it is still there.
    pub(super) purged: BTreeMap<Hash, Option<Document>>,
    /// The files in this working tree's folder that may be documents.
    pub(super) loose: Vec<ProjectPath>,
    /// Whether it has events from a `task.json`, which changes in place.
    pub(super) has_legacy: bool,
    /// Errors about the files that hold no event.
    pub(crate) damage: Vec<Diagnostic>,
}

/// An event's file that was read and found intact.
pub(super) struct KnownFile {
    pub(super) name: String,
    pub(super) length: usize,
    /// A large document's bytes are dropped, and read again by a command that needs them.
    pub(super) bytes: Option<Vec<u8>>,
    /// Whether the shared folder has it.
    pub(super) is_shared: bool,
}

/// One task, with the contents of its folder.
pub(crate) struct Found {
    pub(crate) id: TaskId,
    pub(crate) history: History,
    pub(crate) contents: Contents,
}

impl TaskKey {
    /// The id with a hash at its end, which stays unique even if another task shares the folder.
    pub(super) fn full_id(&self) -> TaskId {
        let id = format!("{:.MAX_STEM$}-{:.ENDING_DIGITS$}", self.task, self.root);
        id.parse().expect("a slug with an ending of digits is a slug")
    }

    /// The shortest id that names this task among `contents`.
    pub(crate) fn id_among(&self, contents: &Contents) -> TaskId {
        let shares_folder = contents.live().any(|other| other.key != *self);
        if shares_folder { self.full_id() } else { self.task.clone() }
    }
}

impl Contents {
    /// The tasks that have not been removed.
    pub(crate) fn live(&self) -> impl Iterator<Item = &History> {
        self.histories.iter().filter(|history| !history.is_removed())
    }

    /// Whether it stays as it is until its folder of events changes.
    pub(super) fn is_whole(&self) -> bool {
        !self.has_legacy && self.damage.is_empty()
    }

    /// The files that the shared folder lacks.
    pub(super) fn unshared(&self) -> impl Iterator<Item = &KnownFile> {
        self.files.values().filter(|file| !file.is_shared)
    }

    /// The same without the files, for a caller that needs no document's text.
    pub(crate) fn without_files(self) -> Self {
        Self { files: BTreeMap::new(), ..self }
    }

    /// The same with only the name and the length of each file.
    pub(super) fn without_bytes(mut self) -> Self {
        self.files.values_mut().for_each(|file| file.bytes = None);
        self
    }

    pub(crate) fn into_task(self, key: &TaskKey) -> Option<Found> {
        let history = self.live().find(|history| history.key == *key)?.clone();
        Some(Found { id: key.id_among(&self), history, contents: self })
    }
}
