//! Subscribes to paths that may come and go, and gathers their changes.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use camino::{Utf8Path, Utf8PathBuf};
use notify::{
    Config, ErrorKind, Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _,
};
use taskflow_project::{Concern, Watched};

/// A disk that stays busy is reported after this many quiet times.
const PATIENCE: u32 = 10;

/// Watches one project. Its paths need not exist, and may come and go.
#[derive(Debug)]
pub struct Watcher {
    root: Utf8PathBuf,
    quiet: Duration,
    system: RecommendedWatcher,
    events: Receiver<notify::Result<Event>>,
    watched: Watched,
    subscribed: BTreeMap<Utf8PathBuf, RecursiveMode>,
    failure: Option<Unwatched>,
}

/// What a run of changes comes to.
#[derive(Debug, Default)]
pub struct News {
    /// What may be different now.
    pub concerns: BTreeSet<Concern>,
    /// The paths that changed. If the system lost some events, the watched folders stand for them.
    pub paths: BTreeSet<Utf8PathBuf>,
    /// Whether a folder has come or gone on which a subscription depends.
    moves_folders: bool,
}

/// The system refused to watch a folder, so changes in it will be missed.
#[derive(Debug)]
pub struct Unwatched {
    /// What the system said.
    pub cause: String,
    /// Whether its limit on watches was reached.
    pub is_over_limit: bool,
}

impl Watcher {
    /// A watcher for the project in `root`, with no paths yet. It reports once the disk has been
    /// `quiet`, since editors save in several steps, and git checks files out one by one.
    pub fn new(root: &Utf8Path, quiet: Duration) -> io::Result<Self> {
        let (sender, events) = mpsc::channel();
        // Otherwise each file that the caller itself reads would be an event.
        let only_changes = Config::default().with_event_kinds(EventKindMask::CORE);
        let system = RecommendedWatcher::new(sender, only_changes).map_err(io::Error::other)?;
        let (root, watched, subscribed) = (root.to_owned(), Watched::default(), BTreeMap::new());
        Ok(Self { root, quiet, system, events, watched, subscribed, failure: None })
    }

    /// Watches these paths from now on, and returns the earlier ones. Call it before you read
    /// them, so that no change falls between the two.
    pub fn watch(&mut self, watched: Watched) -> Watched {
        let old = std::mem::replace(&mut self.watched, watched);
        if old != self.watched {
            self.subscribe();
        }
        old
    }

    /// The system's latest refusal since this was last asked.
    pub fn take_failure(&mut self) -> Option<Unwatched> {
        self.failure.take()
    }

    /// Waits until a watched path has changed. `None` means that `timeout` has passed first.
    pub fn wait(&mut self, timeout: Duration) -> Option<News> {
        let (mut news, start) = (News::default(), Instant::now());
        while news.concerns.is_empty() {
            let event = self.events.recv_timeout(timeout.checked_sub(start.elapsed())?).ok()?;
            self.note(event, &mut news);
        }
        let first = Instant::now();
        while first.elapsed() < self.quiet.saturating_mul(PATIENCE)
            && let Ok(event) = self.events.recv_timeout(self.quiet)
        {
            self.note(event, &mut news);
        }
        if news.moves_folders {
            self.subscribe();
        }
        Some(news)
    }

    fn note(&mut self, event: notify::Result<Event>, news: &mut News) {
        let Watched { folders, files, .. } = &self.watched;
        let Some(event) = event.ok().filter(|event| !event.need_rescan()) else {
            news.concerns.insert(Concern::Definitions);
            news.paths.extend(folders.keys().cloned());
            news.moves_folders = true;
            return;
        };
        for path in event.paths.iter().filter_map(|path| Utf8Path::from_path(path)) {
            let around = path.ancestors().find_map(|above| folders.get(above));
            let below = at_or_below(files, path).chain(at_or_below(folders, path));
            let concerns = below.map(|(_, concern)| concern).chain(around);
            for concern in concerns.filter(|concern| !concern.overlooks(path)) {
                news.concerns.insert(*concern);
                news.paths.insert(path.to_owned());
            }
            let is_above_a_file = at_or_below(files, path).any(|(file, _)| file != path);
            if is_above_a_file || at_or_below(folders, path).next().is_some() {
                news.moves_folders = true;
                // A subscription ends with its folder, though another may take the name at once.
                self.subscribed.retain(|folder, _| !folder.starts_with(path));
            }
        }
    }

    /// Subscribes to each folder, and to the parent of each path, which sees it come and go.
    #[expect(
        clippy::disallowed_methods,
        reason = "the folders of git and of other worktrees lie beyond any root"
    )]
    fn subscribe(&mut self) {
        let Watched { folders, shallow, files } = &self.watched;
        let parents: BTreeSet<_> =
            folders.keys().chain(files.keys()).filter_map(|it| it.parent()).collect();
        let root = &self.root;
        let above = parents.into_iter().flat_map(|parent| {
            let existing = parent.ancestors().skip_while(|folder| !folder.is_dir());
            existing.enumerate().take_while(|(step, folder)| *step == 0 || folder.starts_with(root))
        });
        let is_covered =
            |path: &Utf8Path| path.ancestors().any(|above| folders.contains_key(above));
        let above = above.filter(|(_, folder)| !is_covered(folder));
        let above = above.map(|(_, folder)| (folder.to_owned(), RecursiveMode::NonRecursive));
        let own = folders.keys().filter(|folder| folder.is_dir()).map(|folder| {
            let mode = match shallow.contains(folder) {
                true => RecursiveMode::NonRecursive,
                false => RecursiveMode::Recursive,
            };
            (folder.clone(), mode)
        });
        let wanted: BTreeMap<_, _> = above.chain(own).collect();

        for gone in self.subscribed.keys().filter(|folder| !wanted.contains_key(*folder)) {
            // The system has dropped that of a folder which no longer exists.
            let _ = self.system.unwatch(gone.as_std_path());
        }
        for (folder, mode) in wanted.iter().filter(|(it, _)| !self.subscribed.contains_key(*it)) {
            if let Err(error) = self.system.watch(folder.as_std_path(), *mode)
                && !matches!(error.kind, ErrorKind::PathNotFound)
            {
                self.failure = Some(Unwatched {
                    is_over_limit: matches!(error.kind, ErrorKind::MaxFilesWatch),
                    cause: error.to_string(),
                });
            }
        }
        self.subscribed = wanted;
    }
}

fn at_or_below<'a>(
    paths: &'a BTreeMap<Utf8PathBuf, Concern>,
    folder: &'a Utf8Path,
) -> impl Iterator<Item = (&'a Utf8PathBuf, &'a Concern)> {
    paths.range(folder.to_owned()..).take_while(move |(path, _)| path.starts_with(folder))
}
