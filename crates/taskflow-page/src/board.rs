//! The summaries of all tasks, of which a page is sent only those that it lacks.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};
use taskflow_project::{Error, Workspace};
use taskflow_schema::Diagnostic;

use crate::summary::Summary;
use crate::{HiddenIds, Masked};

/// A project's tasks as they were at the last update, and the edition at which each last changed.
#[derive(Debug, Default)]
pub struct Board {
    edition: u64,
    /// By the id that is shown. A task that has gone stays, without a summary.
    rows: BTreeMap<String, (u64, Option<Box<RawValue>>)>,
    warnings: Vec<Masked<Diagnostic>>,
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
    /// Reads the tasks of `workspace` as a new edition.
    pub fn update(&mut self, workspace: &Workspace) -> Result<(), Error> {
        let listed = workspace.tasks().ignoring_checks().list()?;
        let hidden_ids = HiddenIds::among(&listed.tasks);
        self.warnings = listed.warnings.iter().map(|it| hidden_ids.shown(it)).collect();
        self.edition += 1;
        let summaries = listed.tasks.iter().map(|report| {
            let json = to_raw_value(&hidden_ids.shown(&Summary::of(report)));
            (hidden_ids.shown_text(report.task.id.as_str()), json.expect("a summary is plain data"))
        });
        let mut summaries: BTreeMap<_, _> = summaries.collect();
        for (id, row) in &mut self.rows {
            let present = summaries.remove(id);
            if present.as_deref().map(RawValue::get) != row.1.as_deref().map(RawValue::get) {
                *row = (self.edition, present);
            }
        }
        self.rows.extend(summaries.into_iter().map(|(id, json)| (id, (self.edition, Some(json)))));
        Ok(())
    }

    /// What a page lacks that has `edition`. One that has nothing says 0.
    pub fn since(&self, edition: u64) -> BoardNews<'_> {
        let newer = || self.rows.iter().filter(|(_, (changed_at, _))| *changed_at > edition);
        BoardNews {
            edition: self.edition,
            changed: newer().filter_map(|(_, (_, json))| json.as_deref()).collect(),
            removed: newer().filter(|(_, (_, json))| json.is_none()).map(|it| &**it.0).collect(),
            task_warnings: &self.warnings,
        }
    }
}
