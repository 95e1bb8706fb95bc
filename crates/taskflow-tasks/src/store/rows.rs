//! Remembers what a list shows of each task, where that follows from the task's events alone.

use std::any::type_name;
use std::collections::BTreeSet;

use serde::Serialize;
use serde::de::DeserializeOwned;
use taskflow_schema::Diagnostic;

use super::places::Store;
use super::settled::Among;
use crate::error::TaskError;
use crate::state::{Rules, TaskReport, Ties};

impl Store<'_> {
    /// The `row` of each task, in any order, and the warnings about damaged files. A task that has
    /// warnings of its own is always read.
    pub(crate) fn rows<Row: Serialize + DeserializeOwned>(
        &self,
        rules: Rules<'_>,
        row: &mut dyn FnMut(TaskReport) -> Row,
    ) -> Result<(Vec<Row>, Vec<Diagnostic>), TaskError> {
        // These marks differ between worktrees, which would push each other's out of one file.
        let premises = (self.premises(rules), type_name::<Row>(), self.top());
        let marks = self.marks().and_then(|marks| self.with_files(&marks));
        let mut index = marks.and_then(|marks| self.index(&marks, "rows", premises));
        let (unknown, mut simple) = (index.as_ref().map(|it| it.unknown()), BTreeSet::new());
        let among = unknown.as_ref().map_or(Among::All, |it| Among::Only(it, &mut simple));
        let mut read = Vec::new();
        let warnings = self.each_task(rules, among, &mut |report, history| {
            let stands_alone = report.warnings.is_empty()
                && history.claim().is_none()
                && history.branch().is_none()
                && history.ties() == Ties::default();
            read.push((stands_alone.then(|| history.key.task.clone()), row(report)));
        })?;
        let rows = read.into_iter().filter_map(|(task, row)| match (&mut index, task) {
            (Some(index), Some(task)) if simple.contains(&task) => index.confirm(&task, row),
            _ => Some(row),
        });
        let mut rows = Vec::from_iter(rows);
        rows.extend(index.into_iter().flat_map(|index| index.save()));
        Ok((rows, warnings))
    }
}
