//! What can stop an install.

use taskflow_fs::FsError;
use taskflow_schema::Diagnostics;

use super::Change;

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
