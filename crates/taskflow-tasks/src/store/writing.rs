//! Writes events' files into this working tree.

use std::time::SystemTime;

use serde::Serialize;
use taskflow_fs::{File, FsError, Transaction};
use taskflow_schema::TaskId;

use super::contents::Found;
use super::paths::{event_path, folder_of};
use super::places::Store;
use crate::event::{EventFile, Hash};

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

impl Store<'_> {
    /// The transaction that puts `files` in the folder of `task`.
    pub(crate) fn writing(
        &self,
        task: &TaskId,
        files: &[EventFile],
    ) -> Result<Transaction, FsError> {
        let mut transaction = Transaction::default();
        for file in files {
            let path = self.reader.resolve(&event_path(folder_of(task).as_str(), &file.name))?;
            transaction.write_durably(path.path().clone(), None, File::new(file.bytes.clone()));
        }
        Ok(transaction)
    }

    /// The transaction that copies in each event of a task that was written elsewhere.
    ///
    /// A copy has a name of its own. Under the original's name, it would block a merge in the
    /// worktree where the original is still untracked.
    pub(crate) fn gathering(
        &self,
        found: &Found,
        now: SystemTime,
    ) -> Result<(Transaction, Gathered), FsError> {
        let task = &found.history.key.task;
        let here = Store::of_this_tree(self.root).read(task);
        let salt = Hash::of(format!("{} {now:?}", self.top()).as_bytes());
        let lacking = found.contents.files.iter().filter(|(id, _)| !here.files.contains_key(id));
        let copies = lacking.map(|(id, file)| Ok(self.load(task, file)?.copy(*id, salt)));
        let copies = copies.collect::<Result<Vec<_>, FsError>>()?;
        let (id, folder) = (found.id.clone(), folder_of(task).to_string());
        Ok((self.writing(task, &copies)?, Gathered { id, folder, copied: copies.len() }))
    }
}
