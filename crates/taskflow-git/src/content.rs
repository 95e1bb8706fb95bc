//! A listing of a working tree's files, committed or not, that changes only when the files do.

use crate::command::Git;
use crate::{GitError, Repository};

/// The mode that git gives a submodule.
const SUBMODULE: &[u8] = b"160000";

impl Repository {
    /// The mode, content hash and path of each file that a commit of everything would hold, less
    /// those whose path `is_left_out`. Nothing is written to the repository.
    pub fn content(&self, is_left_out: fn(&str) -> bool) -> Result<Vec<u8>, GitError> {
        // Git updates a copy of the index, and so reads only the files that have changed.
        let scratch = tempfile::tempdir()?;
        let index = scratch.path().join("index");
        if let Ok(mut original) = std::fs::File::open(self.git_directory.join("index")) {
            let mut copy = std::fs::File::create(&index)?;
            std::io::copy(&mut original, &mut copy)?;
            // The copy keeps the index's time, because git uses that time to spot files whose
            // cached state may be stale.
            copy.set_modified(original.metadata()?.modified()?)?;
        }
        let git = |args: &[&str]| {
            let settings = ["-c", "core.splitIndex=false", "-c", "core.safecrlf=false"];
            Git::new(self.top(), &[&settings, args].concat()).index(&index)
        };
        let is_counted = |path: &[u8]| !is_left_out(&String::from_utf8_lossy(path));

        // Git never reads a file that is marked `skip-worktree` or `assume-unchanged`, so such
        // files are first removed from the copy of the index.
        let tagged = git(&["ls-files", "-z", "-v"]).output()?;
        let marked = entries(&tagged).filter(|entry| !entry.starts_with(b"H "));
        let marked = marked.filter_map(|entry| entry.get(2..)).filter(|path| self.has_file(path));
        let marked = marked.collect::<Vec<_>>().concat();
        if !marked.is_empty() {
            git(&["update-index", "--force-remove", "-z", "--stdin"]).output_for(&marked)?;
        }

        let changed =
            git(&["ls-files", "-z", "--modified", "--others", "--exclude-standard"]).output()?;
        // A name that ends in a slash is another repository or worktree, with content of its own.
        let changed = entries(&changed).filter(|path| !path.ends_with(b"/\0") && is_counted(path));
        // Git lists new files first. The order is reversed, so that a file that has become a folder
        // is removed before the files in that folder are added.
        // A marked file that git also ignores is no longer listed, and so is added by name.
        let changed = changed.rev().chain(entries(&marked).filter(|path| is_counted(path)));
        git(&["update-index", "--info-only", "--add", "--remove", "--replace", "-z", "--stdin"])
            .output_for(&changed.collect::<Vec<_>>().concat())?;

        let mut content = Vec::new();
        for entry in entries(&git(&["ls-files", "-z", "--stage"]).output()?) {
            let path = entry.splitn(2, |byte| *byte == b'\t').last().unwrap_or_default();
            let inner = entry.starts_with(SUBMODULE).then(|| {
                let top = self.top().join(String::from_utf8_lossy(path).trim_end_matches('\0'));
                Self::around(&top).filter(|inner| inner.top() == top)
            });
            match inner.flatten() {
                // The files of a submodule count in the place of its commit.
                Some(inner) => content.extend([path, &inner.content(is_left_out)?, path].concat()),
                None if is_counted(path) => content.extend(entry),
                None => {}
            }
        }
        Ok(content)
    }

    /// Whether the file that git lists as `entry` exists. In a sparse checkout it may not.
    fn has_file(&self, entry: &[u8]) -> bool {
        self.top().join(String::from_utf8_lossy(entry).trim_end_matches('\0')).is_file()
    }
}

/// Each entry of what git prints with `-z`, with its terminator.
fn entries(listing: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    listing.split_inclusive(|byte| *byte == 0)
}
