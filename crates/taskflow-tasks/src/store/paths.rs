//! The names of the files and folders that hold tasks.

use std::collections::BTreeSet;

use camino::{Utf8Path, Utf8PathBuf};
use taskflow_fs::{LOCAL_FOLDER, Root};
use taskflow_git::Folder;
use taskflow_schema::{ProjectPath, TaskId};

use crate::event::{Hash, MAX_FILE_BYTES};

pub(crate) const TASKS: &str = ".taskflow/tasks";
pub(super) const EVENTS: &str = "events";

/// In a shared folder, the file that lists the other places that its project has had.
pub(super) const MOVED: &str = ".moved";

/// In a shared folder, the note of the last sync, and an empty file for each task with newer events.
pub(super) const SYNCED: &str = ".synced";
pub(super) const OUTBOX: &str = ".outbox";

/// In a shared folder, a file for each claim of this clone, with the session that made it.
pub(super) const OWN_CLAIMS: &str = ".claims";

/// A folder with an empty marker file for each task whose events this worktree could not copy to
/// the shared folder.
pub(super) const MARKERS: &str = ".taskflow/local/uncopied";

/// The folder of the indexes: in a shared folder, or else in the project.
pub(super) const INDEX: &str = ".index";
pub(super) const LOCAL_INDEX: &str = ".taskflow/local/index";

pub(super) fn folder_of(task: &TaskId) -> ProjectPath {
    ProjectPath::literal(TASKS).join(task).expect("a task id is a path segment")
}

/// The folder in which `task files` puts its copies.
pub(crate) fn files_of(task: &TaskId) -> ProjectPath {
    format!("{LOCAL_FOLDER}/files/{task}").parse().expect("a task id is a path segment")
}

/// Where the event's file `name` lies, below the task's `folder`.
pub(super) fn event_path(folder: &str, name: &str) -> ProjectPath {
    format!("{folder}/{EVENTS}/{name}").parse().expect("an event's name is a path segment")
}

/// The task and the file's name in `path`, if it is a task's folder and then an event's place.
pub(super) fn split_event_path(path: &str) -> Option<(TaskId, &str)> {
    let (task, rest) = path.split_once('/')?;
    Some((task.parse().ok()?, rest.strip_prefix(EVENTS)?.strip_prefix('/')?))
}

/// What keeps apart the tasks of two projects in one repository, here and on a remote.
pub(super) fn project_key(prefix: &Utf8Path) -> String {
    match prefix.iter().collect::<Vec<_>>().join("/") {
        prefix if prefix.is_empty() => "top".to_owned(),
        prefix => format!("{:.40}-{}", taskflow_schema::slug(&prefix), Hash::of(prefix.as_bytes())),
    }
}

/// The other places in the repository that the project of a shared `folder` has had.
pub(super) fn other_prefixes(folder: &Folder) -> BTreeSet<Utf8PathBuf> {
    let bytes = folder.read(&ProjectPath::literal(MOVED), MAX_FILE_BYTES).ok().flatten();
    bytes.and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
}

/// A folder of `project` for this checkout alone, unless a link leads out of the project on the way.
pub(super) fn local_folder(project: &Root, path: &'static str) -> Option<Folder> {
    let found = project.reader().resolve(&ProjectPath::literal(path)).ok()?;
    Some(Folder::new(project.path().join(found.path().as_str())))
}

/// What events say of the working tree at `top`, in the place of its path.
pub(crate) fn checkout_of(top: &Utf8Path) -> Hash {
    Hash::of(top.as_str().as_bytes())
}

pub(super) fn is_markdown(path: &ProjectPath) -> bool {
    path.as_path().extension().is_some_and(|end| end.eq_ignore_ascii_case("md"))
}
