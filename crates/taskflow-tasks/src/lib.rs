//! Tasks, and the only way that their statuses change: by the moves in their flow's route table.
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

mod error;
mod gate;
mod reserved;
mod setter;
mod standing;
mod store;
mod task;
mod tasks;

pub use error::{OpenMove, Refusal, RefusalKind, TaskError};
// These follow Claude Code's hook protocol, and are for the `taskflow` binary alone.
#[doc(hidden)]
pub use gate::{Ask, HookEvent};
pub use setter::{Advance, Set};
pub use standing::{NextAgent, TaskReport};
pub use task::{Event, EventKind, Task};
pub use tasks::{Board, NewTask, Tasks};
