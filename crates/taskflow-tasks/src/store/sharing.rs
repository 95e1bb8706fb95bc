//! Copies of events in the clone's shared folder, where no branch switch or stash takes them away.

use std::io;

use taskflow_fs::Root;
use taskflow_schema::{ProjectPath, TaskId};

use super::contents::Contents;
use super::paths::{MARKERS, OUTBOX, SYNCED, event_path, local_folder};
use super::places::Store;
use crate::event::EventFile;

/// The ending of a marker's name. Markers get deleted, so no user's file must have this ending.
const MARKER_ENDING: &str = ".uncopied";

impl Store<'_> {
    /// Puts a file of `task` in the shared folder. The caller holds the clone's lock.
    pub(crate) fn share(&self, task: &TaskId, file: &EventFile) -> io::Result<()> {
        let path = event_path(task.as_str(), &file.name);
        self.shared.iter().try_for_each(|shared| shared.write(&path, &file.bytes))
    }

    /// Copies the files among the `contents` of `task` that the shared folder lacks.
    pub(super) fn share_missing(&self, task: &TaskId, contents: &Contents) -> io::Result<()> {
        contents.unshared().try_for_each(|file| self.share(task, &self.load(task, file)?))
    }

    /// Copies all events of `task` to the shared folder, and then those of each task that has a
    /// marker. If that fails, it leaves a marker for the next writer.
    pub(crate) fn share_all(&self, task: &TaskId, contents: &Contents, new: &[EventFile]) {
        if self.shared.is_none() {
            return;
        }
        if !new.is_empty() || contents.unshared().next().is_some() {
            self.mark_unsent(task);
        }
        let shared = self.share_missing(task, contents);
        if shared.and_then(|()| new.iter().try_for_each(|file| self.share(task, file))).is_err() {
            // The events are safe in the working tree, and `task sync` finds them there too.
            let _ =
                local_folder(self.root, MARKERS).map(|markers| markers.write(&marker(task), b""));
            return;
        }
        self.share_marked();
    }

    /// Copies the events that were written where the shared folder was read-only.
    pub(crate) fn share_marked(&self) {
        let others = self.others.iter().flat_map(|(_, project)| Root::open(project.path()));
        for markers in
            others.chain([self.root.clone()]).filter_map(|root| local_folder(&root, MARKERS))
        {
            let names = markers.names("");
            let tasks = names.iter().filter_map(|name| name.strip_suffix(MARKER_ENDING));
            for task in tasks.flat_map(str::parse) {
                self.mark_unsent(&task);
                if self.share_missing(&task, &self.read(&task)).is_ok() {
                    let _ = markers.remove(&marker(&task));
                }
            }
        }
    }

    /// Has the next sync compare `task`. The first sync compares all, and needs no mark.
    fn mark_unsent(&self, task: &TaskId) {
        if self.shared.iter().any(|it| it.modified(&ProjectPath::literal(SYNCED)).is_some()) {
            self.set_note(&format!("{OUTBOX}/{task}"), &());
        }
    }
}

fn marker(task: &TaskId) -> ProjectPath {
    format!("{task}{MARKER_ENDING}").parse().expect("a task id is a path segment")
}
