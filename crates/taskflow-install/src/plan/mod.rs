//! The difference between the wanted state and the disk. Installing, a dry run, uninstalling and
//! checking all use this one plan, so they cannot disagree.

mod backups;
mod change;
mod decision;
mod entries;
mod files;
mod hidden;
mod originals;
mod out_of_reach;
mod ownership;
mod planner;
mod powers;
mod survey;

use taskflow_fs::{FsError, Lock, Root, Transaction};
use taskflow_schema::{Diagnostic, Diagnostics, ProjectPath};

pub use change::{Action, Change, unified_diff};
pub use originals::{OriginalHook, Originals};
pub use powers::Authorship;

use self::survey::Survey;
use crate::Wanted;

/// What would bring the disk in line with the definitions. Making one writes nothing.
#[derive(Debug, Clone)]
#[must_use = "a plan does nothing until it is applied"]
pub struct Plan {
    root: Root,
    changes: Vec<Change>,
    warnings: Vec<Diagnostic>,
    written_by: Option<String>,
    transaction: Transaction,
    /// The real paths of the files that taskflow will own, or own an entry in.
    held: Vec<ProjectPath>,
}

/// What a plan does about a file or entry of the user's that stands where taskflow wants its own.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Policy {
    /// Reports a conflict.
    #[default]
    Refuse,
    /// Saves a copy and overwrites them.
    Force,
}

/// Why a plan could not be made or applied.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum InstallError {
    /// The manifest or a shared file is malformed, or something is where it cannot be.
    #[error(transparent)]
    Invalid(#[from] Diagnostics),
    /// The plan would overwrite something of the user's. Nothing was written.
    #[error("{} of the user's files or entries would be overwritten", .0.len())]
    Conflicts(Vec<Change>),
    /// The disk failed, or changed under the plan.
    #[error(transparent)]
    Fs(#[from] FsError),
}

impl Plan {
    /// Compares `wanted` with the manifest and the files in `root`.
    pub fn new(root: &Root, wanted: &Wanted, policy: Policy) -> Result<Self, InstallError> {
        planner::plan(root, Survey::of(root)?, wanted, policy, None)
    }

    /// Like [`new`](Self::new), but reads the manifest while `render` works out what is wanted.
    pub fn while_rendering<E: From<InstallError>>(
        root: &Root,
        render: impl FnOnce() -> Result<Wanted, E>,
        policy: Policy,
    ) -> Result<Self, E> {
        let (wanted, survey) = root.threads().join(render, || Survey::of(root));
        let (wanted, survey) = (wanted?, survey.map_err(InstallError::from)?);
        let plan = planner::plan(root, survey, &wanted, policy, None);
        root.threads().discard(wanted);
        Ok(plan?)
    }

    /// A plan that changes only the manifest: it records `originals` as they are.
    pub fn importing(
        root: &Root,
        wanted: &Wanted,
        originals: &Originals,
    ) -> Result<Self, InstallError> {
        planner::plan(root, Survey::of(root)?, wanted, Policy::Refuse, Some(originals))
    }

    /// Everything that differs, in path order.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }

    /// The changes that stop the plan from being applied.
    pub fn conflicts(&self) -> impl Iterator<Item = &Change> {
        self.changes.iter().filter(|change| change.action == Action::Conflict)
    }

    /// Whether applying it would do nothing.
    pub fn is_empty(&self) -> bool {
        self.changes.is_empty()
    }

    /// What the user should know, though it stops nothing.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// The version of taskflow that wrote the manifest, if that is not this version.
    pub fn written_by_other_version(&self) -> Option<&str> {
        self.written_by.as_deref().filter(|version| *version != crate::manifest::RELEASE)
    }

    /// The real paths of the files that hold something of taskflow's once it is applied.
    pub fn held(&self) -> &[ProjectPath] {
        &self.held
    }

    /// Adds a change that the caller found, such as a conflict of its own.
    pub fn note(&mut self, change: Change) {
        self.changes.push(change);
    }

    /// The writes, for a caller that commits them with others of its own.
    pub fn transaction(&self) -> Result<&Transaction, InstallError> {
        let conflicts: Vec<_> = self.conflicts().cloned().collect();
        if conflicts.is_empty() {
            Ok(&self.transaction)
        } else {
            Err(InstallError::Conflicts(conflicts))
        }
    }

    /// Makes every change or none. It refuses a conflict, and a file that changed since the plan.
    pub fn apply(&self) -> Result<(), InstallError> {
        Ok(Lock::of(&self.root).commit(self.transaction()?)?)
    }
}
