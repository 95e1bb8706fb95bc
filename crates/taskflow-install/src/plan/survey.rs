//! The part of planning that does not depend on what is wanted, and so can run beside rendering.

use std::collections::HashMap;

use taskflow_fs::{Reader, Resolved, Root};
use taskflow_schema::{Diagnostics, ProjectPath};

use crate::manifest::Stored;

/// The manifest, the journal, and where each file that the manifest lists really is.
pub(super) struct Survey<'a> {
    pub(super) reader: Reader<'a>,
    pub(super) stored: Stored,
    pub(super) journal: Stored,
    /// A path that cannot be resolved is left out, for the planner to try again and report.
    pub(super) places: HashMap<ProjectPath, Resolved>,
}

impl<'a> Survey<'a> {
    pub(super) fn of(root: &'a Root) -> Result<Self, Diagnostics> {
        let reader = root.reader();
        let stored = Stored::read(&reader, root.level().manifest())?;
        let journal = Stored::read(&reader, root.level().journal())?;
        let mut places = HashMap::with_capacity(stored.manifest.owns.len());
        for records in stored.manifest.owns.chunk_by(|a, b| a.path == b.path) {
            let path = &records[0].path;
            places.extend(reader.resolve(path).map(|resolved| (path.clone(), resolved)));
        }
        Ok(Self { reader, stored, journal, places })
    }
}
