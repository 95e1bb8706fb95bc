//! Keeps what a clone has once seen. Events that came with a pull are copied out of git's objects,
//! where no switch of branch takes them away, and tasks follow a project whose folder was moved.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::io;

use camino::Utf8Path;
use serde::{Deserialize, Serialize};
use taskflow_git::{Folder, GitError, Repository, TreeReader, Worktree};
use taskflow_schema::{CONFIG_PATH, Code, Diagnostic, ProjectPath, TaskId, limits};

use super::paths::{
    EVENTS, MOVED, TASKS, event_path, other_prefixes, project_key, split_event_path,
};
use super::places::Store;
use crate::event::{EventFile, Hash, MAX_FILE_BYTES, legacy};

/// The file that holds a [`Progress`]. It is a cache: without it, the same events are copied again.
const PROGRESS: &str = ".progress";

/// How far the copying has come.
#[derive(Default, Serialize, Deserialize)]
struct Progress {
    /// A hash of the clone's checkout stamp at that time.
    stamp: Option<Hash>,
    /// The task folders, as git's trees, whose events have been copied.
    trees: BTreeSet<String>,
    /// Whether a sparse checkout hides events that this clone has not even fetched.
    lacks_events: bool,
}

impl Store<'_> {
    /// Copies the events that are new since the last call. Returns whether there was anything to
    /// do, in which case the store is to be opened again. The caller does not hold the clone's lock.
    pub(crate) fn catch_up(&mut self) -> bool {
        let Some((repository, shared)) = self.repository.as_ref().zip(self.shared.as_ref()) else {
            return false;
        };
        let stamp = Some(Hash::of(repository.checkout_stamp().as_bytes()));
        let done = [shared].into_iter().chain(&self.kept).filter_map(Progress::in_folder);
        if let Some(progress) = done.into_iter().find(|progress| progress.stamp == stamp) {
            self.warnings.extend(progress.lacks_events.then(sparse_warning));
            return false;
        }
        let _clone_lock = self.lock_clone();
        // Where git's folder is read-only, as in a sandbox, the copies stay in this worktree.
        copy_events(self, repository, shared, stamp).is_ok()
            || self.kept_here().is_some_and(|kept| {
                kept.write(&ProjectPath::literal(".gitignore"), b"*\n").is_ok()
                    && copy_events(self, repository, &kept, stamp).is_ok()
            })
    }
}

impl Progress {
    fn in_folder(folder: &Folder) -> Option<Self> {
        let bytes = folder.read(&ProjectPath::literal(PROGRESS), limits::DEFINITION_BYTES);
        serde_json::from_slice(&bytes.ok()??).ok()
    }
}

fn copy_events(
    store: &Store<'_>,
    repository: &Repository,
    folder: &Folder,
    stamp: Option<Hash>,
) -> Result<(), GitError> {
    let before = Progress::in_folder(folder);
    if before.is_none() {
        note_moves(repository, folder)?;
    }
    let known = before.unwrap_or_default().trees;
    let trees = repository.trees_of(TASKS)?;
    let mut copier = Copier { folder, tasks: BTreeSet::new(), saw_legacy: Cell::new(false) };
    let is_whole = repository.read_trees(&trees, &known, MAX_FILE_BYTES, &mut copier)?;
    if copier.saw_legacy.get() {
        // It lies beside a task's events, where the indexes do not look.
        store.forget_indexes("");
    }
    for task in &copier.tasks {
        if folder.names(&format!("{task}/{EVENTS}")).iter().any(|name| name.contains("-purged-")) {
            store.erase_purged(task, &store.read(task));
        }
    }
    let is_sparse = |tree: Worktree| tree.leaves_out(&ProjectPath::literal(TASKS)).unwrap_or(false);
    let lacks_events = !is_whole && Worktree::around(store.root.path()).is_some_and(is_sparse);
    let progress = Progress { stamp, trees: if is_whole { trees } else { known }, lacks_events };
    let progress = serde_json::to_vec(&progress).map_err(io::Error::from)?;
    Ok(folder.write(&ProjectPath::literal(PROGRESS), &progress)?)
}

/// Makes the shared folders of the project's present and former places refer to each other.
fn note_moves(repository: &Repository, folder: &Folder) -> io::Result<()> {
    let add = |folder: &Folder, prefix: &Utf8Path| {
        let mut prefixes = other_prefixes(folder);
        prefixes.insert(prefix.to_owned());
        folder.write(&ProjectPath::literal(MOVED), &serde_json::to_vec(&prefixes)?)
    };
    repository.former_folders(CONFIG_PATH).iter().try_for_each(|former| {
        // Only a worktree that lacks the move needs the way back, so a read-only folder is no fault.
        let _ = add(&repository.shared_folder(&project_key(former)), repository.prefix());
        add(folder, former)
    })
}

/// Writes the intact events that its folder lacks, and notes their tasks.
struct Copier<'a> {
    folder: &'a Folder,
    tasks: BTreeSet<TaskId>,
    saw_legacy: Cell<bool>,
}

impl TreeReader for Copier<'_> {
    fn wants(&self, path: &str) -> bool {
        self.saw_legacy.update(|saw| saw || path.ends_with(legacy::FILE));
        split_event_path(path).is_some_and(|(task, name)| {
            EventFile::id_in(name).is_ok()
                && self.folder.modified(&event_path(task.as_str(), name)).is_none()
        })
    }

    fn take(&mut self, path: &str, bytes: Vec<u8>) -> io::Result<()> {
        let Some((task, name)) = split_event_path(path) else { return Ok(()) };
        match EventFile::verified(name, bytes).and_then(|file| file.accepted_for(&task)) {
            Ok(file) => {
                self.tasks.insert(task.clone());
                self.folder.write(&event_path(task.as_str(), name), &file.bytes)
            }
            // A worktree that has the damaged file reports it.
            Err(_) => Ok(()),
        }
    }
}

fn sparse_warning() -> Diagnostic {
    let message = format!("this sparse clone has not fetched `{TASKS}`, so tasks may be missing");
    Diagnostic::warning(Code::SparseCheckout, message)
        .help(format!("Run `git sparse-checkout add {TASKS}` in the project's folder."))
}
