//! The only way that taskflow reads and writes a project: reads that cannot leave it, and writes
//! that happen under a lock, by rename, and all or not at all.
//!
//! An embedder needs two names: a [`Root`] to hand to the other crates, and [`FsError`].
//!
//! ```
//! use taskflow_fs::{FsError, Root};
//!
//! let root = Root::open(".")?;
//! assert!(root.path().is_absolute());
//! assert!(matches!(Root::open("no/such/folder"), Err(FsError::Io(_))));
//! # Ok::<(), FsError>(())
//! ```

mod bounds;
mod disk;
mod error;
mod file;
mod file_lock;
mod litter;
mod lock;
mod reader;
mod root;
mod transaction;
mod walk;

pub use disk::{Disk, RealDisk};
pub use error::FsError;
pub use file::File;
pub use litter::is_litter;
pub use lock::{LOCAL_FOLDER, Lock};
pub use reader::{Reader, Resolved};
pub use root::{Root, canonical};
pub use transaction::{Transaction, UNDO_LOG};
pub use walk::Listed;
