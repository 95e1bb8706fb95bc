//! A project's tasks, and the one entry through which any command changes them.

use std::cell::LazyCell;
use std::time::SystemTime;

use taskflow_fs::{Lock, Root};
use taskflow_git::Repository;
use taskflow_resolve::Registry;
use taskflow_schema::{Code, Config, Diagnostic, FlowId};

use crate::command::{Actor, Command};
use crate::decide::{Base, Case, Stamp, decide};
use crate::error::TaskError;
use crate::event::ActorKind;
use crate::state::{Rules, TaskReport};
use crate::store::{Contents, Found, Staleness, Store};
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
    base_rules: fn(&Root, &FlowId) -> Vec<Base>,
    /// Whether reports compare the results of checks with the files.
    pub(crate) compares_content: bool,
}

impl<'a> Tasks<'a> {
    /// The tasks in `root`, which move by the flows in `registry`. The caller counts as a person.
    pub fn new(root: &'a Root, registry: &'a Registry, config: &'a Config) -> Self {
        Self {
            root,
            rules: Rules { registry, config },
            actor: Actor::Person,
            seen_events: None,
            base_rules: |_, _| Vec::new(),
            compares_content: true,
        }
    }

    /// The same tasks, for another kind of caller.
    #[must_use]
    pub fn acting_as(self, actor: Actor) -> Self {
        Self { actor, ..self }
    }

    /// Holds each move to the rules that `base_rules` gives for its flow as well, so that a branch
    /// cannot skip a gate or a check that is newer than it. `Project::tasks` does this.
    #[must_use]
    pub fn also_bound_by(self, base_rules: fn(&Root, &FlowId) -> Vec<Base>) -> Self {
        Self { base_rules, ..self }
    }

    /// Spares [`list`](Self::list) a look at the working trees, for a caller that shows no result of
    /// a check. Every result then counts as stale.
    #[must_use]
    pub fn ignoring_checks(self) -> Self {
        Self { compares_content: false, ..self }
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
        let clone_lock = outside.lock_clone();
        let (found, files, mut report) = Lock::of(self.root).write_deciding_inside(|| {
            let (store, mut warnings) = (self.store_under_lock(), Vec::new());
            let found = self.subject(&store, command)?;
            let base = |flow: &FlowId| (self.base_rules)(self.root, flow);
            let facts =
                facts::gather(&store, rules, &base, found.as_ref(), command, &mut warnings)?;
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
                        actor: if self.actor == Actor::Person {
                            ActorKind::Person
                        } else {
                            ActorKind::Agent
                        },
                        user: author.user.clone(),
                        branch: author.branch.clone(),
                        commit: author.commit.clone(),
                        checkout: store.checkout(),
                        former_ids: &|record| store.renames().former_ids(record),
                    };
                    decision.append_to(history, &folder, &stamp, rules, &facts)?
                }
            };
            let found = Found { id: history.key.id_among(&contents), history, contents };
            let mut report = store.report(rules, &found);
            report.warnings.extend(warnings.into_iter().chain(decision.warnings));
            Ok((store.writing(&folder, &files)?, (found, files, report)))
        })?;
        let store = self.store_under_lock();
        store.share_all(&found.history.key.task, &found.contents, &files);
        if !files.is_empty() {
            store.note_checkout();
        }
        drop(clone_lock);
        Staleness::new(&store, rules.config).mark(&mut report.task, &found.history);
        Ok(report)
    }

    /// Opens a new store, which reads the events afresh.
    pub(crate) fn store(&self) -> Store<'a> {
        let mut store = self.store_under_lock();
        if store.catch_up() {
            store = self.store_under_lock();
            store.catch_up();
        }
        store
    }

    /// Like [`store`](Self::store), without the part that takes the clone's lock.
    pub(crate) fn store_under_lock(&self) -> Store<'a> {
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
