//! The part of planning that does not depend on what is wanted, and so can run beside rendering.

use taskflow_fs::{FsError, Reader, Resolved, Root};
use taskflow_schema::{Diagnostics, ProjectPath};

use crate::manifest::Stored;

/// Paths in order, each with where it leads.
pub(super) type Places = Vec<(ProjectPath, Result<Resolved, FsError>)>;

/// The manifest, the journal, and where each file that the manifest lists really is.
pub(super) struct Survey<'a> {
    pub(super) reader: Reader<'a>,
    pub(super) stored: Stored,
    pub(super) journal: Stored,
    pub(super) places: Places,
}

impl<'a> Survey<'a> {
    pub(super) fn of(root: &'a Root) -> Result<Self, Diagnostics> {
        let reader = root.reader();
        let stored = Stored::read(&reader, root.level().manifest())?;
        let journal = Stored::read(&reader, root.level().journal())?;
        let mut paths: Vec<_> = stored.manifest.owns.iter().map(|record| &record.path).collect();
        paths.dedup();
        let places = root.threads().map(paths, |path| (path.clone(), reader.resolve(path)));
        Ok(Self { reader, stored, journal, places })
    }
}
