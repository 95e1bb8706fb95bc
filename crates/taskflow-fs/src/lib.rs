//! The only way that taskflow reads and writes a project: reads that cannot leave it, and writes
//! that happen under a lock, by rename, and all or not at all.
//!
//! ```
//! use taskflow_fs::{File, Root, Transaction};
//! use taskflow_schema::ProjectPath;
//!
//! # let folder = tempfile::tempdir()?;
//! # let folder = camino::Utf8Path::from_path(folder.path()).unwrap();
//! let root = Root::open(folder)?;
//! let path = ProjectPath::literal("notes/today.md");
//!
//! let mut transaction = Transaction::default();
//! transaction.write(path.clone(), None, File::new(b"Hello.\n".as_slice()));
//! root.commit(&transaction)?;
//!
//! assert_eq!(root.reader().read(&path)?.unwrap().bytes(), b"Hello.\n");
//! assert!(root.commit(&transaction).is_err(), "the file is no longer absent");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod disk;
mod error;
mod file;
mod reader;
mod root;
mod transaction;
mod walk;

pub use disk::{Disk, RealDisk};
pub use error::FsError;
pub use file::File;
pub use reader::{Reader, Resolved};
pub use root::{LOCAL_FOLDER, Root};
pub use transaction::Transaction;
pub use walk::Listed;
