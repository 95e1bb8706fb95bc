//! A project's lock, which lets one writer or any number of readers in at a time.

use std::io;

use camino::Utf8PathBuf;
use taskflow_schema::ProjectPath;

use crate::file_lock::{self, Access};
use crate::transaction::STAGED;
use crate::{FsError, Root, Transaction};

/// The folder for what belongs to one checkout: the lock, the journal and backups. Git ignores it.
pub const LOCAL_FOLDER: &str = ".taskflow/local";

const LOCK: &str = ".taskflow/local/lock";
const IGNORE: &str = ".taskflow/local/.gitignore";
const IGNORE_ALL: &[u8] = b"*\n";

/// The lock of one project. Each method takes it, and gives it back before it returns.
#[derive(Debug, Clone, Copy)]
pub struct Lock<'a> {
    root: &'a Root,
}

impl<'a> Lock<'a> {
    /// The lock of the project in `root`.
    pub fn of(root: &'a Root) -> Self {
        Self { root }
    }

    /// Waits for the lock, checks that no file has changed since `transaction` read it, and runs it.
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
    pub fn read<T, E: From<FsError>>(
        &self,
        mut read: impl FnMut() -> Result<T, E>,
    ) -> Result<T, E> {
        let mut outcome = None;
        self.while_shared(&mut || outcome = Some(read()));
        outcome.expect("it has read at least once")
    }

    fn while_shared(&self, read: &mut dyn FnMut()) {
        // Someone who may not open the lock file may still read the project.
        let shared_lock = || self.take(Access::Read).ok();
        let lock = shared_lock().or_else(|| {
            read();
            shared_lock()
        });
        if lock.is_some() {
            read();
        }
    }

    /// Reads, decides and writes as the only writer. `prepare` may be called twice.
    ///
    /// A refusal must leave a project untouched, so the lock file is not made until there is
    /// something to write. If another writer got there first, `prepare` runs again under the lock.
    pub fn write<T, E: From<FsError>>(
        &self,
        mut prepare: impl FnMut() -> Result<(Transaction, T), E>,
    ) -> Result<T, E> {
        self.write_for_value(false, &mut prepare)
    }

    /// Like [`write`](Self::write), for a writer whose decision rests on more than the
    /// files that it writes: what runs has always been prepared under the lock.
    pub fn write_deciding_inside<T, E: From<FsError>>(
        &self,
        mut prepare: impl FnMut() -> Result<(Transaction, T), E>,
    ) -> Result<T, E> {
        self.write_for_value(true, &mut prepare)
    }

    fn write_for_value<T, E: From<FsError>>(
        &self,
        decides_inside: bool,
        prepare: &mut dyn FnMut() -> Result<(Transaction, T), E>,
    ) -> Result<T, E> {
        let mut outcome = None;
        self.while_alone(decides_inside, &mut || {
            let mut writes = None;
            outcome = Some(prepare().map(|(transaction, value)| {
                writes = Some(transaction);
                value
            }));
            writes
        })?;
        outcome.expect("it has prepared at least once")
    }

    /// `prepare` gives `None` for a refusal.
    fn while_alone(
        &self,
        decides_inside: bool,
        prepare: &mut dyn FnMut() -> Option<Transaction>,
    ) -> Result<(), FsError> {
        let _lock = match self.existing_lock()? {
            Some(lock) => lock,
            None => match (prepare().filter(|it| !it.is_empty()), self.existing_lock()?) {
                (_, Some(lock)) => lock,
                (None, None) => return Ok(()),
                (Some(_), None) if decides_inside => self.create_lock()?,
                (Some(transaction), None) => {
                    let lock = self.create_lock()?;
                    match self.run(&transaction) {
                        Err(FsError::Changed(_)) => lock,
                        outcome => return outcome,
                    }
                }
            },
        };
        prepare().map_or(Ok(()), |transaction| self.run(&transaction))
    }

    /// Waits for the lock on another `file`, with the same notice of a long wait.
    pub fn also_hold(&self, file: std::fs::File) -> io::Result<std::fs::File> {
        file_lock::wait(file, Access::Write, self.root.on_long_wait)
    }

    fn run(&self, transaction: &Transaction) -> Result<(), FsError> {
        if transaction.is_empty() {
            // A run that was killed during its first write leaves this, and nothing else to do.
            let staged = self.absolute(LOCAL_FOLDER)?.join(STAGED);
            if staged.is_file() {
                self.root.disk.remove_file(&staged)?;
            }
            return Ok(());
        }
        let ignore = ProjectPath::literal(IGNORE);
        if self.root.reader().read(&ignore)?.is_none_or(|file| file.bytes().is_empty()) {
            fs_err::write(self.absolute(IGNORE)?, IGNORE_ALL)?;
        }
        transaction.run(self.root, &self.absolute(LOCAL_FOLDER)?)
    }

    fn existing_lock(&self) -> Result<Option<std::fs::File>, FsError> {
        match self.take(Access::Write) {
            Err(FsError::Io(error)) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            outcome => outcome.map(Some),
        }
    }

    fn create_lock(&self) -> Result<std::fs::File, FsError> {
        fs_err::create_dir_all(self.absolute(LOCAL_FOLDER)?)?;
        self.take(Access::Create)
    }

    fn take(&self, access: Access) -> Result<std::fs::File, FsError> {
        let is_shared = access == Access::Read;
        let mut options = fs_err::OpenOptions::new();
        options.read(is_shared).write(!is_shared).create(access == Access::Create);
        let file = options.open(self.absolute(LOCK)?)?.into_file();
        Ok(file_lock::wait(file, access, self.root.on_long_wait)?)
    }

    fn absolute(&self, path: &'static str) -> Result<Utf8PathBuf, FsError> {
        let reader = self.root.reader();
        Ok(reader.absolute(reader.resolve(&ProjectPath::literal(path))?.path()))
    }
}
