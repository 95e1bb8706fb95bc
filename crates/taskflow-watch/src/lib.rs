//! Follows a project's paths on the disk, and says what may have gone out of date.
//!
//! ```no_run
//! use std::time::Duration;
//! use taskflow_project::{Concern, Watched, fs::Root};
//!
//! let root = Root::open(".")?;
//! let mut watcher = taskflow_watch::Watcher::new(root.path(), Duration::from_millis(40))?;
//! watcher.watch(Watched::of(&root, None));
//! while let Some(news) = watcher.wait(Duration::MAX) {
//!     println!("the tasks have changed: {}", news.concerns.contains(&Concern::Tasks));
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod files;
mod sessions;
mod tasks;

pub use files::{News, Unwatched, Watcher};
pub use sessions::Sessions;
pub use tasks::TaskWatcher;
