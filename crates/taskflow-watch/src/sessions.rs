//! Follows a clone's sessions, for the changes in them that bear on its tasks.

use camino::Utf8Path;
use taskflow_project::tasks::sessions::{Log, Session, State};

use crate::files::News;

/// The sessions of a clone, as they were last read.
#[derive(Debug)]
pub struct Sessions {
    log: Log,
    all: Vec<Session>,
    /// Those that wait or are over, as they were at the last look.
    standstills: Vec<(String, bool)>,
}

impl Sessions {
    /// Those of the project in `root`. Watch their [`folder`](Self::folder), and then read them.
    pub fn of(root: &Utf8Path) -> Self {
        Self { log: Log::of(root), all: Vec::new(), standstills: Vec::new() }
    }

    /// The folder of their log.
    pub fn folder(&self) -> &Utf8Path {
        self.log.folder()
    }

    /// Whether any is going on. No file tells of a process's death, so a caller then looks again
    /// now and then.
    pub fn is_any_live(&self) -> bool {
        self.all.iter().any(|session| !session.is_over(session.active))
    }

    /// Reads them again, unless `news` is given and is not about them. Returns whether one has come
    /// to wait or to its end, or has gone on.
    pub fn look(&mut self, news: Option<&News>) -> bool {
        if news.is_none_or(|news| news.paths.iter().any(|path| path.starts_with(self.folder()))) {
            self.all = self.log.read();
        }
        self.all.iter_mut().for_each(Session::check_pulse);
        let states = self.all.iter().map(|it| (it, it.is_over(it.active)));
        let still = states.filter(|(it, is_over)| *is_over || it.state == State::Waiting);
        let mut still: Vec<_> = still.map(|(it, is_over)| (it.id.clone(), is_over)).collect();
        still.sort();
        std::mem::replace(&mut self.standstills, still) != self.standstills
    }
}
