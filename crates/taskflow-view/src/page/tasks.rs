//! The tasks, as the page shows them.

use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};
use taskflow_project::tasks::TaskReport;
use taskflow_project::{Error, Workspace};
use taskflow_schema::{Diagnostic, Value};

use super::{Card, HiddenIds, masked};

/// Every task with its history, and the warnings about damaged task files.
#[derive(Debug, Default)]
pub struct TaskList {
    reports: Vec<TaskReport>,
    /// Those that an embedder gave, of which nothing more is known.
    cards: Vec<Card>,
    warnings: Vec<Diagnostic>,
    hidden_ids: HiddenIds,
}

impl TaskList {
    /// Those of `workspace`.
    pub fn of(workspace: &Workspace) -> Result<Self, Error> {
        let board = workspace.tasks().list()?;
        let hidden_ids = HiddenIds::among(&board.tasks);
        Ok(Self { reports: board.tasks, cards: Vec::new(), warnings: board.warnings, hidden_ids })
    }

    /// The ids among them that the page knows by stand-ins.
    pub fn hidden_ids(&self) -> &HiddenIds {
        &self.hidden_ids
    }

    pub(super) fn add(&mut self, cards: impl IntoIterator<Item = Card>, warnings: &[Diagnostic]) {
        self.cards.extend(cards);
        self.warnings.extend_from_slice(warnings);
    }

    /// The ids, as they are shown, of those that have documents.
    pub(super) fn with_documents(&self) -> impl Iterator<Item = String> {
        let tasks = self.reports.iter().map(|report| &report.task);
        tasks
            .filter(|task| !task.docs.is_empty())
            .map(|task| self.hidden_ids.shown_text(task.id.as_str()))
    }

    /// As `task show --json` gives it, but `next` has ids as in a [`Card`], and `turns` the rest.
    fn shown(&self, report: &TaskReport) -> Value {
        let mut task = self.hidden_ids.shown(report).into_object();
        let agents = report.next.iter().map(|next| next.agent.as_str()).collect();
        let turns = task.insert("next".to_owned(), agents).unwrap_or_default();
        task.insert("turns".to_owned(), turns);
        task.insert("hasHiddenId".to_owned(), report.secret_in_id.is_some().into());
        task.into()
    }
}

/// `tasks` and `taskWarnings`.
impl Serialize for TaskList {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        /// Masks one task at a time, so that a long list is never held twice.
        struct Tasks<'a>(&'a TaskList);

        impl Serialize for Tasks<'_> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let reports = self.0.reports.iter().map(|report| self.0.shown(report));
                serializer.collect_seq(reports.chain(self.0.cards.iter().map(masked)))
            }
        }

        let mut fields = serializer.serialize_struct("TaskList", 2)?;
        fields.serialize_field("tasks", &Tasks(self))?;
        fields.serialize_field("taskWarnings", &self.hidden_ids.shown(&self.warnings))?;
        fields.end()
    }
}
