//! Waits for news of a project's tasks: from this clone, from other clones, and from its sessions.

use std::time::{Duration, Instant, SystemTime};

use taskflow_project::fs::{FsError, Root};
use taskflow_project::schema::Diagnostic;
use taskflow_project::{Concern, Error, Watched, Workspace};

use crate::files::Watcher;
use crate::sessions::Sessions;

const QUIET: Duration = Duration::from_millis(30);

/// How often the processes of live sessions are looked for.
const PULSE: Duration = Duration::from_millis(500);

/// How often the config's `taskRemote` is asked, and how often, without one, the base is looked at.
const TO_SYNC: Duration = Duration::from_secs(5);
const TO_NOTICE: Duration = Duration::from_secs(30);

/// Follows the tasks of one project.
#[derive(Debug)]
pub struct TaskWatcher {
    root: Root,
    workspace: Workspace,
    is_offline: bool,
    files: Watcher,
    sessions: Sessions,
    refreshed: Option<Instant>,
    warning: Option<Diagnostic>,
}

impl TaskWatcher {
    /// Begins to watch. Make it before the first look at the tasks, so that no change is missed.
    pub fn new(root: Root, is_offline: bool) -> Result<Self, Error> {
        let mut watcher = Self {
            workspace: Workspace::try_from(root.clone())?.offline(is_offline),
            files: Watcher::new(root.path(), QUIET).map_err(FsError::from)?,
            sessions: Sessions::of(root.path()),
            root,
            is_offline,
            refreshed: None,
            warning: None,
        };
        watcher.subscribe()?;
        watcher.sessions.look(None);
        Ok(watcher)
    }

    /// The project, as it was at the last news.
    pub fn workspace(&self) -> &Workspace {
        &self.workspace
    }

    /// Returns once a task may have changed, or a session has come to wait or to its end. `warn`
    /// hears of a remote that fails.
    pub fn wait(
        &mut self,
        now: fn() -> SystemTime,
        warn: &dyn Fn(&Diagnostic),
    ) -> Result<(), Error> {
        loop {
            let every =
                if self.workspace.config().task_remote.is_some() { TO_SYNC } else { TO_NOTICE };
            let due =
                self.refreshed.map_or(Duration::ZERO, |last| every.saturating_sub(last.elapsed()));
            if due.is_zero() {
                self.refresh(now(), warn);
                continue;
            }
            let patience = if self.sessions.is_any_live() { due.min(PULSE) } else { due };
            let news = self.files.wait(patience).unwrap_or_default();
            let is_reloaded = news.concerns.contains(&Concern::Definitions);
            // A project that is saved in several steps may not load in between.
            if is_reloaded && let Ok(workspace) = Workspace::try_from(self.root.clone()) {
                self.workspace = workspace.offline(self.is_offline);
            }
            if is_reloaded || news.concerns.contains(&Concern::Worktrees) {
                self.subscribe()?;
            }
            let is_news = news.concerns.iter().any(|concern| *concern != Concern::Sessions);
            if self.sessions.look(Some(&news)) || is_news {
                return Ok(());
            }
        }
    }

    /// What it brings comes back as news, like any other command's events.
    fn refresh(&mut self, now: SystemTime, warn: &dyn Fn(&Diagnostic)) {
        let outcome = self.workspace.tasks().refresh(now);
        let warning = outcome.unwrap_or_else(|error| error.diagnostics().pop());
        if let Some(new) = warning.filter(|new| self.warning.as_ref() != Some(new)) {
            warn(&self.warning.insert(new).clone().into_warning());
        }
        self.refreshed = Some(Instant::now());
    }

    fn subscribe(&mut self) -> Result<(), Error> {
        let mut watched = Watched::of(&self.root, Some(&self.workspace));
        watched.files.retain(|_, concern| *concern != Concern::Installed);
        watched.folders.retain(|_, concern| *concern != Concern::Installed);
        watched.folders.insert(self.sessions.folder().to_owned(), Concern::Sessions);
        self.files.watch(watched);
        let failure = self.files.take_failure().map(|it| std::io::Error::other(it.cause));
        failure.map_or(Ok(()), |cause| Err(FsError::from(cause).into()))
    }
}
