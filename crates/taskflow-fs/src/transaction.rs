//! Changes that are staged in memory, then made in order, and undone if one fails.

use std::collections::HashSet;
use std::io;

use camino::{Utf8Path, Utf8PathBuf};
use taskflow_schema::ProjectPath;

use crate::{Disk, File, FsError, Reader, Root};

/// Where a file is written before it is renamed into place, in the local folder.
pub(crate) const STAGED: &str = "staged";
/// The same, beside a file that is on another device than the local folder.
const STAGED_BESIDE: &str = ".taskflow-staged";

/// How to undo a run that writes definitions. It exists only while that run is unfinished.
pub const UNDO_LOG: &str = ".taskflow/local/undo";

/// An ordered list of changes. Its paths are [resolved](Reader::resolve), with no link in them.
#[derive(Debug, Clone, Default)]
pub struct Transaction {
    steps: Vec<Step>,
}

#[derive(Debug, Clone)]
struct Step {
    path: ProjectPath,
    /// The file that the step expects to find.
    before: Option<File>,
    action: Action,
}

#[derive(Debug, Clone)]
enum Action {
    Expect,
    Write { after: File, durable: bool },
    Remove,
    RemoveFolder,
}

impl Transaction {
    /// Whether it changes nothing.
    pub fn is_empty(&self) -> bool {
        self.steps.iter().all(|step| matches!(step.action, Action::Expect))
    }

    /// Refuses to run unless `path` still holds `before`.
    pub fn expect(&mut self, path: ProjectPath, before: Option<File>) {
        self.steps.push(Step { path, before, action: Action::Expect });
    }

    /// Replaces `before`, or nothing, with `after`. Missing folders are made.
    pub fn write(&mut self, path: ProjectPath, before: Option<File>, after: File) {
        self.steps.push(Step { path, before, action: Action::Write { after, durable: false } });
    }

    /// Like [`write`](Self::write), for what cannot be made again: it is stored before it is renamed.
    pub fn write_durably(&mut self, path: ProjectPath, before: Option<File>, after: File) {
        self.steps.push(Step { path, before, action: Action::Write { after, durable: true } });
    }

    /// Removes `before`.
    pub fn remove(&mut self, path: ProjectPath, before: File) {
        self.steps.push(Step { path, before: Some(before), action: Action::Remove });
    }

    /// Removes a folder, if it is there and empty by then.
    pub fn remove_folder(&mut self, path: ProjectPath) {
        self.steps.push(Step { path, before: None, action: Action::RemoveFolder });
    }

    /// Adds the steps of `later`.
    pub fn append(&mut self, later: Self) {
        self.steps.extend(later.steps);
    }

    /// Each file that it writes or removes, in order, with its content before and after.
    pub fn changes(&self) -> impl Iterator<Item = (&ProjectPath, Option<&File>, Option<&File>)> {
        self.steps.iter().filter_map(|Step { path, before, action }| match action {
            Action::Write { after, .. } => Some((path, before.as_ref(), Some(after))),
            Action::Remove => Some((path, before.as_ref(), None)),
            Action::Expect | Action::RemoveFolder => None,
        })
    }

    pub(crate) fn run(&self, root: &Root, local: &Utf8Path) -> Result<(), FsError> {
        let reader = root.reader();
        self.verify(&reader)?;
        let mut run = Run {
            reader,
            disk: &*root.disk,
            staged: local.join(STAGED),
            made: HashSet::new(),
            removed: HashSet::new(),
            done: Vec::new(),
        };
        for step in &self.steps {
            if let Err(cause) = run.take(step) {
                let path = step.path.clone();
                return Err(match run.undo() {
                    Ok(()) => FsError::RolledBack { path, cause },
                    Err(_) => FsError::Interrupted { path, cause },
                });
            }
        }
        Ok(())
    }

    fn verify(&self, reader: &Reader<'_>) -> Result<(), FsError> {
        let mut seen = HashSet::new();
        for Step { path, before, action } in
            self.steps.iter().filter(|step| seen.insert(&step.path))
        {
            let resolved = reader.resolve(path)?;
            let unchanged = matches!(action, Action::RemoveFolder)
                || reader.read_resolved(&resolved, u64::MAX - 1)? == *before;
            if resolved.path() != path || !unchanged {
                return Err(FsError::Changed(path.clone()));
            }
        }
        Ok(())
    }
}

struct Run<'a> {
    /// Knows the folders as they were before the first step.
    reader: Reader<'a>,
    disk: &'a dyn Disk,
    staged: Utf8PathBuf,
    made: HashSet<ProjectPath>,
    /// One plan may empty a folder that a later one in the same transaction writes into.
    removed: HashSet<ProjectPath>,
    done: Vec<Done<'a>>,
}

enum Done<'a> {
    ChangedFile(&'a Step),
    MadeFolder(Utf8PathBuf),
    RemovedFolder(Utf8PathBuf),
}

impl<'a> Run<'a> {
    fn take(&mut self, step: &'a Step) -> io::Result<()> {
        let path = self.reader.absolute(&step.path);
        match &step.action {
            Action::Expect => return Ok(()),
            Action::Write { after, durable } => {
                self.make_folders(&step.path)?;
                self.put(&path, after, *durable)?;
            }
            Action::Remove => self.disk.remove_file(&path)?,
            Action::RemoveFolder => {
                use io::ErrorKind::{DirectoryNotEmpty, NotADirectory, NotFound, ResourceBusy};
                let is_to_stay = [DirectoryNotEmpty, NotADirectory, NotFound, ResourceBusy];
                match self.disk.remove_folder(&path) {
                    Ok(()) => {
                        self.removed.insert(step.path.clone());
                        self.done.push(Done::RemovedFolder(path));
                    }
                    Err(error) if is_to_stay.contains(&error.kind()) => {}
                    Err(error) => return Err(error),
                }
                return Ok(());
            }
        }
        self.done.push(Done::ChangedFile(step));
        Ok(())
    }

    fn make_folders(&mut self, file: &ProjectPath) -> io::Result<()> {
        let mut missing = self.reader.missing_folders(file).map_err(io::Error::other)?;
        missing.extend(file.folders().filter_map(|folder| self.removed.take(folder)));
        missing.sort();
        for folder in missing {
            let path = self.reader.absolute(&folder);
            if self.made.insert(folder) {
                self.disk.create_folder(&path)?;
                self.done.push(Done::MadeFolder(path));
            }
        }
        Ok(())
    }

    fn put(&self, path: &Utf8Path, file: &File, durable: bool) -> io::Result<()> {
        match self.put_through(&self.staged, path, file, durable) {
            Err(error) if error.kind() == io::ErrorKind::CrossesDevices => {
                self.put_through(&path.with_file_name(STAGED_BESIDE), path, file, durable)
            }
            outcome => outcome,
        }
    }

    fn put_through(
        &self,
        staged: &Utf8Path,
        path: &Utf8Path,
        file: &File,
        durable: bool,
    ) -> io::Result<()> {
        let create = || self.disk.create_file(staged, file, durable);
        let created = match create() {
            // Only a run that was killed leaves one behind.
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                self.disk.remove_file(staged).and_then(|()| create())
            }
            outcome => outcome,
        };
        created.and_then(|()| self.disk.rename(staged, path)).inspect_err(|_| {
            // The first error is the one to report, and the next run clears what this cannot.
            let _ = self.disk.remove_file(staged);
        })
    }

    /// Stops at the first failure, so that what is left is a state that a kill could have left.
    fn undo(&mut self) -> io::Result<()> {
        while let Some(done) = self.done.pop() {
            match done {
                Done::MadeFolder(path) => self.disk.remove_folder(&path)?,
                Done::RemovedFolder(path) => self.disk.create_folder(&path)?,
                Done::ChangedFile(Step { path, before: Some(before), action }) => {
                    let durable = !matches!(action, Action::Write { durable: false, .. });
                    self.put(&self.reader.absolute(path), before, durable)?;
                }
                Done::ChangedFile(step) => {
                    self.disk.remove_file(&self.reader.absolute(&step.path))?
                }
            }
        }
        Ok(())
    }
}
