//! Tells [`Live`] what has gone out of date on the disk.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use taskflow_project::schema::{Code, Diagnostic, Subcommand, hint};
use taskflow_project::{Concern, Watched};
use taskflow_watch::{Unwatched, Watcher};

use crate::state::Live;

const QUIET: Duration = Duration::from_millis(40);

#[derive(Debug)]
pub(crate) struct Follower {
    live: Arc<Live>,
    watcher: Watcher,
}

impl Follower {
    pub(crate) fn new(live: Arc<Live>) -> io::Result<Self> {
        Ok(Self { watcher: Watcher::new(live.root.path(), QUIET)?, live })
    }

    /// Subscribes before anything is read, so that no change falls between the two.
    pub(crate) fn run(mut self) {
        self.watcher.watch(Watched::of(&self.live.root, None));
        self.warn_of_failure();
        self.live.allow_reading();
        self.look_again();
        while let Some(news) = self.watcher.wait(Duration::MAX) {
            self.warn_of_failure();
            self.live.outdate(news.concerns.iter().copied());
            if news.concerns.iter().any(|concern| *concern != Concern::Tasks) {
                self.look_again();
            }
        }
    }

    /// Asks which paths count now, since worktrees, includes and installed files come and go.
    fn look_again(&mut self) {
        let watched = Watched::of(&self.live.root, self.live.workspace().ok().as_deref());
        let old = self.watcher.watch(watched.clone());
        self.warn_of_failure();
        self.live.outdate((old.folders != watched.folders).then_some(Concern::Tasks));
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
