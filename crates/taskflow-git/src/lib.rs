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

mod branches;
mod change;
mod checkouts;
mod command;
mod commit;
mod commit_files;
mod content;
mod exchange;
mod exclude;
mod file_changes;
mod folder;
mod graph;
mod merging;
mod objects;
mod past;
mod remote;
mod repository;
mod scratch;
mod snapshot;
mod stamps;
mod worktree;

pub use branches::{Branches, Tip};
pub use change::{Change, DiffStyle};
pub use checkouts::Switch;
pub use command::GitError;
pub use commit::CommitId;
pub use commit_files::CommitFiles;
pub use content::Uncommitted;
pub use exchange::{Exchange, Outgoing, RemoteFile};
pub use exclude::Exclude;
pub use file_changes::{FileChange, FileVersion, Span};
pub use folder::Folder;
pub use graph::Graph;
pub use merging::{Arrival, Merged, Merger, TreeId};
pub use past::TreeReader;
pub use remote::{Listing, Patience, Remote, SYNC_REF};
pub use repository::{Author, Repository};
pub use snapshot::{Snapshot, SnapshotFile};
pub use stamps::{Stamp, Stamps};
pub use worktree::Worktree;
