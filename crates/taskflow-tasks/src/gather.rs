//! Brings a task's whole record into one working tree, so that one commit can carry it.

use std::time::SystemTime;

use serde::Serialize;
use taskflow_fs::{File, Lock, Transaction};
use taskflow_schema::TaskId;

use crate::record::Hash;
use crate::store::{self, Store};
use crate::{TaskError, Tasks};

/// What was copied into this working tree.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Gathered {
    /// The task.
    pub id: TaskId,
    /// The folder that now holds all its events, from the project's root.
    pub folder: String,
    /// How many events that folder lacked.
    pub copied: usize,
}

impl Tasks<'_> {
    /// Copies into this working tree each event of a task that was written elsewhere.
    ///
    /// A copy has a name of its own. Under the original's name, it would block a merge in the
    /// worktree where the original is still untracked.
    pub fn gather(&self, id: &str, now: SystemTime) -> Result<Gathered, TaskError> {
        Lock::of(self.root).write_deciding_inside(|| {
            let store = self.store();
            let found = store.find(id)?;
            let task = &found.history.key.task;
            let (folder, here) =
                (store::folder_of(task), Store::of_this_tree(self.root).read(task));
            let salt = Hash::of(format!("{} {now:?}", store.top()).as_bytes());

            let (mut transaction, mut copied) = (Transaction::default(), 0);
            for (id, (file, _)) in &found.contents.files {
                if !here.files.contains_key(id) {
                    let copy = file.copy(*id, salt);
                    let path = store.reader.resolve(&store::event_path(folder.as_str(), &copy))?;
                    transaction.write_durably(path.path().clone(), None, File::new(copy.bytes));
                    copied += 1;
                }
            }
            Ok((transaction, Gathered { id: found.id.clone(), folder: folder.to_string(), copied }))
        })
    }
}
