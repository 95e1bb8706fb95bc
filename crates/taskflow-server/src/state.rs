//! The project as it was last read, and counters that say when that is out of date.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use serde::Serialize;
use taskflow_project::fs::Root;
use taskflow_project::install::Digest;
use taskflow_project::schema::Diagnostic;
use taskflow_project::{Concern, Error, Workspace};
use taskflow_view::live::{Definitions, HiddenIds, Report, TaskList};
use tokio::sync::watch;

use crate::reply::Json;

/// What the page is told whenever it changes. It asks again for each part whose counter has moved.
#[derive(Debug, Clone, Default, Serialize)]
pub(crate) struct Status {
    /// Tells this project's drafts from those of another that had the same port.
    key: String,
    definitions: u64,
    tasks: u64,
    health: u64,
    /// Why some changes on the disk may go unseen.
    warning: Option<Diagnostic>,
}

#[derive(Debug)]
pub(crate) struct Live {
    pub(crate) root: Root,
    key: String,
    status: watch::Sender<Status>,
    /// Set once the disk is being watched.
    may_read: OnceLock<()>,
    workspace: Cache<Arc<Workspace>>,
    definitions: Cache<Json>,
    tasks: Cache<(Json, HiddenIds)>,
    health: Cache<Json>,
}

/// A value, with the counter at which it was made.
#[derive(Debug)]
struct Cache<T>(Mutex<Option<(u64, T)>>);

impl Live {
    pub(crate) fn new(root: Root) -> Self {
        let key = Digest::of_file(root.path().as_str().as_bytes()).short();
        Self {
            status: watch::Sender::new(Status { key: key.clone(), ..Status::default() }),
            root,
            key,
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

    pub(crate) fn subscribe(&self) -> watch::Receiver<Status> {
        self.status.subscribe()
    }

    /// Has all that depends on `concerns` read again when it is next asked for.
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

    /// For reading. A write opens the project afresh, since a change may not have been noticed yet.
    pub(crate) fn workspace(&self) -> Result<Arc<Workspace>, Error> {
        self.may_read.wait();
        let counter = self.status.borrow().definitions;
        self.workspace.at(counter, || Ok(Arc::new(self.root.clone().try_into()?)))
    }

    pub(crate) fn definitions(&self) -> Result<Json, Error> {
        let counter = self.status.borrow().definitions;
        self.definitions.at(counter, || Ok(Json::of(&Definitions::of(&*self.workspace()?))))
    }

    pub(crate) fn tasks(&self) -> Result<(Json, HiddenIds), Error> {
        let counter = self.status.borrow().tasks;
        self.tasks.at(counter, || {
            let list = TaskList::of(&*self.workspace()?)?;
            Ok((Json::of(&list), list.hidden_ids().clone()))
        })
    }

    /// Those of the last list of tasks, which is where the page has its ids from.
    pub(crate) fn hidden_ids(&self) -> HiddenIds {
        let last = self.tasks.last().or_else(|| self.tasks().ok());
        last.map(|(_, hidden_ids)| hidden_ids).unwrap_or_default()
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
