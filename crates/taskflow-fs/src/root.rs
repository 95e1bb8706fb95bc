//! A project's folder, which no read or write can leave.

use std::io;
use std::num::NonZeroUsize;
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use taskflow_schema::{Level, ProjectPath, Threads};

use crate::bounds::{Bounds, Home};
use crate::{Disk, FsError, Reader, RealDisk};

/// A folder that reads and writes are confined to, with the caller's options for working in it.
#[derive(Debug, Clone)]
pub struct Root {
    bounds: Bounds,
    // The caller's choices. None of them widens what a path can reach.
    level: Level,
    threads: Threads,
    pub(crate) disk: Arc<dyn Disk>,
    pub(crate) on_long_wait: Option<fn()>,
}

impl Root {
    /// The folder at `path`, which must exist.
    pub fn open(path: impl AsRef<Utf8Path>) -> Result<Self, FsError> {
        Ok(Self::at(canonical(path.as_ref())?))
    }

    /// The folder at `path`, which is made if it is missing.
    pub fn create(path: &Utf8Path) -> Result<Self, FsError> {
        fs_err::create_dir_all(path)?;
        Self::open(path)
    }

    fn at(folder: Utf8PathBuf) -> Self {
        let (level, threads, disk) = (Level::Team, Threads::ONE, Arc::new(RealDisk));
        Self { bounds: Bounds { folder, home: None }, level, threads, disk, on_long_wait: None }
    }

    fn standing_for(mut self, level: Level, home: Option<Home>) -> Self {
        (self.level, self.bounds.home) = (level, home.map(Arc::new));
        self
    }

    /// The same folder, standing for the personal definitions in `.taskflow/personal/`.
    #[must_use]
    pub fn personal(self) -> Self {
        self.standing_for(Level::Personal, None)
    }

    /// The same folder, standing for the project's own definitions. No link can lead out of it.
    #[must_use]
    pub fn team(self) -> Self {
        self.standing_for(Level::Team, None)
    }

    /// The same folder as a user's global project, whose paths and links can lead anywhere but
    /// into `.git`. Each of `places` is an absolute path, which [`place`](Self::place) then names.
    pub fn global(
        self,
        home: &Utf8Path,
        places: &[(&'static str, Utf8PathBuf)],
    ) -> Result<Self, FsError> {
        let mut named = Home { path: canonical(home)?, places: Vec::new() };
        for (key, path) in places {
            let path = path.strip_prefix(home).map_or(path.clone(), |rest| named.path.join(rest));
            let name = named.name(&path).ok_or(FsError::BadName(path))?;
            named.places.push((key, name));
        }
        Ok(self.standing_for(Level::Global, Some(named)))
    }

    /// Whose definitions it stands for.
    pub fn level(&self) -> Level {
        self.level
    }

    /// The name of the place that a global root was given under `key`.
    pub fn place(&self, key: &str) -> Option<&ProjectPath> {
        let mut places = self.bounds.home.iter().flat_map(|home| &home.places);
        places.find(|(known, _)| *known == key).map(|(_, name)| name)
    }

    /// Whether `path` names something beyond the folder, as only a global root's can.
    pub fn is_beyond(&self, path: &ProjectPath) -> bool {
        self.bounds.is_beyond(path)
    }

    /// What this root calls the absolute `path`, if it can reach it. It has no name for itself.
    pub fn name_of(&self, path: &Utf8Path) -> Option<ProjectPath> {
        self.bounds.name_of(path)
    }

    /// The same folder, changed through `disk`.
    #[must_use]
    pub fn with_disk(mut self, disk: Arc<dyn Disk>) -> Self {
        self.disk = disk;
        self
    }

    /// The same folder. `notice` is called, on another thread, once a wait for another process's
    /// lock has lasted a second.
    #[must_use]
    pub fn on_long_wait(mut self, notice: fn()) -> Self {
        self.on_long_wait = Some(notice);
        self
    }

    /// The same folder, whose files are read and parsed on up to `count` threads. The default is
    /// one, the caller's own. The results are the same with any count. With more than one, a pool
    /// of threads is started on first need, and lasts as long as the process.
    #[must_use]
    pub fn with_threads(mut self, count: NonZeroUsize) -> Self {
        self.threads = Threads(count);
        self
    }

    /// The threads that the caller has allowed.
    pub fn threads(&self) -> Threads {
        self.threads
    }

    /// The folder's absolute path, without links.
    pub fn path(&self) -> &Utf8Path {
        &self.bounds.folder
    }

    /// A fresh look at the folder.
    pub fn reader(&self) -> Reader<'_> {
        Reader::new(&self.bounds, self.threads)
    }

    /// Whether anything is at `path`. It reads nothing, so a link counts wherever it leads.
    pub fn has(&self, path: &str) -> bool {
        self.path().join(path).exists()
    }

    /// Like [`has`](Self::has), for a folder.
    pub fn has_folder(&self, path: &str) -> bool {
        self.path().join(path).is_dir()
    }

    /// Whether the folder holds nothing, or only `.git`.
    pub fn is_empty(&self) -> Result<bool, FsError> {
        Ok(fs_err::read_dir(self.path())?.flatten().all(|entry| entry.file_name() == ".git"))
    }

    /// This folder and each one above it, with the default options.
    pub fn ancestors(&self) -> impl Iterator<Item = Self> {
        self.path().ancestors().map(|folder| Self::at(folder.to_owned()))
    }
}

/// The absolute form of `path`, without links. On Windows it has no `\\?\` before it where that can
/// be avoided, because `cmd` and git cannot work in such a folder.
pub fn canonical(path: &Utf8Path) -> io::Result<Utf8PathBuf> {
    let verbatim = fs_err::canonicalize(path)?;
    Utf8PathBuf::try_from(dunce::simplified(&verbatim).to_owned())
        .map_err(|error| error.into_io_error())
}
