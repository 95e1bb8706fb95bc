//! Tells of every task folder, without reading it, whether its events may have changed.
//!
//! Git and taskflow only add, replace and remove event files, and each of those changes the stamp of
//! the folder that holds them.

use std::collections::HashMap;

use taskflow_git::Folder;
use taskflow_schema::TaskId;

use super::marks::{Mark, Marks, hash};
use super::paths::{EVENTS, TASKS, local_folder};
use super::places::Store;

/// Fewer folders are read sooner than they are looked up.
const MIN_FOLDERS: usize = 50;

impl Store<'_> {
    /// The same look at the project, for a caller who knows that no event has come since `marks`.
    pub(crate) fn assuming(mut self, marks: Option<Marks>) -> Self {
        self.assumed = marks;
        self
    }

    /// `None` if all folders are to be read.
    pub(super) fn marks(&self) -> Option<Marks> {
        if self.assumed.is_some() {
            return self.assumed.clone();
        }
        let others = self.others.iter().map(|(_, it)| Folder::new(it.path().join(TASKS)));
        let places = [local_folder(self.root, TASKS)?].into_iter().chain(others);
        let places: Vec<_> = places.chain(self.shared.iter().chain(&self.kept).cloned()).collect();
        let list = |some: &[Folder]| Vec::from_iter(some.iter().map(|place| place.names("")));
        let (first, rest) = places.split_at(places.len().div_ceil(2));
        let (mut names, more) = self.root.threads().join(|| list(first), || list(rest));
        names.extend(more);
        let most = names.iter().map(Vec::len).max().filter(|most| *most >= MIN_FOLDERS)?;

        let mut marks = HashMap::with_capacity(most);
        for (index, (place, names)) in places.iter().zip(names).enumerate() {
            let stamps = place.stamps();
            let parts = self.root.threads().map(&names, |name| {
                let stamp = stamps.of(&[name, "/", EVENTS].concat());
                (name.parse::<TaskId>().is_ok(), stamp.map(|it| hash((name, it))))
            });
            for (name, (is_task, part)) in names.into_iter().zip(parts) {
                if is_task {
                    // A sum is the same from every worktree, in whatever order it lists the places.
                    let sum = marks.entry(name).or_insert(Some(0));
                    *sum = sum.zip(part).map(|(sum, part)| Mark::wrapping_add(sum, part));
                } else if index == 0
                    && !name.starts_with('.')
                    && Folder::new(place.path().join(name)).exists()
                {
                    // Reading all folders gives the warning about its name.
                    return None;
                }
            }
        }
        Some(Marks::new(marks.into_iter().collect()))
    }

    /// Marks that also change when, in this worktree, someone edits an event in place, or a task's
    /// folder gains a file.
    pub(super) fn with_files(&self, marks: &Marks) -> Option<Marks> {
        let (tasks, marks) = (local_folder(self.root, TASKS)?, Vec::from_iter(marks.iter()));
        Some(Marks::new(self.root.threads().map(&marks, |&(name, mark)| {
            let events = Folder::new(tasks.path().join(name).join(EVENTS));
            let stamps = events.stamps();
            let mark = mark.map(|mark| mark.wrapping_add(hash(stamps.of(".."))));
            let add = |sum: Mark, file: String| Some(sum.wrapping_add(hash(stamps.of(&file)?)));
            (name.to_owned(), mark.and_then(|mark| events.each_name("").try_fold(mark, add)))
        })))
    }
}
