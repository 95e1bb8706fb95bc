//! What an import tells its caller.

use serde::Serialize;
use taskflow_schema::{DefinitionId, ProjectPath};

/// One new definition.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Imported {
    /// Its id.
    pub id: DefinitionId,
    /// Its file.
    pub file: ProjectPath,
    /// The file that it was made from.
    pub from: ProjectPath,
    /// The script that came along with a hook, and is installed from its definition from now on.
    pub script: Option<ProjectPath>,
}

/// Something that an import did not take over.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[non_exhaustive]
pub struct LeftAlone {
    /// The file or folder.
    pub path: ProjectPath,
    /// The entry in it, or the reference.
    pub entry: Option<String>,
    /// The reason as a code, for programs.
    pub obstacle: Obstacle,
    /// The reason as text, for people. The wording may change.
    pub reason: String,
}

/// Why something was [left alone](LeftAlone).
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Obstacle {
    /// It is malformed, too large, not text, or a link that leads nowhere or out of the project.
    Unreadable,
    /// It is not something that a definition describes, such as a README.
    Unrelated,
    /// It holds what looks like a credential.
    Secret,
    /// It belongs to one person or one machine, as does a file that git ignores.
    Local,
    /// It duplicates another original, which is imported in its place.
    Duplicate,
    /// Its definition would be invalid, or would collide with something.
    Invalid,
    /// A definition was written for it, but does not take over this file.
    NotAdopted,
    /// It is a reference to something that taskflow does not ship, and was dropped.
    Unshipped,
    /// Git would ignore a file of its definition, so no clone would have it.
    GitIgnored,
}

/// How far an import has come. The steps repeat if another writer changes the project meanwhile.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ImportProgress {
    /// The originals are being read.
    #[non_exhaustive]
    Reading {
        /// How many so far.
        files: usize,
    },
    /// The new definitions are being tried as a project.
    #[non_exhaustive]
    Checking {
        /// How many there are.
        definitions: usize,
    },
    /// The files are about to be written.
    #[non_exhaustive]
    Writing {
        /// How many there are.
        files: usize,
    },
}

impl ImportProgress {
    /// The step before `files` files are written, which is the caller's work.
    pub fn writing(files: usize) -> Self {
        Self::Writing { files }
    }
}
