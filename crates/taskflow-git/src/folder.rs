//! A folder outside the project: taskflow's folder in git's common directory, or a folder of
//! another worktree.

use std::io::{self, Write};

use camino::{Utf8Path, Utf8PathBuf};
use taskflow_schema::ProjectPath;

use crate::stamps::Stamps;

/// The same as [`Folder::STAGED`], for the hidden files, which no watcher cares about.
const STAGED_NOTE: &str = ".staged-note";

/// A folder that need not exist.
#[derive(Debug, Clone)]
pub struct Folder(Utf8PathBuf);

impl Folder {
    /// The name under which a file is written before it is renamed into place.
    pub const STAGED: &str = ".staged";

    /// The folder at `path`.
    pub fn new(path: Utf8PathBuf) -> Self {
        Self(path)
    }

    /// Its path.
    pub fn path(&self) -> &Utf8Path {
        &self.0
    }

    /// The names in the subfolder `below`, or none if it cannot be read.
    pub fn names(&self, below: &str) -> Vec<String> {
        self.each_name(below).collect()
    }

    /// The same one at a time, for a caller who may not need all.
    pub fn each_name(&self, below: &str) -> impl Iterator<Item = String> + use<> {
        let entries = std::fs::read_dir(self.0.join(below)).into_iter().flatten().flatten();
        entries.filter_map(|entry| entry.file_name().into_string().ok())
    }

    /// The content of the file at `path`, if there is one. A link is not followed.
    pub fn read(&self, path: &ProjectPath, limit: u64) -> io::Result<Option<Vec<u8>>> {
        let path = self.0.join(path.as_str());
        match path.symlink_metadata() {
            Ok(found) if found.is_file() && found.len() <= limit => fs_err::read(path).map(Some),
            Ok(_) => Err(io::Error::other("it is too large, or not a regular file")),
            Err(_) => Ok(None),
        }
    }

    /// When the file at `path` was last written, if there is one.
    pub fn modified(&self, path: &ProjectPath) -> Option<std::time::SystemTime> {
        self.0.join(path.as_str()).metadata().and_then(|file| file.modified()).ok()
    }

    /// What tells whether the folders below it have changed.
    pub fn stamps(&self) -> Stamps {
        Stamps::below(&self.0)
    }

    /// Whether it exists.
    pub fn exists(&self) -> bool {
        self.0.is_dir()
    }

    /// Writes a whole file or none. The caller holds the clone's lock.
    pub fn write(&self, path: &ProjectPath, bytes: &[u8]) -> io::Result<()> {
        let staged = if path.as_str().starts_with('.') { STAGED_NOTE } else { Self::STAGED };
        let (staged, path) = (self.0.join(staged), self.0.join(path.as_str()));
        path.parent().into_iter().try_for_each(fs_err::create_dir_all)?;
        // A killed run may have left a staged file. It is removed rather than opened, in case it is
        // a link.
        let _ = std::fs::remove_file(&staged);
        fs_err::File::create_new(&staged)?.write_all(bytes)?;
        fs_err::rename(staged, path)
    }

    /// Removes the file at `path`.
    pub fn remove(&self, path: &ProjectPath) -> io::Result<()> {
        fs_err::remove_file(self.0.join(path.as_str()))
    }
}
