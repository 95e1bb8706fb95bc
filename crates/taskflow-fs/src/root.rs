//! A project's folder, which no read or write can leave.

use std::io;
use std::num::NonZeroUsize;
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use taskflow_schema::{Level, ProjectPath, Threads};

use crate::home::Home;
use crate::{Disk, FsError, Reader, RealDisk};

/// A folder that reads and writes are confined to.
#[derive(Debug, Clone)]
pub struct Root {
    path: Utf8PathBuf,
    pub(crate) disk: Arc<dyn Disk>,
    pub(crate) on_long_wait: Option<fn()>,
    threads: Threads,
    level: Level,
    /// Only a global root has one, and only that reaches beyond its folder.
    pub(crate) home: Option<Arc<Home>>,
}

impl Root {
    /// The folder at `path`, which must exist.
    pub fn open(path: impl AsRef<Utf8Path>) -> Result<Self, FsError> {
        let path = canonical(path.as_ref())?;
        let disk = Arc::new(RealDisk);
        Ok(Self {
            path,
            disk,
            on_long_wait: None,
            threads: Threads::ONE,
            level: Level::Team,
            home: None,
        })
    }

    /// The same folder, standing for the personal definitions in `.taskflow/personal/`.
    #[must_use]
    pub fn personal(self) -> Self {
        Self { level: Level::Personal, home: None, ..self }
    }

    /// The same folder, standing for the project's own definitions. No link can lead out of it.
    #[must_use]
    pub fn team(self) -> Self {
        Self { level: Level::Team, home: None, ..self }
    }

    /// The same folder as a user's global project, whose paths and links can lead anywhere but
    /// into `.git`. Each of `places` is an absolute path, which [`place`](Self::place) then names.
    pub fn global(
        self,
        home: &Utf8Path,
        places: &[(&'static str, Utf8PathBuf)],
    ) -> Result<Self, FsError> {
        let mut named = Home { path: Self::open(home)?.path, places: Vec::new() };
        for (key, path) in places {
            let path = path.strip_prefix(home).map_or(path.clone(), |rest| named.path.join(rest));
            let name = named.name(&path).ok_or(FsError::BadName { path })?;
            named.places.push((key, name));
        }
        Ok(Self { level: Level::Global, home: Some(Arc::new(named)), ..self })
    }

    /// Whose definitions it stands for.
    pub fn level(&self) -> Level {
        self.level
    }

    /// The name of the place that a global root was given under `key`.
    pub fn place(&self, key: &str) -> Option<&ProjectPath> {
        let mut places = self.home.iter().flat_map(|home| &home.places);
        places.find(|(known, _)| *known == key).map(|(_, name)| name)
    }

    /// Whether `path` names something beyond the folder, as only a global root's can.
    pub fn is_beyond(&self, path: &ProjectPath) -> bool {
        self.home.as_ref().is_some_and(|home| home.locate(path).is_some())
    }

    /// What this root calls the absolute `path`, if it can reach it. It has no name for itself.
    pub fn name_of(&self, path: &Utf8Path) -> Option<ProjectPath> {
        match path.strip_prefix(&self.path) {
            Ok(inside) => inside.iter().collect::<Vec<_>>().join("/").parse().ok(),
            Err(_) => self.home.as_ref()?.name(path),
        }
    }

    /// The same folder, changed through `disk`.
    #[must_use]
    pub fn with_disk(self, disk: Arc<dyn Disk>) -> Self {
        Self { disk, ..self }
    }

    /// The same folder. `notice` is called, on another thread, once a wait for another process's
    /// lock has lasted a second.
    #[must_use]
    pub fn on_long_wait(self, notice: fn()) -> Self {
        Self { on_long_wait: Some(notice), ..self }
    }

    /// The same folder, whose files are read and parsed on up to `count` threads. The default is
    /// one, the caller's own. The results are the same with any count. With more than one, a pool
    /// of threads is started on first need, and lasts as long as the process.
    #[must_use]
    pub fn with_threads(self, count: NonZeroUsize) -> Self {
        Self { threads: Threads(count), ..self }
    }

    /// The threads that the caller has allowed.
    pub fn threads(&self) -> Threads {
        self.threads
    }

    /// The folder's absolute path, without links.
    pub fn path(&self) -> &Utf8Path {
        &self.path
    }

    /// A fresh look at the folder.
    pub fn reader(&self) -> Reader<'_> {
        Reader::new(self)
    }
}

/// The absolute form of `path`, without links. On Windows it has no `\\?\` before it where that can
/// be avoided, because `cmd` and git cannot work in such a folder.
pub fn canonical(path: &Utf8Path) -> io::Result<Utf8PathBuf> {
    let verbatim = fs_err::canonicalize(path)?;
    Utf8PathBuf::try_from(dunce::simplified(&verbatim).to_owned())
        .map_err(|error| error.into_io_error())
}
