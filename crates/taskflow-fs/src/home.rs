//! Names for the files beyond the global project, which installs into a user's own folders.
//!
//! A path that starts with `~` lies in the home folder, and one that starts with `(root)` anywhere
//! else. Only a global root reads them so. In any other they are ordinary names in the project.

use camino::{Utf8Path, Utf8PathBuf};
use taskflow_schema::ProjectPath;

const HOME: &str = "~";
const SYSTEM_ROOT: &str = "(root)";

#[derive(Debug)]
pub(crate) struct Home {
    /// Absolute, and without links.
    pub(crate) path: Utf8PathBuf,
    /// The places that the caller has asked to find again by a key of its own.
    pub(crate) places: Vec<(&'static str, ProjectPath)>,
}

impl Home {
    /// Where `path` is, if that is beyond the project.
    pub(crate) fn locate(&self, path: &ProjectPath) -> Option<Utf8PathBuf> {
        let mut segments = path.as_str().split('/');
        let mut absolute = match segments.next()? {
            HOME => self.path.clone(),
            SYSTEM_ROOT => Utf8PathBuf::from("/"),
            _ => return None,
        };
        absolute.extend(segments);
        Some(absolute)
    }

    /// The name of the absolute `path`, unless it has a segment such as `..` or `.git`.
    pub(crate) fn name(&self, path: &Utf8Path) -> Option<ProjectPath> {
        let (start, rest) = match path.strip_prefix(&self.path) {
            Ok(rest) => (HOME, rest),
            Err(_) => (SYSTEM_ROOT, path),
        };
        let segments = rest.iter().filter(|segment| *segment != std::path::MAIN_SEPARATOR_STR);
        [start].into_iter().chain(segments).collect::<Vec<_>>().join("/").parse().ok()
    }
}
