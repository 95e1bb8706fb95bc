//! The worktrees that taskflow makes, and what it notes in any worktree.

use std::collections::BTreeSet;

use camino::{Utf8Component, Utf8Path, Utf8PathBuf};
use taskflow_fs::{File, FsError, Lock, Root, Transaction};
use taskflow_git::{Folder, Repository};
use taskflow_schema::{Code, Config, ProjectPath, Suggestion, TaskId, hint, limits};

use crate::error::TaskError;

/// For each task, the files that were untracked before it was claimed. Their names are private.
const STRAYS: &str = ".taskflow/local/untracked";

/// Holds the id of the task for which taskflow made the worktree.
const MADE_FOR: &str = ".taskflow/local/made-for";

/// Holds the `setup` that has last succeeded in the worktree.
const SET_UP: &str = ".taskflow/local/set-up";

/// The notes in the project's folder of one worktree.
pub(crate) struct Notes(Utf8PathBuf);

impl Notes {
    pub(crate) fn of(worktree: &Repository) -> Self {
        Self(worktree.top().join(worktree.prefix()))
    }

    /// The project's folder.
    pub(crate) fn project(&self) -> &Utf8Path {
        &self.0
    }

    pub(crate) fn strays(&self, task: &TaskId) -> Option<BTreeSet<String>> {
        Some(self.read(&format!("{STRAYS}/{task}"))?.split('\0').map(String::from).collect())
    }

    pub(crate) fn set_strays(&self, task: &TaskId, paths: &[String]) -> Result<(), FsError> {
        self.write(&format!("{STRAYS}/{task}"), &paths.join("\0"))
    }

    pub(crate) fn made_for(&self) -> Option<TaskId> {
        self.read(MADE_FOR)?.parse().ok()
    }

    pub(crate) fn set_made_for(&self, task: &TaskId) -> Result<(), FsError> {
        self.write(MADE_FOR, task.as_str())
    }

    pub(crate) fn is_set_up_by(&self, command: &str) -> bool {
        self.read(SET_UP).is_some_and(|last| last == command)
    }

    pub(crate) fn set_set_up_by(&self, command: &str) -> Result<(), FsError> {
        self.write(SET_UP, command)
    }

    fn read(&self, path: &str) -> Option<String> {
        let bytes =
            Folder::new(self.0.clone()).read(&path.parse().ok()?, limits::SUPPORTING_FILE_BYTES);
        String::from_utf8(bytes.ok()??).ok()
    }

    fn write(&self, path: &str, text: &str) -> Result<(), FsError> {
        let (root, mut transaction) = (Root::open(&self.0)?, Transaction::default());
        let path: ProjectPath = path.parse().expect("a task id is a path segment");
        let path = root.reader().real(&path)?;
        transaction.write(path.clone(), root.reader().read(&path)?, File::new(text.as_bytes()));
        Lock::of(&root).commit(&transaction)
    }
}

/// The folder for the worktrees that taskflow makes, without links. It need not exist.
pub(crate) fn folder_of_worktrees(repository: &Repository, config: &Config) -> Utf8PathBuf {
    let main = repository.main_top();
    let beside = format!("../{}.worktrees", main.file_name().unwrap_or("project"));
    let mut folder = Utf8PathBuf::new();
    for part in main.join(config.worktrees.as_ref().unwrap_or(&beside)).components() {
        match part {
            Utf8Component::ParentDir => _ = folder.pop(),
            part => folder.push(part),
        }
        folder = taskflow_fs::canonical(&folder).unwrap_or(folder);
    }
    folder
}

/// The refusal of `command`, which must write in git's folder, where that is read-only.
pub(crate) fn sandboxed(command: Suggestion) -> TaskError {
    let message = "git's folder is read-only here, as it is in a sandbox";
    let help = hint!["Nothing was changed. Run ", command, " with approval, outside the sandbox."];
    TaskError::declined(Code::Sandboxed, message, help)
}
