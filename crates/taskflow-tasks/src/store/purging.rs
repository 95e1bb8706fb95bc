//! Deletes the files of documents that a person has purged.

use taskflow_fs::LOCAL_FOLDER;
use taskflow_git::Folder;
use taskflow_schema::{ProjectPath, Source, TaskId, limits};

use super::contents::Contents;
use super::loose::name_of;
use super::paths::{EVENTS, event_path, files_of, folder_of};
use super::places::Store;
use crate::decide::checked_text;
use crate::event::{Document, EventFile};

impl Store<'_> {
    /// Deletes each purged event among the `contents` of `task`, in every worktree of the clone. A
    /// Markdown file with the same text goes too, or the next move would store it again.
    pub(crate) fn erase_purged(&self, task: &TaskId, contents: &Contents) {
        let versions: Vec<_> = contents.purged.values().flatten().collect();
        if versions.is_empty() {
            return;
        }
        let here = Folder::new(self.root.path().to_owned());
        let projects = || [&here].into_iter().chain(self.others.iter().map(|(_, it)| it));
        let (in_project, local) = (folder_of(task), ProjectPath::literal(LOCAL_FOLDER));
        for project in projects() {
            let loose =
                project.names(in_project.as_str()).into_iter().flat_map(|it| in_project.join(&it));
            let loose = loose.filter_map(|path| Some((name_of(&path)?, path)));
            // Agents write their drafts there under any name, and `task files` its copies.
            let drafts = [local.clone(), files_of(task)].into_iter().flat_map(|folder| {
                project.names(folder.as_str()).into_iter().flat_map(move |it| folder.join(&it))
            });
            let drafts = drafts
                .flat_map(|path| versions.iter().map(move |it| (it.name.clone(), path.clone())));
            for (name, path) in loose.chain(drafts) {
                let bytes = project.read(&path, limits::DEFINITION_BYTES).ok().flatten();
                let text = bytes
                    .and_then(|it| checked_text(&name, Source::decode("", &it).ok()?.text()).ok());
                if text.is_some_and(|text| versions.contains(&&Document::new(name, &text))) {
                    let _ = project.remove(&path);
                }
            }
        }
        let shared = self.shared.iter().chain(&self.kept).map(|it| (it, task.as_str()));
        for (place, folder) in projects().map(|it| (it, in_project.as_str())).chain(shared) {
            for name in place.names(&format!("{folder}/{EVENTS}")) {
                // A file that cannot be deleted now is never read or sent, and is tried again.
                if EventFile::id_in(&name).is_ok_and(|id| contents.purged.contains_key(&id)) {
                    let _ = place.remove(&event_path(folder, &name));
                }
            }
        }
    }
}
