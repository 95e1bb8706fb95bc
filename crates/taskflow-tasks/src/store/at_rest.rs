//! What spares a live view from reading the same finished tasks after every change.

use std::collections::{BTreeMap, HashMap};

use taskflow_schema::TaskId;

use super::contents::Contents;
use super::marks::{Mark, Marks};
use crate::state::{Rules, Ties};

/// The finished tasks that a caller has been given, and whose reports have not changed since.
///
/// Make a new one when the project's definitions change.
#[derive(Debug, Default)]
pub struct AtRest {
    /// Each with its mark, and the folders that its report depends on.
    tasks: BTreeMap<TaskId, (Mark, Vec<TaskId>)>,
    premises: String,
}

impl AtRest {
    /// Whether the task `id` is among them.
    pub fn contains(&self, id: &TaskId) -> bool {
        self.tasks.contains_key(id)
    }

    /// Forgets the tasks that may have changed, and gives all folders that are to be read.
    pub(super) fn outdate(
        &mut self,
        marks: &Marks,
        premises: String,
    ) -> BTreeMap<TaskId, Option<Mark>> {
        let present: HashMap<_, _> = marks.iter().collect();
        let holds = self.premises == premises;
        self.premises = premises;
        self.tasks.retain(|id, (mark, _)| holds && present.get(id.as_str()) == Some(&Some(*mark)));

        let mut dependents = BTreeMap::<_, Vec<_>>::new();
        for (id, (_, relatives)) in &self.tasks {
            for relative in relatives {
                dependents.entry(relative.clone()).or_default().push(id.clone());
            }
        }
        let mut changed =
            Vec::from_iter(dependents.keys().filter(|it| !self.contains(it)).cloned());
        while let Some(id) = changed.pop() {
            self.tasks.remove(&id);
            changed.extend(dependents.remove(&id).into_iter().flatten());
        }
        let others = marks.iter().filter(|(name, _)| !self.tasks.contains_key(*name));
        others.filter_map(|(name, mark)| Some((name.parse().ok()?, mark))).collect()
    }

    /// Notes the `contents` of a folder that had `mark` before it was read, if they are at rest.
    pub(super) fn note(&mut self, rules: Rules<'_>, mark: Mark, contents: &Contents) {
        if let [task] = &contents.histories[..]
            && contents.is_whole()
            && !task.is_removed()
            && task.branch().is_none()
            && rules.is_settled(task)
        {
            let Ties { after, parent, children } = task.ties();
            let relatives = after.into_iter().chain(parent).chain(children).map(|key| key.task);
            self.tasks.insert(task.key.task.clone(), (mark, relatives.collect()));
        }
    }
}
