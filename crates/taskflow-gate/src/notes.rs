//! The small files in which one hook leaves word for the next, and for the command line.

#![expect(clippy::disallowed_methods, reason = "git's folder lies beyond any root")]

use std::io::Write;

use camino::{Utf8Path, Utf8PathBuf};
use sha2::{Digest, Sha256};
use taskflow_git::Repository;

/// How many notes stay. The oldest go first.
const KEPT: usize = 256;

/// The notes of one clone, which all its worktrees share and git never sees.
///
/// A note that cannot be read or written counts as missing, since a hook must not fail a call.
#[derive(Debug, Clone)]
pub struct Notes {
    folder: Utf8PathBuf,
}

impl Notes {
    /// The notes for the project at `root`, an absolute path without links.
    pub fn of(root: &Utf8Path) -> Self {
        let shared = Repository::around(root).map(|clone| clone.shared_folder(".hooks"));
        let local = || root.join(".taskflow/local/hooks");
        Self { folder: shared.map_or_else(local, |folder| folder.path().to_owned()) }
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.folder.join(name).exists()
    }

    pub(crate) fn read(&self, name: &str) -> Option<String> {
        let path = self.folder.join(name);
        path.symlink_metadata().ok().filter(|found| found.is_file() && found.len() < 1 << 16)?;
        std::fs::read_to_string(path).ok()
    }

    pub(crate) fn write(&self, name: &str, text: &str) -> Option<()> {
        // The old file is removed rather than opened, in case it is a link.
        if !self.remove(name) {
            fs_err::create_dir_all(&self.folder).ok()?;
            self.make_room();
        }
        fs_err::File::create_new(self.folder.join(name)).ok()?.write_all(text.as_bytes()).ok()
    }

    /// Whether this call removed the note. Of several that try at once, only one does.
    pub(crate) fn remove(&self, name: &str) -> bool {
        std::fs::remove_file(self.folder.join(name)).is_ok()
    }

    pub(crate) fn names(&self) -> Vec<String> {
        let entries = self.folder.read_dir_utf8().into_iter().flatten().flatten();
        entries.map(|entry| entry.file_name().to_owned()).collect()
    }

    fn make_room(&self) {
        let mut names = self.names();
        if names.len() >= KEPT {
            names
                .sort_by_cached_key(|name| self.folder.join(name).metadata().ok()?.modified().ok());
            for name in &names[..=names.len() - KEPT] {
                self.remove(name);
            }
        }
    }
}

/// A hash of `parts` that can be a file's name, whatever a harness sent.
pub(crate) fn digest<T: AsRef<[u8]>>(parts: impl IntoIterator<Item = T>) -> String {
    let mut hash = Sha256::new();
    for part in parts {
        hash.update(part.as_ref().len().to_le_bytes());
        hash.update(part);
    }
    let bits = hash.finalize()[..16].iter().fold(0, |bits, byte| bits << 8 | u128::from(*byte));
    format!("{bits:032x}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_notes_are_bounded() {
        let folder = tempfile::tempdir().unwrap();
        let notes = Notes::of(Utf8Path::from_path(folder.path()).unwrap());
        for number in 0..KEPT + 9 {
            notes.write(&number.to_string(), "text").unwrap();
        }
        assert_eq!(notes.names().len(), KEPT);
        assert_eq!(notes.read(&(KEPT + 8).to_string()).unwrap(), "text");
    }
}
