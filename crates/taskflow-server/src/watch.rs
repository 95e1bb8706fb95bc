//! Follows the disk, and tells [`Live`] what has gone out of date.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use camino::{Utf8Path, Utf8PathBuf};
use notify::{Config, ErrorKind, Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use taskflow_project::schema::{Code, Diagnostic};
use taskflow_project::{Concern, Watched};

use crate::state::Live;

/// Editors save in several steps, and git checks files out one by one.
const QUIET: Duration = Duration::from_millis(40);

/// The page is brought up to date after this long, even if the disk is still busy.
const LONGEST_WAIT: Duration = Duration::from_millis(400);

#[derive(Debug)]
pub(crate) struct Follower {
    live: Arc<Live>,
    watcher: RecommendedWatcher,
    events: Receiver<notify::Result<Event>>,
    watched: Watched,
    subscribed: BTreeMap<Utf8PathBuf, RecursiveMode>,
}

/// What a run of events comes to.
#[derive(Default)]
struct News {
    concerns: BTreeSet<Concern>,
    /// Whether a folder has come or gone on which a subscription depends.
    moves_folders: bool,
}

impl Follower {
    pub(crate) fn new(live: Arc<Live>) -> io::Result<Self> {
        let (sender, events) = mpsc::channel();
        // Otherwise each file that the server itself reads would be an event.
        let only_changes = Config::default().with_event_kinds(EventKindMask::CORE);
        let watcher = RecommendedWatcher::new(sender, only_changes).map_err(io::Error::other)?;
        Ok(Self { live, watcher, events, watched: Watched::default(), subscribed: BTreeMap::new() })
    }

    /// Subscribes before anything is read, so that no change falls between the two.
    pub(crate) fn run(mut self) {
        self.watched = Watched::of(&self.live.root, None);
        self.subscribe();
        self.live.allow_reading();
        self.look_again();
        while let Ok(first) = self.events.recv() {
            let (mut news, deadline) = (News::default(), Instant::now() + LONGEST_WAIT);
            self.note(first, &mut news);
            while Instant::now() < deadline
                && let Ok(event) = self.events.recv_timeout(QUIET)
            {
                self.note(event, &mut news);
            }
            if news.moves_folders {
                self.subscribe();
            }
            self.live.outdate(news.concerns.iter().copied());
            if news.concerns.iter().any(|concern| *concern != Concern::Tasks) {
                self.look_again();
            }
        }
    }

    /// Asks which paths count now, since worktrees, includes and installed files come and go.
    fn look_again(&mut self) {
        let watched = Watched::of(&self.live.root, self.live.workspace().ok().as_deref());
        let old = std::mem::replace(&mut self.watched, watched);
        if old != self.watched {
            self.subscribe();
            self.live.outdate((old.folders != self.watched.folders).then_some(Concern::Tasks));
        }
    }

    fn note(&mut self, event: notify::Result<Event>, news: &mut News) {
        let Some(event) = event.ok().filter(|event| !event.need_rescan()) else {
            news.concerns.insert(Concern::Definitions);
            news.moves_folders = true;
            return;
        };
        let Watched { folders, files } = &self.watched;
        for path in event.paths.iter().filter_map(|path| Utf8Path::from_path(path)) {
            news.concerns.extend(path.ancestors().find_map(|above| folders.get(above)));
            news.concerns.extend(
                at_or_below(files, path)
                    .chain(at_or_below(folders, path))
                    .map(|(_, concern)| concern),
            );
            let is_above_a_file = at_or_below(files, path).any(|(file, _)| file != path);
            if is_above_a_file || at_or_below(folders, path).next().is_some() {
                news.moves_folders = true;
                // A subscription ends with its folder, though another may take the name at once.
                self.subscribed.retain(|folder, _| !folder.starts_with(path));
            }
        }
    }

    /// Subscribes to each folder, and to the parent of each path, which sees it come and go.
    fn subscribe(&mut self) {
        let Watched { folders, files } = &self.watched;
        let parents: BTreeSet<_> =
            folders.keys().chain(files.keys()).filter_map(|it| it.parent()).collect();
        let root = self.live.root.path();
        let above = parents.into_iter().flat_map(|parent| {
            let existing = parent.ancestors().skip_while(|folder| !folder.is_dir());
            existing.enumerate().take_while(|(step, folder)| *step == 0 || folder.starts_with(root))
        });
        let is_covered =
            |path: &Utf8Path| path.ancestors().any(|above| folders.contains_key(above));
        let shallow = above.filter(|(_, folder)| !is_covered(folder));
        let shallow = shallow.map(|(_, folder)| (folder.to_owned(), RecursiveMode::NonRecursive));
        let deep = folders.keys().filter(|folder| folder.is_dir());
        let wanted: BTreeMap<_, _> =
            shallow.chain(deep.map(|folder| (folder.clone(), RecursiveMode::Recursive))).collect();

        for gone in self.subscribed.keys().filter(|folder| !wanted.contains_key(*folder)) {
            // The system has dropped that of a folder which no longer exists.
            let _ = self.watcher.unwatch(gone.as_std_path());
        }
        for (folder, mode) in wanted.iter().filter(|(it, _)| !self.subscribed.contains_key(*it)) {
            if let Err(error) = self.watcher.watch(folder.as_std_path(), *mode)
                && !matches!(error.kind, ErrorKind::PathNotFound)
            {
                self.live.warn(unwatched(&error));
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

fn unwatched(error: &notify::Error) -> Diagnostic {
    let help = match error.kind {
        ErrorKind::MaxFilesWatch => {
            "Raise `fs.inotify.max_user_watches` with `sysctl`, and start `taskflow ui` again."
        }
        _ => "Make the folder readable, and start `taskflow ui` again.",
    };
    let cause = notify::Error::to_string(error);
    Diagnostic::warning(
        Code::Unwatched,
        format!("some changes on the disk will not show here: {cause}"),
    )
    .help(help)
}
