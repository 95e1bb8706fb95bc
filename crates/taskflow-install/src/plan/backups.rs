//! Copies of the user's files, saved before taskflow overwrites or removes anything in them.

use std::collections::{HashMap, HashSet};

use taskflow_fs::{File, LOCAL_FOLDER, Reader, Transaction};
use taskflow_schema::{Diagnostic, ProjectPath};

use crate::digest::Digest;

/// The copies of one plan. A shared file may hold thousands of entries, so each file is hashed and
/// each copy is read only once.
#[derive(Default)]
pub(super) struct Backups {
    /// The hash of each file that was saved, by its real path.
    saved: HashMap<ProjectPath, Digest>,
    /// The copies that are staged. Two equal files with one name share one.
    staged: HashSet<ProjectPath>,
    loaded: HashMap<(ProjectPath, Digest), Option<File>>,
    pub(super) writes: Transaction,
}

impl Backups {
    /// Saves a copy of `file`, and gives the hash that it is kept under.
    pub(super) fn save(
        &mut self,
        reader: &Reader<'_>,
        path: &ProjectPath,
        file: &File,
    ) -> Result<Digest, Diagnostic> {
        if let Some(digest) = self.saved.get(path) {
            return Ok(*digest);
        }
        let digest = Digest::exact(file.bytes());
        let copy =
            reader.resolve(&backup_path(path, digest)).map_err(|error| error.diagnostic())?;
        if self.staged.insert(copy.path().clone()) {
            let old = reader.read(copy.path()).map_err(|error| error.diagnostic())?;
            if old.as_ref() != Some(file) {
                self.writes.write_durably(copy.path().clone(), old, file.clone());
            }
        }
        self.saved.insert(path.clone(), digest);
        Ok(digest)
    }

    /// The saved copy of `path` with this hash, if this checkout has it.
    pub(super) fn load(
        &mut self,
        reader: &Reader<'_>,
        path: &ProjectPath,
        digest: Digest,
    ) -> Option<File> {
        let read = || {
            let file = reader.read(&backup_path(path, digest)).ok()??;
            (Digest::exact(file.bytes()) == digest).then_some(file)
        };
        self.loaded.entry((path.clone(), digest)).or_insert_with(read).clone()
    }
}

pub(super) fn backup_path(path: &ProjectPath, digest: Digest) -> ProjectPath {
    let path = format!("{LOCAL_FOLDER}/backups/{}/{}", digest.short(), path.file_name());
    path.parse().expect("every segment is valid")
}
