//! A task's documents and its diff as plain files, for a subagent that can only read files.

use camino::Utf8PathBuf;
use serde::Serialize;
use taskflow_fs::{File, Lock, Transaction};
use taskflow_schema::{Diagnostic, TaskId};

use super::diff::DiffRange;
use crate::error::{TaskError, deferred};
use crate::store::files_of;
use crate::tasks::Tasks;

const DIFF: &str = "change.diff";

/// The files that were written for a task.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct TaskFiles {
    /// The task.
    pub id: TaskId,
    /// Their whole paths.
    pub files: Vec<Utf8PathBuf>,
    /// What the diff leaves out, or a reader must not miss.
    pub warnings: Vec<Diagnostic>,
}

impl Tasks<'_> {
    /// Writes the newest version of each document, and any diff, where git ignores them.
    pub fn write_files(&self, id: &str) -> Result<TaskFiles, TaskError> {
        let task = self.ignoring_checks().show(id)?.task;
        let texts =
            task.docs.iter().map(|name| Ok((format!("{name}.md"), self.doc(id, name.as_str())?)));
        let mut texts = texts.collect::<Result<Vec<_>, TaskError>>()?;
        let mut warnings = Vec::new();
        let diff = task.branch.as_ref().map(|_| self.diff(id, DiffRange::Whole));
        match diff.map(deferred).transpose()? {
            Some(Ok(diff)) => {
                texts.push((DIFF.to_owned(), diff.diff));
                warnings = diff.warnings;
            }
            Some(Err(problem)) => warnings.push(problem.into_warning()),
            None => {}
        }
        Lock::of(self.root).write_deciding_inside(|| {
            let (reader, mut transaction, mut files) =
                (self.root.reader(), Transaction::default(), Vec::new());
            for (name, text) in &texts {
                let path = files_of(&task.id).join(name).expect("a name is a path segment");
                let found = reader.resolve(&path)?;
                let before = reader.read_resolved(&found, u64::MAX - 1)?;
                transaction.write(found.path().clone(), before, File::new(text.as_bytes()));
                files.push(self.root.path().join(path.as_str()));
            }
            Ok((transaction, TaskFiles { id: task.id.clone(), files, warnings: warnings.clone() }))
        })
    }
}
