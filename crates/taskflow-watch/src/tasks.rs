//! Waits for news of a project's tasks: from this clone, from other clones, and from its sessions.

use std::time::{Duration, Instant, SystemTime};

use camino::Utf8Path;
use taskflow_project::fs::{FsError, Root};
use taskflow_project::schema::Diagnostic;
use taskflow_project::tasks::sessions::{Log, Session, State};
use taskflow_project::{Concern, Error, Watched, Workspace};

use crate::files::Watcher;

const QUIET: Duration = Duration::from_millis(30);

/// How often the processes of live sessions are looked for. No file tells of a process's death.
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
    log: Log,
    sessions: Vec<Session>,
    /// The sessions that wait or are over, as they were at the last news.
    standstills: Vec<(String, bool)>,
    refreshed: Option<Instant>,
    warning: Option<Diagnostic>,
}

impl TaskWatcher {
    /// Begins to watch. Make it before the first look at the tasks, so that no change is missed.
    pub fn new(root: Root, is_offline: bool) -> Result<Self, Error> {
        let mut watcher = Self {
            workspace: Workspace::try_from(root.clone())?.offline(is_offline),
            files: Watcher::new(root.path(), QUIET).map_err(FsError::from)?,
            log: Log::of(root.path()),
            root,
            is_offline,
            sessions: Vec::new(),
            standstills: Vec::new(),
            refreshed: None,
            warning: None,
        };
        watcher.subscribe()?;
        watcher.sessions = watcher.log.read();
        watcher.have_sessions_changed();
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
            let is_live = self.sessions.iter().any(|it| !it.is_over(it.active));
            let news =
                self.files.wait(if is_live { due.min(PULSE) } else { due }).unwrap_or_default();
            let (of_sessions, others): (Vec<_>, Vec<_>) =
                news.paths.iter().partition(|path| path.starts_with(self.log.folder()));
            if !of_sessions.is_empty() {
                self.sessions = self.log.read();
            }
            let is_reloaded = news.concerns.contains(&Concern::Definitions);
            // A project that is saved in several steps may not load in between.
            if is_reloaded && let Ok(workspace) = Workspace::try_from(self.root.clone()) {
                self.workspace = workspace.offline(self.is_offline);
            }
            if is_reloaded || news.concerns.contains(&Concern::Worktrees) {
                self.subscribe()?;
            }
            if self.have_sessions_changed() | others.iter().any(|path| !is_note(path)) | is_reloaded
            {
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
        watched.folders.insert(self.log.folder().to_owned(), Concern::Tasks);
        self.files.watch(watched);
        let failure = self.files.take_failure().map(|it| std::io::Error::other(it.cause));
        failure.map_or(Ok(()), |cause| Err(FsError::from(cause).into()))
    }

    fn have_sessions_changed(&mut self) -> bool {
        self.sessions.iter_mut().for_each(Session::check_pulse);
        let states = self.sessions.iter().map(|it| (it, it.is_over(it.active)));
        let still = states.filter(|(it, is_over)| *is_over || it.state == State::Waiting);
        let mut still: Vec<_> = still.map(|(it, is_over)| (it.id.clone(), is_over)).collect();
        still.sort();
        std::mem::replace(&mut self.standstills, still) != self.standstills
    }
}

/// Whether `path` is one that a mere look at the tasks may write: a note of taskflow's beside the
/// events, or a lock or an index of git's.
fn is_note(path: &Utf8Path) -> bool {
    let is_hidden = |name: &str| name.starts_with('.') && ![".taskflow", ".git"].contains(&name);
    path.iter().rev().take(2).any(is_hidden)
        || path.extension() == Some("lock")
        || path.file_name() == Some("index")
}
