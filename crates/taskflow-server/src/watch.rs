//! Tells [`Live`] what has gone out of date on the disk.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use taskflow_project::schema::{Code, Diagnostic, Subcommand, hint};
use taskflow_project::{Concern, Watched, Workspace};
use taskflow_watch::{Sessions, Unwatched, Watcher};

use crate::state::Live;

const QUIET: Duration = Duration::from_millis(40);

/// How often the processes of live sessions are looked for.
const PULSE: Duration = Duration::from_secs(2);

#[derive(Debug)]
pub(crate) struct Follower {
    live: Arc<Live>,
    watcher: Watcher,
    sessions: Sessions,
}

impl Follower {
    pub(crate) fn new(live: Arc<Live>) -> io::Result<Self> {
        let (watcher, sessions) =
            (Watcher::new(live.root.path(), QUIET)?, Sessions::of(live.root.path()));
        Ok(Self { live, watcher, sessions })
    }

    /// Subscribes before anything is read, so that no change falls between the two.
    pub(crate) fn run(mut self) {
        self.watcher.watch(self.watched(None));
        self.warn_of_failure();
        self.live.allow_reading();
        self.look_again();
        self.sessions.look(None);
        // The first page will want this, and the projects can be read side by side.
        let _ = self.live.pending();
        loop {
            let patience = if self.sessions.is_any_live() { PULSE } else { Duration::MAX };
            let mut news = self.watcher.wait(patience).unwrap_or_default();
            self.warn_of_failure();
            let has_stopped = self.sessions.look(Some(&news));
            news.concerns.extend(has_stopped.then_some(Concern::Tasks));
            self.live.outdate(news.concerns.iter().copied());
            if news.concerns.iter().any(|it| !matches!(it, Concern::Tasks | Concern::Sessions)) {
                self.look_again();
            }
        }
    }

    /// Asks which paths count now, since worktrees, includes and installed files come and go.
    fn look_again(&mut self) {
        let watched = self.watched(self.live.workspace().ok().as_deref());
        let old = self.watcher.watch(watched.clone());
        self.warn_of_failure();
        self.live.outdate((old.folders != watched.folders).then_some(Concern::Tasks));
    }

    fn watched(&self, workspace: Option<&Workspace>) -> Watched {
        let mut watched = Watched::of(&self.live.root, workspace);
        watched.folders.insert(self.sessions.folder().to_owned(), Concern::Sessions);
        watched
    }

    fn warn_of_failure(&mut self) {
        let Some(Unwatched { cause, is_over_limit }) = self.watcher.take_failure() else { return };
        let remedy = match is_over_limit {
            true => "Raise `fs.inotify.max_user_watches` with `sysctl`",
            false => "Make the folder readable",
        };
        let message = format!("some changes on the disk will not show here: {cause}");
        let help = hint![remedy, ", and start ", Subcommand::Ui, " again."];
        self.live.warn(Diagnostic::warning(Code::Unwatched, message).help(help));
    }
}
