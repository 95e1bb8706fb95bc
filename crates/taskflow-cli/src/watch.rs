//! Waits until something that an install depends on has changed.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};
use taskflow_project::fs::Root;
use taskflow_project::schema::{Level, ProjectPath};

/// Editors save in several steps, and git checks files out one by one.
const QUIET: Duration = Duration::from_millis(100);

const FOLDER: &str = Level::Team.folder();

/// All else in a folder of definitions is written by taskflow, or does not affect an install.
const SOURCES: [&str; 5] = ["config.json", "modules", "agents", "flows", "packs"];

pub(crate) struct Sources {
    root: PathBuf,
    /// The config that the command adds its items to.
    config: PathBuf,
    watcher: RecommendedWatcher,
    events: Receiver<notify::Result<Event>>,
    included: BTreeSet<PathBuf>,
    /// The config as taskflow itself left it, which is no news.
    own_config: Option<Vec<u8>>,
}

impl Sources {
    pub(crate) fn watch(root: &Root) -> io::Result<Self> {
        let (config, root) = (root.level().config(), root.path().as_std_path());
        let (sender, events) = mpsc::channel();
        let mut watcher = notify::recommended_watcher(sender).map_err(io::Error::other)?;
        watcher.watch(&root.join(FOLDER), RecursiveMode::Recursive).map_err(io::Error::other)?;
        Ok(Self {
            root: root.to_owned(),
            config: root.join(config),
            watcher,
            events,
            included: BTreeSet::new(),
            own_config: None,
        })
    }

    /// Watches these included files too. Their folders are watched, since editors replace a file.
    pub(crate) fn include(
        &mut self,
        paths: impl IntoIterator<Item = ProjectPath>,
    ) -> io::Result<()> {
        self.included = paths.into_iter().map(|path| self.root.join(path.as_str())).collect();
        let folders =
            self.included.iter().filter_map(|file| file.ancestors().find(|path| path.is_dir()));
        let own = self.root.join(FOLDER);
        for folder in folders.filter(|folder| !folder.starts_with(&own)).collect::<BTreeSet<_>>() {
            self.watcher.watch(folder, RecursiveMode::NonRecursive).map_err(io::Error::other)?;
        }
        Ok(())
    }

    /// Notes that taskflow has just written the config.
    pub(crate) fn wrote_config(&mut self) {
        self.own_config = self.config();
    }

    /// Returns once a source has changed and the disk is quiet again.
    pub(crate) fn changed(&mut self) -> io::Result<()> {
        while !self.is_news(&self.events.recv().map_err(io::Error::other)?) {}
        while self.events.recv_timeout(QUIET).is_ok() {}
        self.own_config = None;
        Ok(())
    }

    /// After an error some event may have been missed, so that counts too.
    fn is_news(&self, event: &notify::Result<Event>) -> bool {
        let Ok(event) = event else { return true };
        event.need_rescan()
            || (!event.kind.is_access() && event.paths.iter().any(|path| self.is_source(path)))
    }

    fn is_source(&self, path: &Path) -> bool {
        if self.own_config.is_some() && path == self.config {
            return self.config() != self.own_config;
        }
        let folders = [Level::Team, Level::Personal].map(|level| self.root.join(level.folder()));
        folders.iter().any(|folder| SOURCES.iter().any(|name| path.starts_with(folder.join(name))))
            || (path != self.root && self.included.iter().any(|file| file.starts_with(path)))
    }

    fn config(&self) -> Option<Vec<u8>> {
        fs_err::read(&self.config).ok()
    }
}
