//! What can be read about one task, and the copying of its events.

use std::time::SystemTime;

use taskflow_fs::Lock;
use taskflow_schema::Subcommand::Task;
use taskflow_schema::{Code, Diagnostic, DocName, hint, near_miss};

use crate::decide::document_name;
use crate::error::TaskError;
use crate::event::{Recorded, to_the_second};
use crate::next::{NextTask, most_urgent};
use crate::state::TaskReport;
use crate::store::{Found, Gathered};
use crate::tasks::Tasks;

/// One version of a document, with where it came from.
#[derive(Debug, Clone)]
pub struct DocumentVersion {
    /// The document.
    pub name: DocName,
    /// Its text.
    pub text: String,
    /// When it was stored, or `None` for a Markdown file in the task's folder that the next move
    /// will store.
    pub time: Option<String>,
    /// Git's `user.name` where it was stored.
    pub user: Option<String>,
}

/// A document as it was approved, and as it is now.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct DocumentChange {
    /// The document.
    pub name: DocName,
    /// The approved text. It is empty if there was none, or this clone lacks it.
    pub approved: String,
    /// The newest text.
    pub present: String,
}

impl Tasks<'_> {
    /// The task with this id.
    pub fn show(&self, id: &str) -> Result<TaskReport, TaskError> {
        let store = self.store();
        let found = store.find(id)?;
        let mut report = store.report(self.rules, &found);
        if self.compares_content {
            store.mark_current(&mut report, &found.history);
        }
        if found.history.landing().is_some()
            && let Ok(Some(git)) = store.git()
        {
            report.warnings.extend(git.late_commits(&found.history).ok().flatten());
        }
        Ok(report)
    }

    /// The most urgent, then oldest, task that `agent`, or any agent, can take now: one that is
    /// open and unblocked, waits for no person, and has no claim or an abandoned one.
    pub fn next(&self, agent: Option<&str>) -> Result<NextTask, TaskError> {
        let next = most_urgent(&self.store(), self.rules, agent, &|it| !it.waiting)?;
        if next.report.task.evidence.is_empty() {
            return Ok(next);
        }
        Ok(NextTask { report: self.show(next.report.task.id.as_str())?, ..next })
    }

    /// The documents that have changed since a person approved them, and so keep a gate closed.
    pub fn changed_since_approval(&self, id: &str) -> Result<Vec<DocumentChange>, TaskError> {
        let store = self.store();
        let Found { history, contents, .. } = &store.find(id)?;
        let changed = self.rules.standing(history).map(|it| it.changed).unwrap_or_default();
        let text = |event: Option<&Recorded>| {
            event.map_or(Ok(String::new()), |it| store.text(contents, it))
        };
        let changes = changed.into_iter().map(|it| {
            Ok(DocumentChange {
                name: it.name.clone(),
                approved: text(it.approved)?,
                present: text(it.newest)?,
            })
        });
        changes.collect()
    }

    /// The newest version of the document `name`, from whichever worktree stored it.
    pub fn doc(&self, id: &str, name: &str) -> Result<String, TaskError> {
        let (store, name) = (self.store(), document_name(name)?);
        let found = store.find(id)?;
        let loose = store.loose(&found, &mut Vec::new()).into_iter().find(|(it, _)| *it == name);
        if let (None, Some(event)) = (&loose, found.history.newest_version(&name)) {
            return Ok(store.text(&found.contents, event)?);
        }
        let loose = loose.or_else(|| store.loose_elsewhere(&found, &name).pop());
        loose.map(|(_, text)| text).ok_or_else(|| {
            let (id, known) = (&found.id, found.history.documents().map(|(_, it)| &it.name));
            let help = match near_miss(name.as_str(), known) {
                Some(other) => hint![format!("Did you mean `{other}`?")],
                None => {
                    hint!["Store it with ", Task.with(format!("doc {id} {name} --set FILE")), "."]
                }
            };
            let message = format!("task `{id}` has no document `{name}`");
            Diagnostic::error(Code::UnknownDoc, message).help(help).into()
        })
    }

    /// Every version of every document of a task, oldest first.
    pub fn documents(&self, id: &str) -> Result<Vec<DocumentVersion>, TaskError> {
        let store = self.store();
        let found = store.find(id)?;
        let stored = found.history.documents().map(|(event, document)| {
            Ok(DocumentVersion {
                name: document.name.clone(),
                text: store.text(&found.contents, event)?,
                time: Some(to_the_second(&event.record.time)),
                user: event.record.user.clone(),
            })
        });
        let loose = store.loose(&found, &mut Vec::new()).into_iter();
        let loose =
            loose.map(|(name, text)| DocumentVersion { name, text, time: None, user: None });
        stored.chain(loose.map(Ok)).collect()
    }

    /// Copies into this working tree each event of a task that was written elsewhere, so that one
    /// commit can carry its whole record.
    pub fn gather(&self, id: &str, now: SystemTime) -> Result<Gathered, TaskError> {
        self.store_under_lock().catch_up();
        Lock::of(self.root).write_deciding_inside(|| {
            let store = self.store_under_lock();
            Ok(store.gathering(&store.find(id)?, now)?)
        })
    }
}
