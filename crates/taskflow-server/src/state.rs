//! The project as it was last read, and counters that say when that is out of date.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use taskflow_page::{Board, Definitions, HiddenIds, Pending, Report, ServerStatus};
use taskflow_project::fs::Root;
use taskflow_project::schema::{Code, Diagnostic};
use taskflow_project::{Concern, Error, Workspace};
use tokio::sync::watch;

use crate::landings::Landings;
use crate::reply::Json;

#[derive(Debug)]
pub(crate) struct Live {
    pub(crate) root: Root,
    pub(crate) landings: Landings,
    is_offline: AtomicBool,
    status: watch::Sender<ServerStatus>,
    /// Reads wait for this, since a change before the watcher starts would go unseen.
    may_read: OnceLock<()>,
    workspace: Cache<Arc<Workspace>>,
    definitions: Cache<Json>,
    pending: Cache<Arc<Pending>>,
    /// With the counters of tasks and definitions at which it was last updated.
    board: Mutex<(Option<(u64, u64)>, Board)>,
    health: Cache<Json>,
}

/// A value, with the counter at which it was made.
#[derive(Debug)]
struct Cache<T>(Mutex<Option<(u64, T)>>);

impl Live {
    pub(crate) fn new(root: Root, status: watch::Sender<ServerStatus>) -> Self {
        Self {
            status,
            root,
            landings: Landings::default(),
            is_offline: AtomicBool::new(false),
            may_read: OnceLock::new(),
            workspace: Cache::empty(),
            definitions: Cache::empty(),
            pending: Cache::empty(),
            board: Mutex::default(),
            health: Cache::empty(),
        }
    }

    pub(crate) fn is_offline(&self) -> bool {
        self.is_offline.load(Ordering::Relaxed)
    }

    pub(crate) fn set_offline(&self, is_offline: bool) {
        self.is_offline.store(is_offline, Ordering::Relaxed);
    }

    /// Moves whenever a task or a branch may have changed.
    pub(crate) fn task_counter(&self) -> u64 {
        self.status.borrow().tasks
    }

    /// Moves the counters of the parts that depend on `concerns`, so that each is read again.
    pub(crate) fn outdate(&self, concerns: impl IntoIterator<Item = Concern>) {
        self.status.send_if_modified(|status| {
            let mut is_news = false;
            for concern in concerns {
                let (definitions, tasks, agents, health) = match concern {
                    Concern::Definitions => (1, 1, 1, 1),
                    Concern::Tasks => (0, 1, 1, 0),
                    Concern::Sessions => (0, 0, 1, 0),
                    Concern::Installed => (0, 0, 0, 1),
                    Concern::Worktrees => continue,
                };
                status.definitions += definitions;
                status.tasks += tasks;
                status.agents += agents;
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

    /// The summaries that a page lacks which has `edition` of them.
    pub(crate) fn tasks(&self, edition: u64) -> Result<Json, Error> {
        let ServerStatus { tasks, definitions, .. } = *self.status.borrow();
        let (made_at, board) = &mut *self.board.lock().unwrap_or_else(PoisonError::into_inner);
        if *made_at < Some((tasks, definitions)) {
            if made_at.is_some_and(|(_, earlier)| earlier < definitions) {
                board.outdate();
            }
            board.update(&*self.workspace()?)?;
            *made_at = Some((tasks, definitions));
        }
        Ok(Json::of(&board.since(edition)))
    }

    pub(crate) fn pending(&self) -> Result<Arc<Pending>, Error> {
        let counter = self.status.borrow().tasks;
        self.pending.at(counter, || Ok(Arc::new(Pending::of(&*self.workspace()?)?)))
    }

    /// The hidden ids as they were last read, since the page has its ids from then.
    pub(crate) fn hidden_ids(&self) -> HiddenIds {
        let last = self.pending.last().or_else(|| self.pending().ok());
        last.map(|last| last.hidden_ids().clone()).unwrap_or_default()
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

    fn last(&self) -> Option<T> {
        let slot = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        slot.as_ref().map(|(_, value)| value.clone())
    }
}
