//! Where a watcher sees events arrive.

use camino::Utf8PathBuf;
use taskflow_fs::Root;
use taskflow_git::{Folder, Repository};

use super::paths::{MARKERS, TASKS};
use super::places::Store;

/// Linux needs a subscription for each subfolder, and allows a user only so many.
const MAX_WATCHED_TASKS: usize = 2000;

/// The folders in which a change shows that an event has arrived, now or later.
#[derive(Debug, Default)]
pub struct EventFolders {
    /// Those that are to be watched with all that is in them.
    pub deep: Vec<Utf8PathBuf>,
    /// Those whose own entries are enough. Each event passes through [`Folder::STAGED`] in one of
    /// them, or comes with a change of one of the `files`.
    pub shallow: Vec<Utf8PathBuf>,
    /// Git's index of each worktree whose tasks are too many to watch.
    pub files: Vec<Utf8PathBuf>,
}

impl EventFolders {
    /// Those of the project in `root`.
    pub fn of(root: &Root) -> Self {
        let (store, mut folders) = (Store::of_clone(root), Self::default());
        let others = store.others.iter().map(|(_, project)| project.path());
        for project in [root.path()].into_iter().chain(others) {
            let tasks = project.join(TASKS);
            let is_long =
                || Folder::new(tasks.clone()).each_name("").nth(MAX_WATCHED_TASKS).is_some();
            if store.shared.is_some() && is_long() {
                folders.shallow.extend([tasks, project.join(MARKERS)]);
                folders.files.extend(Repository::around(project).map(|git| git.index_record()));
            } else {
                folders.deep.push(tasks);
            }
        }
        let copies = store.shared.iter().chain(&store.kept);
        folders.shallow.extend(copies.map(|folder| folder.path().to_owned()));
        folders
    }
}
