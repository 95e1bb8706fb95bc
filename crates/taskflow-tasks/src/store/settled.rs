//! Leaves out the tasks with which nothing is left to do, so that a long history costs little.

use taskflow_fs::FsError;
use taskflow_schema::{Diagnostic, TaskId};

use super::contents::Contents;
use super::places::Store;
use crate::state::{History, Rules};

/// The tasks that a caller needs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Among {
    All,
    /// At least those that are [active](crate::TaskReport::is_active), are claimed, or have a branch
    /// that may yet land.
    Unsettled,
    /// The same, but only the open ones that are [notable](crate::TaskReport::is_notable).
    Busy,
}

impl Among {
    /// The name of the index of the tasks that are left out, and the test for those.
    fn left_out<'a>(self) -> Option<(&'static str, Test<'a>)> {
        match self {
            Self::All => None,
            Self::Unsettled => Some(("settled", Rules::is_settled)),
            Self::Busy => Some(("quiet", Rules::is_quiet)),
        }
    }
}

type Test<'a> = fn(Rules<'a>, &History) -> bool;

impl Store<'_> {
    /// Hands `take` the contents of each folder, in order and without the files. Gives the errors
    /// about what holds no task.
    pub(super) fn each_folder(
        &self,
        among: Among,
        take: &mut dyn FnMut(Contents),
    ) -> Result<Vec<Diagnostic>, FsError> {
        let indexed = self.rules.zip(among.left_out()).and_then(|(rules, (fact, test))| {
            Some((rules, test, self.index(fact, self.premises(rules))?))
        });
        let Some((rules, test, mut index)) = indexed else {
            let (folders, misnamed) = self.folders()?;
            self.read_each(&Vec::from_iter(folders), Contents::without_files).for_each(take);
            return Ok(misnamed);
        };
        let folders: Vec<TaskId> = index.unknown().cloned().collect();
        for (task, contents) in
            folders.iter().zip(self.read_each(&folders, Contents::without_files))
        {
            let is_whole = !contents.has_legacy && contents.damage.is_empty();
            if is_whole && contents.live().all(|history| test(rules, history)) {
                index.confirm(task);
            }
            take(contents);
        }
        index.save();
        Ok(self.warnings.clone())
    }

    /// The history of each task that can be read.
    pub(crate) fn histories(&self, among: Among) -> Vec<History> {
        let mut all = Vec::new();
        let _ = self.each_folder(among, &mut |contents| all.extend(contents.histories));
        all.retain(|history| !history.is_removed());
        all
    }

    /// All that decides whether a task is left out, beside its events.
    fn premises(&self, Rules { registry, config }: Rules<'_>) -> String {
        let routes: Vec<_> = registry.all_routes().collect();
        format!("{:?}", (routes, config.enforce_gates, self.renames()))
    }
}
