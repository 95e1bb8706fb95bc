//! From a command to its events: decided first, and written once nothing can refuse them any more.

use std::time::SystemTime;

use camino::Utf8Path;
use taskflow_fs::{Lock, Transaction};
use taskflow_git::Author;
use taskflow_schema::{Code, Diagnostic, TaskId};

use crate::command::{Actor, Command};
use crate::decide::{Case, Decision, Facts, Stamp, adoption, decide};
use crate::error::TaskError;
use crate::event::{ActorKind, EventFile};
use crate::facts::{self, Gathered};
use crate::link::Link;
use crate::state::Rules;
use crate::store::{Contents, Found, FreeIds, Store, checkout_of};
use crate::tasks::Tasks;
use crate::work::Placement;

/// A command that is decided, and not yet recorded.
pub(crate) struct Decided {
    /// The task, with the new events in its history.
    pub(crate) found: Found,
    pub(crate) files: Vec<EventFile>,
    pub(crate) warnings: Vec<Diagnostic>,
    pub(crate) placement: Option<Placement>,
    /// The task that it has become a part of, which records that too.
    parent: Option<Box<Decided>>,
}

impl Decided {
    pub(crate) fn of(found: Found, files: Vec<EventFile>, warnings: Vec<Diagnostic>) -> Self {
        Self { found, files, warnings, placement: None, parent: None }
    }

    /// The same, with the events of a further `decision` about its task.
    pub(crate) fn followed_by(
        mut self,
        decision: &Decision,
        stamp: &Stamp<'_>,
        rules: Rules<'_>,
    ) -> Result<Self, TaskError> {
        let folder = self.found.history.key.task.clone();
        let (history, files) = decision.append_to(
            Some(self.found.history),
            &folder,
            stamp,
            rules,
            &Facts::default(),
        )?;
        self.found.history = history;
        self.files.extend(files);
        Ok(self)
    }

    pub(crate) fn new_events(&self) -> impl Iterator<Item = (&TaskId, &[EventFile])> {
        self.with_parent().map(|it| (&it.found.history.key.task, &it.files[..]))
    }

    pub(crate) fn writing_all(all: &[Self], store: &Store<'_>) -> Result<Transaction, TaskError> {
        let mut transaction = Transaction::default();
        for (task, files) in all.iter().flat_map(Self::new_events) {
            transaction.append(store.writing(task, files)?);
        }
        Ok(transaction)
    }

    /// The parent comes first, since a kill must not leave a subtask that it does not know of.
    fn with_parent(&self) -> impl Iterator<Item = &Self> {
        self.parent.as_deref().into_iter().chain([self])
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
        let Gathered { facts, mut warnings, placement, top } =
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
                let mut ids = FreeIds::new(store);
                let id = match &task.id {
                    Some(id) => ids.reserve(id).map(|()| id.clone())?,
                    None => ids.like(task.title)?,
                };
                (id, None, Contents::default())
            }
            (None, _) => return Err(TaskError::NothingToDo),
        };
        let history = match history {
            Some(history) if decision.is_empty() => {
                let found = Found { id: history.key.id_among(&contents), history, contents };
                warnings.append(&mut decision.warnings);
                return Ok(Decided { placement, ..Decided::of(found, Vec::new(), warnings) });
            }
            history => history,
        };
        let mut stamp = self.stamp(store, top.as_deref().unwrap_or(store.top()), now);
        if let Some(Placement { to, .. }) = &placement {
            (stamp.branch, stamp.commit) =
                (Some(to.branch.to_string()), Some(to.commit.to_string()));
        }
        let (history, files) = decision.append_to(history, &folder, &stamp, rules, &facts)?;
        let parent = facts.parent.as_ref().and_then(|key| store.read(&key.task).into_task(key));
        let parent = parent.map(|found| {
            self.having_seen(None).require_known(&found)?;
            let adopted = adoption(std::slice::from_ref(&history.key));
            Decided::of(found, Vec::new(), Vec::new())
                .followed_by(&adopted, &stamp, rules)
                .map(Box::new)
        });
        warnings.append(&mut decision.warnings);
        let parent = parent.transpose()?;
        let found = Found { id: history.key.id_among(&contents), history, contents };
        Ok(Decided { found, files, warnings, placement, parent })
    }

    /// What the events say that are written `now` for the worktree at `top`, which need not exist yet.
    pub(crate) fn stamp<'s>(
        &self,
        store: &'s Store<'s>,
        top: &Utf8Path,
        now: SystemTime,
    ) -> Stamp<'s> {
        let other =
            store.repository.as_ref().filter(|_| top != store.top()).and_then(|it| it.sibling(top));
        let Author { user, branch, commit } =
            other.map_or_else(|| store.author().clone(), |it| it.author());
        let mut stamp = Stamp {
            time: String::new(),
            actor: if self.actor == Actor::Person { ActorKind::Person } else { ActorKind::Agent },
            user,
            branch,
            commit,
            checkout: checkout_of(top),
            former_ids: Box::new(|record| store.renames().former_ids(record)),
        };
        stamp.set_time(now);
        stamp
    }

    /// Writes the events of `decided`. The caller holds the clone's lock.
    pub(crate) fn record(&self, store: &Store<'_>, decided: &Decided) -> Result<(), TaskError> {
        self.record_all(store, std::slice::from_ref(decided))?;
        let history = &decided.found.history;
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

    /// Writes the events of `all` in one transaction. The caller holds the clone's lock.
    pub(crate) fn record_all(&self, store: &Store<'_>, all: &[Decided]) -> Result<(), TaskError> {
        Lock::of(self.root).commit(&Decided::writing_all(all, store)?)?;
        for Decided { found, files, .. } in all.iter().flat_map(Decided::with_parent) {
            store.share_all(&found.history.key.task, &found.contents, files);
        }
        Ok(())
    }

    /// Refuses a task whose history is not the one that the caller, or this version, knows.
    pub(crate) fn require_known(&self, found: &Found) -> Result<(), TaskError> {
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
