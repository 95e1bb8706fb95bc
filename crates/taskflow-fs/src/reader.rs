//! Reads that follow links inside the project, and refuse those that leave it.

use std::collections::HashMap;
use std::fs::Metadata;
use std::io::{self, Read};
use std::sync::{Mutex, MutexGuard, PoisonError};

use camino::{Utf8Component, Utf8Path, Utf8PathBuf};
use taskflow_schema::{ProjectPath, Source, Threads, limits};

use crate::bounds::Bounds;
use crate::error::MAX_FOLDERS;
use crate::{File, FsError};

/// As many links as Linux follows for one path.
const MAX_LINKS: usize = 40;

/// One look at a project. It remembers folders, so make a new one after a write.
#[derive(Debug)]
pub struct Reader<'a> {
    bounds: &'a Bounds,
    threads: Threads,
    folders: Mutex<HashMap<String, Folder>>,
}

#[derive(Debug, Clone)]
struct Folder {
    /// `None` for the project's own folder.
    real: Option<ProjectPath>,
    exists: bool,
}

/// Where a path leads, and what is there.
#[derive(Debug, Clone)]
pub struct Resolved {
    path: ProjectPath,
    pub(crate) metadata: Option<Metadata>,
}

impl Resolved {
    /// The path with no link in it.
    pub fn path(&self) -> &ProjectPath {
        &self.path
    }

    /// Whether anything is there.
    pub fn exists(&self) -> bool {
        self.metadata.is_some()
    }

    /// Whether a folder is there.
    pub fn is_folder(&self) -> bool {
        self.metadata.as_ref().is_some_and(Metadata::is_dir)
    }
}

impl<'a> Reader<'a> {
    pub(crate) fn new(bounds: &'a Bounds, threads: Threads) -> Self {
        Self { bounds, threads, folders: Mutex::default() }
    }

    /// The threads that its root allows.
    pub fn threads(&self) -> Threads {
        self.threads
    }

    /// The file at `path`, or `None` if there is none.
    pub fn read(&self, path: &ProjectPath) -> Result<Option<File>, FsError> {
        self.read_resolved(&self.resolve(path)?, limits::SUPPORTING_FILE_BYTES)
    }

    /// The text of the file at `path`, or `None` if there is none.
    pub fn read_text(
        &self,
        path: &ProjectPath,
        limit: u64,
    ) -> Result<Option<(File, Source)>, taskflow_schema::Diagnostic> {
        let file = self.resolve(path).and_then(|resolved| self.read_resolved(&resolved, limit));
        let Some(file) = file.map_err(|error| error.diagnostic())? else { return Ok(None) };
        let source = Source::decode(path.as_str(), file.bytes())?;
        Ok(Some((file, source)))
    }

    /// The file that was resolved, if there is one and it has at most `limit` bytes.
    pub fn read_resolved(&self, resolved: &Resolved, limit: u64) -> Result<Option<File>, FsError> {
        let Resolved { path, metadata: Some(metadata) } = resolved else { return Ok(None) };
        // Opening a pipe would wait for ever.
        if !metadata.is_file() {
            return Err(FsError::NotAFile(path.clone()));
        }
        if metadata.len() > limit {
            return Err(FsError::TooLarge { path: path.clone(), limit });
        }
        let mut file = fs_err::File::open(self.absolute(path))?.take(limit + 1);
        let mut bytes = vec![0; metadata.len() as usize + 1];
        let length = file.read(&mut bytes)?;
        bytes.truncate(length);
        // Asking for one byte too many, and not getting it, spares the call that finds the end.
        if length as u64 != metadata.len() {
            file.read_to_end(&mut bytes)?;
        }
        Ok(Some(File::found(bytes, metadata)))
    }

    /// Follows the links in `path`, which need not exist.
    pub fn resolve(&self, path: &ProjectPath) -> Result<Resolved, FsError> {
        let (real, metadata) = self.step(path.as_str())?;
        Ok(Resolved { path: real.ok_or_else(|| FsError::NotAFile(path.clone()))?, metadata })
    }

    /// `path` with no link in it, as a transaction needs it.
    pub fn real(&self, path: &ProjectPath) -> Result<ProjectPath, FsError> {
        Ok(self.resolve(path)?.path)
    }

    /// The folders above `path`, which has no link in it, that do not exist. Innermost first.
    pub fn missing_folders(&self, path: &ProjectPath) -> Result<Vec<ProjectPath>, FsError> {
        let mut missing = Vec::new();
        for folder in path.folders() {
            match self.folder(folder)? {
                Folder { real: Some(real), exists: false } => missing.push(real),
                _ => break,
            }
        }
        Ok(missing)
    }

    pub(crate) fn absolute(&self, path: &ProjectPath) -> Utf8PathBuf {
        self.bounds.absolute(path)
    }

    /// Notes that `path` leads to the folder `real`, to spare another look at it.
    pub(crate) fn remember_folder(&self, path: &ProjectPath, real: &ProjectPath) {
        self.known().insert(path.to_string(), Folder { real: Some(real.clone()), exists: true });
    }

    fn known(&self) -> MutexGuard<'_, HashMap<String, Folder>> {
        self.folders.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Resolves the last segment of `path` in its folder.
    fn step(&self, path: &str) -> Result<(Option<ProjectPath>, Option<Metadata>), FsError> {
        if let Some((end, _)) = path.match_indices('/').nth(MAX_FOLDERS) {
            return Err(FsError::TooDeep(path[..end].to_owned()));
        }
        let (folder, name) = match path.rsplit_once('/') {
            Some((folder, name)) => (self.folder(folder)?, name),
            None => (Folder { real: None, exists: true }, path),
        };
        let plain = folder.real.as_ref().map_or_else(|| name.parse(), |real| real.join(name));
        let plain = plain.map_err(|_| FsError::BadName(path.into()))?;
        let metadata = if folder.exists { look(&self.absolute(&plain))? } else { None };
        if !metadata.as_ref().is_some_and(Metadata::is_symlink) {
            // A path from beyond may lead into the home folder or the project, which name it too.
            let is_beyond = self.bounds.is_beyond(&plain);
            let real =
                if is_beyond { self.bounds.name_of(&self.absolute(&plain)) } else { Some(plain) };
            return Ok((real, metadata));
        }

        let target = follow(&self.absolute(&plain), path)?;
        let escapes = || FsError::Escapes { path: path.to_owned() };
        let is_root = target == self.bounds.folder;
        let real =
            (!is_root).then(|| self.bounds.name_of(&target).ok_or_else(escapes)).transpose()?;
        Ok((real, look(&target)?))
    }

    fn folder(&self, path: &str) -> Result<Folder, FsError> {
        if let Some(folder) = self.known().get(path) {
            return Ok(folder.clone());
        }
        let (real, metadata) = self.step(path)?;
        if metadata.as_ref().is_some_and(|metadata| !metadata.is_dir()) {
            return Err(FsError::NotAFolder(path.to_owned()));
        }
        let folder = Folder { real, exists: metadata.is_some() };
        self.known().insert(path.to_owned(), folder.clone());
        Ok(folder)
    }
}

/// What is at `path` itself, without following a link.
fn look(path: &Utf8Path) -> io::Result<Option<Metadata>> {
    match fs_err::symlink_metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        found => found.map(Some),
    }
}

/// Where the link at `link` ends. Unlike `canonicalize`, this allows an end that is yet to be made.
fn follow(link: &Utf8Path, shown: &str) -> Result<Utf8PathBuf, FsError> {
    let mut reached = link.parent().unwrap_or(link).to_owned();
    let mut ahead = Utf8PathBuf::from(link.file_name().unwrap_or_default());
    let mut links = 0;
    loop {
        let mut components = ahead.components();
        let Some(component) = components.next() else { return Ok(reached) };
        let mut rest = components.as_path().to_owned();
        match component {
            Utf8Component::CurDir => {}
            Utf8Component::ParentDir => {
                reached.pop();
            }
            Utf8Component::Normal(name)
                if look(&reached.join(name))?.is_some_and(|found| found.is_symlink()) =>
            {
                links += 1;
                if links > MAX_LINKS {
                    return Err(FsError::LinkLoop { path: shown.to_owned() });
                }
                let target = Utf8PathBuf::try_from(fs_err::read_link(reached.join(name))?);
                rest = target.map_err(|_| FsError::BadName(shown.into()))?.join(rest);
            }
            other => reached.push(other),
        }
        ahead = rest;
    }
}
