//! A project's tasks, and the one entry through which any command changes them.

use std::cell::LazyCell;
use std::time::SystemTime;

use taskflow_fs::{Lock, Root};
use taskflow_git::Repository;
use taskflow_resolve::Registry;
use taskflow_schema::{Code, Config, Diagnostic};

use crate::command::{Actor, Command};
use crate::decide::{Case, Stamp, decide};
use crate::error::TaskError;
use crate::state::{Rules, TaskReport};
use crate::store::{Contents, Found, Store};
use crate::{facts, next};

/// The tasks of a project: those in its `.taskflow/tasks/`, and those that the other worktrees of
/// its clone have.
#[derive(Debug, Clone, Copy)]
pub struct Tasks<'a> {
    pub(crate) root: &'a Root,
    pub(crate) rules: Rules<'a>,
    pub(crate) actor: Actor,
    /// How many events the caller has seen in the history of the task that it changes.
    seen_events: Option<usize>,
}

impl<'a> Tasks<'a> {
    /// The tasks in `root`, which move by the flows in `registry`. The caller counts as a person.
    pub fn new(root: &'a Root, registry: &'a Registry, config: &'a Config) -> Self {
        Self { root, rules: Rules { registry, config }, actor: Actor::Person, seen_events: None }
    }

    /// The same tasks, for another kind of caller.
    #[must_use]
    pub fn acting_as(self, actor: Actor) -> Self {
        Self { actor, ..self }
    }

    /// Refuses to change a task whose history no longer has `events` entries, so that a person
    /// never decides on a state that they have not seen.
    #[must_use]
    pub fn having_seen(self, events: Option<usize>) -> Self {
        Self { seen_events: events, ..self }
    }

    /// Carries out `command`: takes the clone's lock, reads the task and the facts that the command
    /// needs, decides, and records the events. A refused command changes nothing.
    pub fn apply(&self, command: &Command<'_>, now: SystemTime) -> Result<TaskReport, TaskError> {
        self.actor.may(command.verb(), command.task(), command.is_forced())?;
        let (outside, rules) = (self.store(), self.rules);
        let author = LazyCell::new(|| {
            outside.repository.as_ref().map(Repository::author).unwrap_or_default()
        });
        let _clone_lock = outside.lock_clone();
        let (found, files, report) = Lock::of(self.root).write_deciding_inside(|| {
            let (store, mut warnings) = (self.store(), Vec::new());
            let found = self.subject(&store, command)?;
            let facts = facts::gather(&store, rules, found.as_ref(), command, &mut warnings)?;
            let case = found.as_ref().map(|Found { id, history, .. }| Case {
                id,
                history,
                rules,
                facts: &facts,
            });
            let decision = decide(command, case, rules, &facts)?;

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
                    let stamp = Stamp {
                        time: format!("{:.9}", jiff::Timestamp::try_from(now).unwrap_or_default()),
                        user: author.user.clone(),
                        branch: author.branch.clone(),
                        commit: author.commit.clone(),
                        checkout: store.checkout(),
                        former_ids: &|record| store.renames().former_ids(record),
                    };
                    decision.append_to(history, &folder, &stamp, rules)?
                }
            };
            let found = Found { id: history.key.id_among(&contents), history, contents };
            let mut report = store.report(rules, &found);
            report.warnings.extend(warnings.into_iter().chain(decision.warnings));
            Ok((store.writing(&folder, &files)?, (found, files, report)))
        })?;
        self.store().share_all(&found.history.key.task, &found.contents, &files);
        Ok(report)
    }

    /// Opens a new store, which reads the events afresh.
    pub(crate) fn store(&self) -> Store<'a> {
        Store::open(self.root, self.rules.registry)
    }

    /// The task that `command` is about, unless it opens one.
    fn subject(
        &self,
        store: &Store<'_>,
        command: &Command<'_>,
    ) -> Result<Option<Found>, TaskError> {
        let found = match (command.task(), command) {
            (Some(id), _) => store.find(id)?,
            (None, Command::Start { agent, .. }) => {
                store.find(next::most_urgent(store, self.rules, *agent)?.report.task.id.as_str())?
            }
            (None, _) => return Ok(None),
        };
        if self.seen_events.is_some_and(|seen| seen != found.history.known().count()) {
            let message = format!("task `{}` has changed since you read it", found.id);
            let help = "Read it again, and then decide.";
            return Err(Diagnostic::error(Code::StaleRevision, message).help(help).into());
        }
        // An event in a newer format may have moved the task, so nothing is written after one.
        match found.contents.damage.iter().find(|damage| damage.code == Code::NewerFormat) {
            Some(newer) => Err(newer.clone().into()),
            None => Ok(Some(found)),
        }
    }
}
