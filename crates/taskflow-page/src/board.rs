//! The summaries of all tasks, of which a page is sent only those that it lacks.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};
use taskflow_project::tasks::AtRest;
use taskflow_project::{Error, Workspace};
use taskflow_schema::{Diagnostic, TaskId};

use crate::summary::Summary;
use crate::{HiddenIds, Masked};

/// A project's tasks as they were at the last update, and the edition at which each last changed.
#[derive(Debug, Default)]
pub struct Board {
    edition: u64,
    /// By the id that is shown. A task that has gone stays, without a summary.
    rows: BTreeMap<String, Row>,
    at_rest: AtRest,
    hidden_ids: HiddenIds,
    warnings: Vec<Masked<Diagnostic>>,
}

#[derive(Debug)]
struct Row {
    id: TaskId,
    changed_at: u64,
    summary: Option<Box<RawValue>>,
}

/// What has changed in a board since some edition.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct BoardNews<'a> {
    edition: u64,
    #[cfg_attr(feature = "wire-types", schemars(with = "Vec<Summary<'static>>"))]
    changed: Vec<&'a RawValue>,
    removed: Vec<&'a str>,
    task_warnings: &'a [Masked<Diagnostic>],
}

impl Board {
    /// Has the next update read the finished tasks too, as it must after a change of definitions.
    pub fn outdate(&mut self) {
        self.at_rest = AtRest::default();
    }

    /// Reads the tasks of `workspace` as a new edition.
    pub fn update(&mut self, workspace: &Workspace) -> Result<(), Error> {
        let tasks = workspace.tasks().ignoring_checks();
        let mut listed = tasks.list_news(&mut self.at_rest)?;
        if self.edition > 0 && HiddenIds::among(&listed.tasks) != self.hidden_ids {
            self.outdate();
            listed = tasks.list_news(&mut self.at_rest)?;
        }
        self.hidden_ids = HiddenIds::among(&listed.tasks);
        self.edition += 1;
        let (hidden_ids, changed_at) = (&self.hidden_ids, self.edition);
        self.warnings = listed.warnings.iter().map(|it| hidden_ids.shown(it)).collect();
        let rows = listed.tasks.into_iter().map(|report| {
            let json = to_raw_value(&hidden_ids.shown(&Summary::of(&report)));
            let (id, summary) = (report.task.id, Some(json.expect("a summary is plain data")));
            (hidden_ids.shown_text(id.as_str()), Row { id, changed_at, summary })
        });
        let mut rows: BTreeMap<_, _> = rows.collect();
        for (shown, row) in &mut self.rows {
            let present = match rows.remove(shown) {
                None if self.at_rest.contains(&row.id) => continue,
                present => present.and_then(|row| row.summary),
            };
            if present.as_deref().map(RawValue::get) != row.summary.as_deref().map(RawValue::get) {
                (row.changed_at, row.summary) = (changed_at, present);
            }
        }
        self.rows.append(&mut rows);
        Ok(())
    }

    /// What a page lacks that has `edition`. One that has nothing says 0.
    pub fn since(&self, edition: u64) -> BoardNews<'_> {
        let newer = || self.rows.iter().filter(|(_, row)| row.changed_at > edition);
        BoardNews {
            edition: self.edition,
            changed: newer().filter_map(|(_, row)| row.summary.as_deref()).collect(),
            removed: newer().filter(|(_, row)| row.summary.is_none()).map(|it| &**it.0).collect(),
            task_warnings: &self.warnings,
        }
    }
}
