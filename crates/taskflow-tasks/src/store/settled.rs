//! Leaves out the tasks with which nothing is left to do, so that a long history costs little.

use std::collections::BTreeSet;

use taskflow_fs::FsError;
use taskflow_schema::{Diagnostic, TaskId};

use super::at_rest::AtRest;
use super::contents::Contents;
use super::places::Store;
use crate::state::{History, Rules};

/// The tasks that a caller needs.
#[derive(Debug)]
pub(crate) enum Among<'a> {
    All,
    /// At least those that are [active](crate::TaskReport::is_active), are claimed, or have a branch
    /// that may yet land.
    Unsettled,
    /// The same, but only the open ones that are [notable](crate::TaskReport::is_notable).
    Busy,
    /// All but these, which are brought up to date.
    AllBut(&'a mut AtRest),
    /// Those in these folders. The set gains each folder that is whole, and has one task.
    Only(&'a [TaskId], &'a mut BTreeSet<TaskId>),
}

type Take<'a> = &'a mut dyn FnMut(Contents);

impl<'a> Store<'a> {
    /// Hands `take` the contents of each folder, in order and without the files. Gives the errors
    /// about what holds no task.
    pub(super) fn each_folder(
        &self,
        mut among: Among<'_>,
        take: Take<'_>,
    ) -> Result<Vec<Diagnostic>, FsError> {
        let done = match &mut among {
            Among::All => None,
            Among::Unsettled => self.each_but("settled", Rules::is_settled, take),
            Among::Busy => self.each_but("quiet", Rules::is_quiet, take),
            Among::AllBut(at_rest) => self.each_not_at_rest(at_rest, take),
            Among::Only(folders, simple) => {
                let all = folders.iter().zip(self.read_each(folders, Contents::without_files));
                for (folder, contents) in all {
                    let is_simple = contents.is_whole() && contents.histories.len() == 1;
                    simple.extend(is_simple.then(|| folder.clone()));
                    take(contents);
                }
                Some(())
            }
        };
        if done.is_some() {
            return Ok(self.warnings.clone());
        }
        if let Among::AllBut(at_rest) = among {
            *at_rest = AtRest::default();
        }
        let (folders, misnamed) = self.folders()?;
        self.read_each(&Vec::from_iter(folders), Contents::without_files).for_each(take);
        Ok(misnamed)
    }

    /// The history of each task that can be read.
    pub(crate) fn histories(&self, among: Among<'_>) -> Vec<History> {
        let mut all = Vec::new();
        let _ = self.each_folder(among, &mut |contents| all.extend(contents.histories));
        all.retain(|history| !history.is_removed());
        all
    }

    /// Leaves out the folders that the index `name` knows to pass `test`. `None` if there is no index.
    fn each_but(
        &self,
        name: &str,
        test: fn(Rules<'a>, &History) -> bool,
        take: Take<'_>,
    ) -> Option<()> {
        let rules = self.rules?;
        let mut index = self.index(&self.marks()?, name, self.premises(rules))?;
        let folders = index.unknown();
        for (task, contents) in
            folders.iter().zip(self.read_each(&folders, Contents::without_files))
        {
            if contents.is_whole() && contents.live().all(|history| test(rules, history)) {
                index.confirm(task, ());
            }
            take(contents);
        }
        index.save();
        Some(())
    }

    fn each_not_at_rest(&self, at_rest: &mut AtRest, take: Take<'_>) -> Option<()> {
        let rules = self.rules?;
        let (folders, marks): (Vec<_>, Vec<_>) =
            at_rest.outdate(&self.marks()?, self.premises(rules)).into_iter().unzip();
        for (mark, contents) in
            marks.into_iter().zip(self.read_each(&folders, Contents::without_files))
        {
            mark.inspect(|mark| at_rest.note(rules, *mark, &contents));
            take(contents);
        }
        Some(())
    }

    /// All that decides whether a task is left out, beside its events.
    pub(super) fn premises(&self, Rules { registry, config }: Rules<'_>) -> String {
        let routes: Vec<_> = registry.all_routes().collect();
        format!("{:?}", (routes, config.enforce_gates, self.renames()))
    }
}
