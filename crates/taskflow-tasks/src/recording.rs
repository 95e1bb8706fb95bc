//! From a command to its events: decided first, and written once nothing can refuse them any more.

use std::time::SystemTime;

use taskflow_fs::{Lock, Transaction};
use taskflow_git::Repository;
use taskflow_schema::{Code, Diagnostic, TaskId};

use crate::command::{Actor, Command};
use crate::decide::{Case, Stamp, decide};
use crate::error::TaskError;
use crate::event::{ActorKind, EventFile};
use crate::facts::{self, Gathered};
use crate::link::Link;
use crate::store::{Contents, Found, Store, checkout_of};
use crate::tasks::Tasks;
use crate::work::Placement;

/// A command that is decided, and not yet recorded.
pub(crate) struct Decided {
    /// The task, with the new events in its history.
    pub(crate) found: Found,
    pub(crate) files: Vec<EventFile>,
    pub(crate) warnings: Vec<Diagnostic>,
    pub(crate) placement: Option<Placement>,
}

impl Decided {
    pub(crate) fn new_events(&self) -> (&TaskId, &[EventFile]) {
        (&self.found.history.key.task, &self.files)
    }

    pub(crate) fn writing(&self, store: &Store<'_>) -> Result<Transaction, TaskError> {
        Ok(store.writing(&self.found.history.key.task, &self.files)?)
    }
}

impl Tasks<'_> {
    /// Decides `command`, which is about `found` unless it opens a task. Nothing is changed.
    pub(crate) fn decided(
        &self,
        store: &Store<'_>,
        link: &mut Link<'_>,
        (command, found): (&Command<'_>, Option<Found>),
        now: SystemTime,
    ) -> Result<Decided, TaskError> {
        found.iter().try_for_each(|found| self.require_known(found))?;
        let rules = self.rules;
        let Gathered { facts, mut warnings, placement } =
            facts::gather(self, store, link, found.as_ref(), command)?;
        let case = found.as_ref().map(|Found { id, history, .. }| Case {
            id,
            history,
            rules,
            facts: &facts,
        });
        let mut decision = decide(command, case, rules, &facts)?;

        let (folder, history, contents) = match (found, command) {
            (Some(found), _) => {
                (found.history.key.task.clone(), Some(found.history), found.contents)
            }
            (None, Command::New { task }) => {
                (store.free_id(task.title, task.id.as_ref())?, None, Contents::default())
            }
            (None, _) => return Err(TaskError::NothingToDo),
        };
        let (history, files) = match history {
            Some(history) if decision.is_empty() => (history, Vec::new()),
            history => {
                let author = store.repository.as_ref().map(Repository::author).unwrap_or_default();
                let to = placement.as_ref().map(|placement| &placement.to);
                let stamp = Stamp {
                    time: format!("{:.9}", jiff::Timestamp::try_from(now).unwrap_or_default()),
                    actor: if self.actor == Actor::Person {
                        ActorKind::Person
                    } else {
                        ActorKind::Agent
                    },
                    user: author.user,
                    branch: to.map(|to| to.branch.to_string()).or(author.branch),
                    commit: to.map(|to| to.commit.to_string()).or(author.commit),
                    checkout: checkout_of(placement.as_ref().map_or(store.top(), |it| &it.top)),
                    former_ids: &|record| store.renames().former_ids(record),
                };
                decision.append_to(history, &folder, &stamp, rules, &facts)?
            }
        };
        warnings.append(&mut decision.warnings);
        let found = Found { id: history.key.id_among(&contents), history, contents };
        Ok(Decided { found, files, warnings, placement })
    }

    /// Writes the events of `decided`. The caller holds the clone's lock.
    pub(crate) fn record(&self, store: &Store<'_>, decided: &Decided) -> Result<(), TaskError> {
        Lock::of(self.root).commit(&decided.writing(store)?)?;
        let Found { history, contents, .. } = &decided.found;
        store.share_all(&history.key.task, contents, &decided.files);
        let Some(repository) = store.repository.as_ref().filter(|_| !decided.files.is_empty())
        else {
            return Ok(());
        };
        store.note_checkout();
        // A commit that a person has decided on must outlast an amend. Where git's folder is
        // read-only, the reflog keeps it for a while.
        let mut new = history.events.iter().rev().take(decided.files.len());
        let decision = new.find(|event| event.payload().is_decision());
        if let Some(change) = decision.and_then(|event| event.record.change.as_ref()) {
            let _ = repository.pin(&history.key.root.to_string(), &change.commit);
        }
        Ok(())
    }

    /// Refuses a task whose history is not the one that the caller, or this version, knows.
    fn require_known(&self, found: &Found) -> Result<(), TaskError> {
        if self.seen_events.is_some_and(|seen| seen != found.history.known().count()) {
            let message = format!("task `{}` has changed since you read it", found.id);
            let help = "Read it again, and then decide.";
            return Err(Diagnostic::error(Code::StaleRevision, message).help(help).into());
        }
        // An event in a newer format may have moved the task, so nothing is written after one.
        let newer = found.contents.damage.iter().find(|damage| damage.code == Code::NewerFormat);
        newer.map_or(Ok(()), |newer| Err(newer.clone().into()))
    }
}
