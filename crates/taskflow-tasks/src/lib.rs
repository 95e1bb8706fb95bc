//! Tasks, and the only way that their statuses change: by the moves that their flow allows.
//!
//! A task is a set of immutable events, one file each. Its state is a pure fold of them, and is the
//! same in every branch and worktree of a clone.
//!
//! ```
//! use std::time::SystemTime;
//!
//! use taskflow_resolve::Registry;
//! use taskflow_schema::Config;
//! use taskflow_tasks::{Advance, NewTask, Tasks};
//!
//! # let folder = tempfile::tempdir()?;
//! # let root = taskflow_fs::Root::open(camino::Utf8Path::from_path(folder.path()).unwrap())?;
//! let (registry, config) = (Registry::builder().build()?, Config::default());
//! let tasks = Tasks::new(&root, &registry, &config);
//!
//! let created = tasks.create(&NewTask::new("Fix the login"), SystemTime::now())?;
//! assert_eq!(created.task.id, "fix-the-login");
//!
//! let moved = tasks.advance("fix-the-login", &Advance::by("taskmaster"), SystemTime::now())?;
//! assert_eq!(moved.task.status, "ready");
//! assert_eq!(moved.next[0].agent, "task-implement");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod advance;
mod approval;
mod backlog;
mod board;
mod branch;
mod claims;
mod documents;
mod error;
mod evidence;
mod fold;
mod gate;
mod gather;
mod ids;
mod legacy;
mod record;
pub mod renames;
mod report;
mod reserved;
mod sharing;
mod standing;
mod stats;
mod store;
mod sync;
mod task;
mod tasks;

pub use backlog::{NewTask, TaskEdit, TaskLists};
pub use board::{Board, TaskFilter};
pub use claims::{NextTask, Start};
pub use documents::DocumentVersion;
pub use error::{OpenMove, Refusal, RefusalKind, TaskError};
// These follow Claude Code's hook protocol, and are for the `taskflow` binary alone.
pub use advance::{Advance, Set};
pub use gate::{Ask, HookEvent};
pub use gather::Gathered;
pub use report::{NextAgent, TaskReport};
pub use stats::{Durations, GateTime, ReviewRounds, Stats, StatusTime};
pub use store::event_folders;
pub use sync::Synced;
pub use task::{CheckResult, Claim, Event, EventKind, Task};
pub use tasks::Tasks;
