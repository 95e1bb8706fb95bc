//! The only code in taskflow that starts `git` or knows its folders.
//!
//! It runs the user's own `git`, so their credentials, proxies and ignore rules apply. The crate
//! serves taskflow's other crates, and may change in any version.
//!
//! ```
//! use taskflow_git::Worktree;
//!
//! # let folder = tempfile::tempdir()?;
//! # let top = camino::Utf8Path::from_path(folder.path()).unwrap();
//! std::fs::create_dir(top.join(".git"))?;
//! assert_eq!(Worktree::around(&top.join("services/api")).unwrap().top(), top);
//! # Ok::<(), std::io::Error>(())
//! ```

mod base;
mod branch_diff;
mod command;
mod content;
mod exchange;
mod exclude;
mod folder;
mod objects;
mod past;
mod repository;
mod scratch;
mod snapshot;
mod worktree;

pub use base::{BaseCommit, CommitFiles};
pub use branch_diff::BranchDiff;
pub use command::GitError;
pub use exchange::{Exchange, RemoteFile, SYNC_REF};
pub use exclude::Exclude;
pub use folder::Folder;
pub use past::TreeReader;
pub use repository::{Author, Repository};
pub use snapshot::{Snapshot, SnapshotFile};
pub use worktree::Worktree;
