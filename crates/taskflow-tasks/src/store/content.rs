//! A hash of the working tree's content, which a check's result is about.

use camino::Utf8Path;
use taskflow_fs::{FsError, LOCAL_FOLDER};
use taskflow_git::Repository;
use taskflow_schema::{Code, Diagnostic, ProjectPath, limits};

use super::places::{Store, TASKS};
use crate::error::TaskError;
use crate::event::Hash;

impl Store<'_> {
    /// A hash of the working tree's content, without task files and the files that git ignores.
    pub(crate) fn content(&self) -> Result<Hash, TaskError> {
        self.content_at(self.top())
    }

    /// The same for the worktree of this clone whose top is `top`.
    pub(super) fn content_at(&self, top: &Utf8Path) -> Result<Hash, TaskError> {
        let Some(repository) = self.repository.as_ref().and_then(|_| Repository::around(top))
        else {
            return Ok(self.content_without_git()?);
        };
        let listing = repository.content(is_task_file).map_err(|error| {
            Diagnostic::error(Code::Git, format!("git could not list the working tree: {error}"))
                .help("Check that `git status` works here.")
        })?;
        Ok(Hash::of(&listing))
    }

    #[allow(clippy::disallowed_methods, reason = "a `Reader` has no name for its root")]
    fn content_without_git(&self) -> Result<Hash, FsError> {
        let (reader, mut listing) = (&self.reader, String::new());
        for entry in self.root.path().read_dir_utf8()? {
            let Ok(top) = entry?.file_name().parse::<ProjectPath>() else { continue };
            let is_folder = reader.resolve(&top).is_ok_and(|found| found.is_folder());
            let below = if is_folder { reader.walk(&top)? } else { Vec::new() };
            let paths =
                below.into_iter().map(|listed| listed.path).chain((!is_folder).then_some(top));
            for path in paths.filter(|path| !is_task_file(path.as_str())) {
                let file = reader
                    .resolve(&path)
                    .and_then(|found| reader.read_resolved(&found, limits::SUPPORTING_FILE_BYTES));
                // A file that cannot be read counts by its name alone.
                let hash = file.ok().flatten().map(|file| Hash::of(file.bytes()).to_string());
                listing += &format!("{path} {}\n", hash.unwrap_or_default());
            }
        }
        let mut lines: Vec<_> = listing.lines().collect();
        lines.sort_unstable();
        Ok(Hash::of(lines.join("\n").as_bytes()))
    }
}

/// Whether `path` is one that task commands write, for any project of the repository.
fn is_task_file(path: &str) -> bool {
    [TASKS, LOCAL_FOLDER].iter().any(|folder| {
        path.match_indices(folder).any(|(at, _)| {
            path[at + folder.len()..].starts_with('/') && (at == 0 || path[..at].ends_with('/'))
        })
    })
}
