//! The five operations that change a disk.

use std::fmt::Debug;
use std::io::{self, Write};

use camino::Utf8Path;

use crate::File;

/// Every change that a transaction makes goes through this, so a test can fail any one of them.
pub trait Disk: Debug + Send + Sync {
    /// Creates a file that must not exist yet. When `durable`, waits until it is stored.
    fn create_file(&self, path: &Utf8Path, file: &File, durable: bool) -> io::Result<()>;

    /// Renames a file or folder, replacing a file at `to`.
    fn rename(&self, from: &Utf8Path, to: &Utf8Path) -> io::Result<()>;

    /// Removes a file.
    fn remove_file(&self, path: &Utf8Path) -> io::Result<()>;

    /// Creates one folder.
    fn create_folder(&self, path: &Utf8Path) -> io::Result<()>;

    /// Removes an empty folder.
    fn remove_folder(&self, path: &Utf8Path) -> io::Result<()>;
}

/// The machine's file system.
#[derive(Debug, Clone, Copy, Default)]
pub struct RealDisk;

impl Disk for RealDisk {
    fn create_file(&self, path: &Utf8Path, file: &File, durable: bool) -> io::Result<()> {
        let mut created = file.create_empty(path)?;
        created.write_all(file.bytes())?;
        if durable { created.sync_data() } else { Ok(()) }
    }

    fn rename(&self, from: &Utf8Path, to: &Utf8Path) -> io::Result<()> {
        fs_err::rename(from, to)
    }

    fn remove_file(&self, path: &Utf8Path) -> io::Result<()> {
        fs_err::remove_file(path)
    }

    fn create_folder(&self, path: &Utf8Path) -> io::Result<()> {
        fs_err::create_dir(path)
    }

    fn remove_folder(&self, path: &Utf8Path) -> io::Result<()> {
        fs_err::remove_dir(path)
    }
}
