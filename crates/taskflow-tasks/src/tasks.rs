//! A project's tasks, and who asks for them.

use camino::Utf8Path;
use taskflow_fs::Root;
use taskflow_resolve::Registry;
use taskflow_schema::Config;

use crate::command::Actor;
use crate::link::{Link, Purpose};
use crate::reading::Reading;
use crate::state::Rules;
use crate::store::Store;

/// Reads the definitions and the config of the project in a folder, if they load.
pub(crate) type Loader = fn(&Utf8Path) -> Option<(Registry, Config)>;

/// The tasks of a project: those in its `.taskflow/tasks/`, and those that the other worktrees of
/// its clone have.
#[derive(Debug, Clone, Copy)]
pub struct Tasks<'a> {
    pub(crate) root: &'a Root,
    pub(crate) rules: Rules<'a>,
    pub(crate) actor: Actor,
    /// How many events the caller has seen in the history of the task that it changes.
    pub(crate) seen_events: Option<usize>,
    /// The commit that the caller has been shown.
    pub(crate) shown_commit: Option<&'a str>,
    pub(crate) read: Option<&'a Reading>,
    pub(crate) loader: Option<Loader>,
    /// Whether reports compare the results of checks with the files.
    pub(crate) compares_content: bool,
    pub(crate) is_offline: bool,
    /// The runner that asks for its next task.
    pub(crate) returning: Option<&'a str>,
}

impl<'a> Tasks<'a> {
    /// The tasks in `root`, which move by the flows in `registry`. The caller counts as a person.
    pub fn new(root: &'a Root, registry: &'a Registry, config: &'a Config) -> Self {
        Self {
            root,
            rules: Rules { registry, config },
            actor: Actor::Person,
            seen_events: None,
            shown_commit: None,
            read: None,
            loader: None,
            compares_content: true,
            is_offline: false,
            returning: None,
        }
    }

    /// The same tasks, for another kind of caller.
    #[must_use]
    pub fn acting_as(self, actor: Actor) -> Self {
        Self { actor, ..self }
    }

    /// With `true`, no command uses the network. What it records goes out with a later sync.
    #[must_use]
    pub fn offline(self, is_offline: bool) -> Self {
        Self { is_offline, ..self }
    }

    /// The same tasks under the same rules, as the project's folder in another worktree has them.
    #[must_use]
    pub fn at(self, root: &'a Root) -> Self {
        Self { root, ..self }
    }

    /// Holds moves and landings to the rules of the base branch too, which `load` reads from a copy
    /// of its files. `Project::tasks` does this.
    #[must_use]
    pub fn bound_by_base(self, load: fn(&Utf8Path) -> Option<(Registry, Config)>) -> Self {
        Self { loader: Some(load), ..self }
    }

    /// Spares reports a look at the working trees, for a caller that shows no result of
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

    /// Refuses to approve, reject or land a task whose commit is no longer `commit`. A comment is on
    /// a line of that commit, and a review is about it.
    #[must_use]
    pub fn looking_at(self, commit: Option<&'a str>) -> Self {
        Self { shown_commit: commit, ..self }
    }

    /// The task `id` as this clone has it now, if it has it.
    pub fn reading(&self, id: &str) -> Option<Reading> {
        let store = self.store();
        Some(Reading::of(&store, self.rules, &store.lookup(id).ok()??))
    }

    /// Holds an approval to `reading`, and not to the moment of its own call. That is for one of
    /// several approvals, whose first sync brings news of them all.
    #[must_use]
    pub fn having_read(self, reading: Option<&'a Reading>) -> Self {
        Self { read: reading, ..self }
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
        let mut store = Store::open(self.root, self.rules);
        store.returning = self.returning;
        store
    }

    /// The way to the config's `taskRemote`, and to the remotes of branches.
    pub(crate) fn link<'s>(&self, store: &'s Store<'s>, purpose: Purpose) -> Link<'s>
    where
        'a: 's,
    {
        self.link_to(self.rules.config.task_remote.as_deref(), store, purpose)
    }

    pub(crate) fn link_to<'s>(
        &self,
        remote: Option<&'s str>,
        store: &'s Store<'s>,
        purpose: Purpose,
    ) -> Link<'s> {
        Link::new(store, remote, if self.is_offline { Purpose::Offline } else { purpose })
    }
}
