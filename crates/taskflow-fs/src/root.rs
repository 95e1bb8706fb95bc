//! A project's folder, and the lock that lets one writer into it at a time.

use std::io;
use std::num::NonZeroUsize;
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use taskflow_schema::{ProjectPath, Threads};

use crate::home::Home;
use crate::lock::Access;
use crate::transaction::STAGED;
use crate::{Disk, FsError, Level, Reader, RealDisk, Transaction};

/// The folder for what belongs to one checkout: the lock, the journal and backups. Git ignores it.
pub const LOCAL_FOLDER: &str = ".taskflow/local";

const LOCK: &str = ".taskflow/local/lock";
const IGNORE: &str = ".taskflow/local/.gitignore";
const IGNORE_ALL: &[u8] = b"*\n";

/// A folder that reads and writes are confined to.
#[derive(Debug, Clone)]
pub struct Root {
    path: Utf8PathBuf,
    pub(crate) disk: Arc<dyn Disk>,
    on_long_wait: Option<fn()>,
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
    #[doc(hidden)]
    pub fn team(self) -> Self {
        Self { level: Level::Team, home: None, ..self }
    }

    /// The same folder as a user's global project, whose paths and links can lead anywhere but
    /// into `.git`. Each of `places` is an absolute path, which [`place`](Self::place) then names.
    #[doc(hidden)]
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
    #[doc(hidden)]
    pub fn level(&self) -> Level {
        self.level
    }

    /// The name of the place that a global root was given under `key`.
    #[doc(hidden)]
    pub fn place(&self, key: &str) -> Option<&ProjectPath> {
        let mut places = self.home.iter().flat_map(|home| &home.places);
        places.find(|(known, _)| *known == key).map(|(_, name)| name)
    }

    /// Whether `path` names something beyond the folder, as only a global root's can.
    #[doc(hidden)]
    pub fn is_beyond(&self, path: &ProjectPath) -> bool {
        self.home.as_ref().is_some_and(|home| home.locate(path).is_some())
    }

    /// What this root calls the absolute `path`, if it can reach it. It has no name for itself.
    #[doc(hidden)]
    pub fn name_of(&self, path: &Utf8Path) -> Option<ProjectPath> {
        match path.strip_prefix(&self.path) {
            Ok(inside) => inside.iter().collect::<Vec<_>>().join("/").parse().ok(),
            Err(_) => self.home.as_ref()?.name(path),
        }
    }

    /// The same folder, changed through `disk`.
    #[must_use]
    #[doc(hidden)]
    pub fn with_disk(self, disk: Arc<dyn Disk>) -> Self {
        Self { disk, ..self }
    }

    /// The same folder. `notice` is called, on another thread, once a wait for another process's
    /// lock has lasted a second.
    #[must_use]
    #[doc(hidden)]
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
    #[doc(hidden)]
    pub fn threads(&self) -> Threads {
        self.threads
    }

    /// The folder's absolute path, without links.
    pub fn path(&self) -> &Utf8Path {
        &self.path
    }

    /// A fresh look at the folder.
    #[doc(hidden)]
    pub fn reader(&self) -> Reader<'_> {
        Reader::new(self)
    }

    /// Waits for the lock, checks that no file has changed since `transaction` read it, and runs it.
    #[doc(hidden)]
    pub fn commit(&self, transaction: &Transaction) -> Result<(), FsError> {
        if transaction.is_empty() {
            return Ok(());
        }
        let _lock = self.create_lock()?;
        self.run(transaction)
    }

    /// Calls `read` while no writer is at work, so that it sees the project before or after a run.
    ///
    /// A reader makes no lock file. If the first writer made one meanwhile, `read` is called again.
    #[doc(hidden)]
    pub fn while_no_writer<T, E: From<FsError>>(
        &self,
        mut read: impl FnMut() -> Result<T, E>,
    ) -> Result<T, E> {
        // Someone who may not open the lock file may still read the project.
        let shared_lock = || self.lock(Access::Read).ok();
        let _lock = match shared_lock() {
            Some(lock) => lock,
            None => match (read(), shared_lock()) {
                (outcome, None) => return outcome,
                (_, Some(lock)) => lock,
            },
        };
        read()
    }

    /// Reads, decides and writes as the only writer. `prepare` may be called twice.
    ///
    /// A refusal must leave a project untouched, so the lock file is not made until there is
    /// something to write. If another writer got there first, `prepare` runs again under the lock.
    #[doc(hidden)]
    pub fn exclusively<T, E: From<FsError>>(
        &self,
        mut prepare: impl FnMut() -> Result<(Transaction, T), E>,
    ) -> Result<T, E> {
        let _lock = match self.existing_lock()? {
            Some(lock) => lock,
            None => match (prepare(), self.existing_lock()?) {
                (_, Some(lock)) => lock,
                (Err(error), None) => return Err(error),
                (Ok((transaction, value)), None) if transaction.is_empty() => return Ok(value),
                (Ok((transaction, value)), None) => {
                    let lock = self.create_lock()?;
                    match self.run(&transaction) {
                        Err(FsError::Changed { .. }) => lock,
                        outcome => return Ok(outcome.map(|()| value)?),
                    }
                }
            },
        };
        let (transaction, value) = prepare()?;
        self.run(&transaction)?;
        Ok(value)
    }

    /// Like [`exclusively`](Self::exclusively), for a writer whose decision rests on more than the
    /// files that it writes: what runs has always been prepared under the lock.
    #[doc(hidden)]
    pub fn exclusively_afresh<T, E: From<FsError>>(
        &self,
        mut prepare: impl FnMut() -> Result<(Transaction, T), E>,
    ) -> Result<T, E> {
        if self.existing_lock()?.is_none() {
            match prepare()? {
                (transaction, value) if transaction.is_empty() => return Ok(value),
                _ => drop(self.create_lock()?),
            }
        }
        self.exclusively(prepare)
    }

    /// Waits for the lock on another `file`, with the same notice of a long wait.
    #[doc(hidden)]
    pub fn lock_beside(&self, file: std::fs::File) -> io::Result<std::fs::File> {
        crate::lock::wait(file, Access::Write, self.on_long_wait)
    }

    fn run(&self, transaction: &Transaction) -> Result<(), FsError> {
        if transaction.is_empty() {
            // A run that was killed during its first write leaves this, and nothing else to do.
            let staged = self.absolute(LOCAL_FOLDER)?.join(STAGED);
            if staged.is_file() {
                self.disk.remove_file(&staged)?;
            }
            return Ok(());
        }
        let ignore = ProjectPath::literal(IGNORE);
        if self.reader().read(&ignore)?.is_none_or(|file| file.bytes().is_empty()) {
            fs_err::write(self.absolute(IGNORE)?, IGNORE_ALL)?;
        }
        transaction.run(self, &self.absolute(LOCAL_FOLDER)?)
    }

    fn existing_lock(&self) -> Result<Option<std::fs::File>, FsError> {
        match self.lock(Access::Write) {
            Err(FsError::Io(error)) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            outcome => outcome.map(Some),
        }
    }

    fn create_lock(&self) -> Result<std::fs::File, FsError> {
        fs_err::create_dir_all(self.absolute(LOCAL_FOLDER)?)?;
        self.lock(Access::Create)
    }

    fn lock(&self, access: Access) -> Result<std::fs::File, FsError> {
        Ok(crate::lock::take(&self.absolute(LOCK)?, access, self.on_long_wait)?)
    }

    fn absolute(&self, path: &'static str) -> Result<Utf8PathBuf, FsError> {
        let reader = self.reader();
        Ok(reader.absolute(reader.resolve(&ProjectPath::literal(path))?.path()))
    }
}

/// The absolute form of `path`, without links. On Windows it has no `\\?\` before it where that can
/// be avoided, because `cmd` and git cannot work in such a folder.
pub fn canonical(path: &Utf8Path) -> io::Result<Utf8PathBuf> {
    let verbatim = fs_err::canonicalize(path)?;
    Utf8PathBuf::try_from(dunce::simplified(&verbatim).to_owned())
        .map_err(|error| error.into_io_error())
}
