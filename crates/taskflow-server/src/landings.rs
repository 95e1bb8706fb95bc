//! The landings that the page has started. They belong to the server, and outlast any tab.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use taskflow_page::LandingProgress;

/// The last landing of each task, by its id.
#[derive(Debug, Default)]
pub(crate) struct Landings(Mutex<BTreeMap<String, LandingProgress>>);

impl Landings {
    pub(crate) fn of(&self, id: &str) -> Option<LandingProgress> {
        self.all().get(id).cloned()
    }

    /// Notes `progress` as a new landing of the task. Returns `false` if one is under way.
    pub(crate) fn begin(&self, id: &str, progress: LandingProgress) -> bool {
        let mut all = self.all();
        let is_free = all.get(id).is_none_or(|last| !last.is_under_way);
        all.extend(is_free.then(|| (id.to_owned(), progress)));
        is_free
    }

    pub(crate) fn update(&self, id: &str, change: impl FnOnce(&mut LandingProgress)) {
        if let Some(progress) = self.all().get_mut(id) {
            change(progress);
        }
    }

    fn all(&self) -> MutexGuard<'_, BTreeMap<String, LandingProgress>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
