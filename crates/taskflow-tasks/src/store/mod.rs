//! Reads and writes events. It holds no rule about what a task may do.

mod at_rest;
mod catch_up;
mod claims;
mod comparing;
mod content;
mod contents;
mod ids;
mod index;
mod loose;
mod marking;
mod marks;
mod paths;
mod places;
mod purging;
mod reading;
mod relatives;
mod rows;
mod settled;
mod sharing;
mod staleness;
mod surroundings;
mod traces;
mod watching;
mod writing;

pub use at_rest::AtRest;
pub(crate) use comparing::Comparison;
pub(crate) use content::WorkPlace;
pub(crate) use contents::{Contents, Found};
pub(crate) use ids::FreeIds;
pub(crate) use marks::Marks;
pub(crate) use paths::{TASKS, checkout_of, files_of};
pub(crate) use places::Store;
pub(crate) use relatives::Relatives;
pub(crate) use settled::Among;
pub(crate) use traces::Trace;
pub use watching::EventFolders;
pub use writing::Gathered;

#[cfg(test)]
mod tests {
    use std::time::UNIX_EPOCH;

    use taskflow_fs::Root;
    use taskflow_resolve::Registry;
    use taskflow_schema::Config;

    use crate::{NewTask, Tasks};

    #[test]
    fn large_documents_stay_on_the_disk_until_they_are_asked_for() {
        let folder = tempfile::tempdir().unwrap();
        let root = Root::open(camino::Utf8Path::from_path(folder.path()).unwrap()).unwrap();
        let (registry, config) = (Registry::builder().build().unwrap(), Config::default());
        let tasks = Tasks::new(&root, &registry, &config);
        tasks.create(&NewTask::new("t"), UNIX_EPOCH).unwrap();
        let versions = ["a", "b", "c"].map(|letter| letter.repeat(100_000));
        for text in &versions {
            tasks.store_doc("t", "spec", text, UNIX_EPOCH).unwrap();
        }
        let files = tasks.store().find("t").unwrap().contents.files;
        let kept = files.values().flat_map(|file| &file.bytes).map(Vec::len);
        assert!(files.len() == 4 && kept.sum::<usize>() < 1000);
        assert_eq!(tasks.doc("t", "spec").unwrap(), versions[2]);
    }
}
