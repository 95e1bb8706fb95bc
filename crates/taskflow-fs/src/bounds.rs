//! Confinement: the folder that paths stay in, and the names of what a global project reaches.
//!
//! The global project installs into a user's own folders. There, a path that starts with `~` lies
//! in the home folder, and one that starts with `(root)` anywhere else. In any other project they
//! are ordinary names.

use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use taskflow_schema::ProjectPath;

const HOME: &str = "~";
const SYSTEM_ROOT: &str = "(root)";

#[derive(Debug, Clone)]
pub(crate) struct Bounds {
    /// Absolute, and without links.
    pub(crate) folder: Utf8PathBuf,
    /// Only the global project has one, and only that reaches beyond its folder.
    pub(crate) home: Option<Arc<Home>>,
}

impl Bounds {
    pub(crate) fn absolute(&self, path: &ProjectPath) -> Utf8PathBuf {
        let beyond = self.home.as_ref().and_then(|home| home.locate(path));
        beyond.unwrap_or_else(|| self.folder.join(path.as_path()))
    }

    pub(crate) fn is_beyond(&self, path: &ProjectPath) -> bool {
        self.home.as_ref().is_some_and(|home| home.locate(path).is_some())
    }

    pub(crate) fn name_of(&self, path: &Utf8Path) -> Option<ProjectPath> {
        match path.strip_prefix(&self.folder) {
            Ok(inside) => inside.iter().collect::<Vec<_>>().join("/").parse().ok(),
            Err(_) => self.home.as_ref()?.name(path),
        }
    }
}

#[derive(Debug)]
pub(crate) struct Home {
    /// Absolute, and without links.
    pub(crate) path: Utf8PathBuf,
    /// The places that the caller has asked to find again by a key of its own.
    pub(crate) places: Vec<(&'static str, ProjectPath)>,
}

impl Home {
    /// Where `path` is, if that is beyond the project.
    fn locate(&self, path: &ProjectPath) -> Option<Utf8PathBuf> {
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
