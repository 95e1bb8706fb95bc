//! Copies of events in the clone's shared folder, where no branch switch or stash takes them away.

use std::io;

use taskflow_fs::Root;
use taskflow_git::Folder;
use taskflow_schema::{ProjectPath, TaskId};

use crate::record::EventFile;
use crate::store::{self, Store};

/// In a worktree that cannot write to the shared folder: an empty file for each task to be copied.
const MARKERS: &str = ".taskflow/local/uncopied";

/// Markers get deleted, so they have an ending that no file of a user's has.
const MARKER_ENDING: &str = ".uncopied";

impl Store<'_> {
    /// Puts a file of `task` in the shared folder. The caller holds the clone's lock.
    pub(crate) fn share(&self, task: &TaskId, file: &EventFile) -> io::Result<()> {
        let path = store::event_path(task.as_str(), file);
        self.shared.iter().try_for_each(|shared| shared.write(&path, &file.bytes))
    }

    /// Copies to the shared folder the `files` of `task`, and all that it lacks of the tasks that a
    /// worktree could not copy. If that fails, it leaves word for the next writer that can.
    pub(crate) fn share_all(&self, task: &TaskId, files: &[EventFile]) {
        if self.shared.is_none() {
            return;
        }
        if files.iter().try_for_each(|file| self.share(task, file)).is_err() {
            // The events are safe in the working tree, and `task sync` finds them there too.
            let _ = markers_of(self.root).map(|markers| markers.write(&marker(task), b""));
            return;
        }
        let others = self.others.iter().flat_map(|(_, project)| Root::open(project.path()));
        for markers in others.chain([self.root.clone()]).filter_map(|root| markers_of(&root)) {
            let names = markers.names("");
            let tasks = names.iter().filter_map(|name| name.strip_suffix(MARKER_ENDING));
            for task in tasks.flat_map(str::parse) {
                if self.read(&task).uncopied().try_for_each(|file| self.share(&task, file)).is_ok()
                {
                    let _ = markers.remove(&marker(&task));
                }
            }
        }
    }
}

/// A project's folder of markers, unless a link leads out of the project on the way there.
fn markers_of(project: &Root) -> Option<Folder> {
    let found = project.reader().resolve(&ProjectPath::literal(MARKERS)).ok()?;
    Some(Folder::new(project.path().join(found.path().as_str())))
}

fn marker(task: &TaskId) -> ProjectPath {
    format!("{task}{MARKER_ENDING}").parse().expect("a task id is a path segment")
}
