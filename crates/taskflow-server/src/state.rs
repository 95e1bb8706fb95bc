//! The project as it was last read, and counters that say when that is out of date.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use taskflow_page::{Definitions, HiddenIds, Report, ServerStatus, TaskList};
use taskflow_project::fs::Root;
use taskflow_project::install::Digest;
use taskflow_project::schema::{Code, Diagnostic};
use taskflow_project::{Concern, Error, Workspace};
use tokio::sync::watch;

use crate::landings::Landings;
use crate::reply::Json;

#[derive(Debug)]
pub(crate) struct Live {
    pub(crate) root: Root,
    pub(crate) landings: Landings,
    key: String,
    is_offline: AtomicBool,
    status: watch::Sender<ServerStatus>,
    /// Reads wait for this, since a change before the watcher starts would go unseen.
    may_read: OnceLock<()>,
    workspace: Cache<Arc<Workspace>>,
    definitions: Cache<Json>,
    tasks: Cache<ShownTasks>,
    health: Cache<Json>,
}

/// The list of tasks, as it was last sent.
#[derive(Debug, Clone)]
pub(crate) struct ShownTasks {
    pub(crate) json: Json,
    hidden_ids: HiddenIds,
    has_evidence: bool,
}

/// A value, with the counter at which it was made.
#[derive(Debug)]
struct Cache<T>(Mutex<Option<(u64, T)>>);

impl Live {
    pub(crate) fn new(root: Root) -> Self {
        let key = Digest::of_file(root.path().as_str().as_bytes()).short();
        Self {
            status: watch::Sender::new(ServerStatus {
                key: key.clone(),
                ..ServerStatus::default()
            }),
            root,
            landings: Landings::default(),
            key,
            is_offline: AtomicBool::new(false),
            may_read: OnceLock::new(),
            workspace: Cache::empty(),
            definitions: Cache::empty(),
            tasks: Cache::empty(),
            health: Cache::empty(),
        }
    }

    /// Hexadecimal digits that stand for the project's folder.
    pub(crate) fn key(&self) -> &str {
        &self.key
    }

    pub(crate) fn is_offline(&self) -> bool {
        self.is_offline.load(Ordering::Relaxed)
    }

    pub(crate) fn set_offline(&self, is_offline: bool) {
        self.is_offline.store(is_offline, Ordering::Relaxed);
    }

    pub(crate) fn subscribe(&self) -> watch::Receiver<ServerStatus> {
        self.status.subscribe()
    }

    /// Moves the counters of the parts that depend on `concerns`, so that each is read again.
    pub(crate) fn outdate(&self, concerns: impl IntoIterator<Item = Concern>) {
        self.status.send_if_modified(|status| {
            let mut is_news = false;
            for concern in concerns {
                let (definitions, tasks, health) = match concern {
                    Concern::Definitions => (1, 1, 1),
                    Concern::Tasks => (0, 1, 0),
                    Concern::Installed => (0, 0, 1),
                    Concern::Worktrees => continue,
                };
                status.definitions += definitions;
                status.tasks += tasks;
                status.health += health;
                is_news = true;
            }
            is_news
        });
    }

    pub(crate) fn allow_reading(&self) {
        self.may_read.get_or_init(|| ());
    }

    pub(crate) fn warn(&self, warning: Diagnostic) {
        self.status.send_modify(|status| status.warning = Some(warning));
    }

    /// Shows `warning` about a remote until the next call. One about the watcher is not replaced.
    pub(crate) fn warn_of_remote(&self, warning: Option<Diagnostic>) {
        self.status.send_if_modified(|status| {
            let is_free = status.warning.as_ref().is_none_or(|it| it.code != Code::Unwatched);
            is_free && std::mem::replace(&mut status.warning, warning.clone()) != warning
        });
    }

    /// The cached project, for reading only. A write opens it afresh, since the watcher may
    /// not have seen a change yet.
    pub(crate) fn workspace(&self) -> Result<Arc<Workspace>, Error> {
        self.may_read.wait();
        let counter = self.status.borrow().definitions;
        self.workspace.at(counter, || Ok(Arc::new(self.root.clone().try_into()?)))
    }

    pub(crate) fn definitions(&self) -> Result<Json, Error> {
        let counter = self.status.borrow().definitions;
        self.definitions.at(counter, || Ok(Json::of(&Definitions::of(&*self.workspace()?))))
    }

    pub(crate) fn tasks(&self) -> Result<ShownTasks, Error> {
        // No counter moves when an edit to the code makes the result of a check stale.
        if self.tasks.last().is_some_and(|last| last.has_evidence) {
            self.tasks.clear();
        }
        let counter = self.status.borrow().tasks;
        self.tasks.at(counter, || {
            let list = TaskList::of(&*self.workspace()?)?;
            let (hidden_ids, has_evidence) = (list.hidden_ids().clone(), list.has_evidence());
            Ok(ShownTasks { json: Json::of(&list), hidden_ids, has_evidence })
        })
    }

    /// The hidden ids of the last list of tasks, since the page has its ids from that list.
    pub(crate) fn hidden_ids(&self) -> HiddenIds {
        let last = self.tasks.last().or_else(|| self.tasks().ok());
        last.map(|last| last.hidden_ids).unwrap_or_default()
    }

    pub(crate) fn health(&self) -> Result<Json, Error> {
        let counter = self.status.borrow().health;
        self.health.at(counter, || Ok(Json::of(&Report::of(self.workspace()?.health()))))
    }
}

impl<T: Clone> Cache<T> {
    fn empty() -> Self {
        Self(Mutex::new(None))
    }

    /// Callers wait for each other, so that a value is made once however many tabs ask for it.
    fn at(&self, counter: u64, make: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
        let mut slot = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        // The old value goes first, or a large project would be in memory twice.
        slot.take_if(|(made_at, _)| *made_at < counter);
        match &*slot {
            Some((_, value)) => Ok(value.clone()),
            None => Ok(slot.insert((counter, make()?)).1.clone()),
        }
    }

    fn clear(&self) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).take();
    }

    fn last(&self) -> Option<T> {
        let slot = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        slot.as_ref().map(|(_, value)| value.clone())
    }
}
