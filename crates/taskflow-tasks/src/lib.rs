//! Tasks, and the only way that their statuses change: by the moves that their flow allows.
//!
//! A task is a set of immutable events, one file each. Its state is a pure fold of them, and is the
//! same in every branch and worktree of a clone. Every change is a [`Command`], which a pure
//! function decides and [`Tasks::apply`] records.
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

mod access;
mod apply;
mod board;
mod brief;
mod checks;
mod command;
mod decide;
mod error;
mod event;
mod facts;
mod git_view;
mod importing;
mod landing;
mod link;
mod next;
mod notices;
mod queries;
mod reading;
mod recording;
pub mod renames;
mod request;
mod resuming;
pub mod review;
mod setup;
mod shell;
mod shorthands;
mod state;
mod stats;
mod store;
mod sync;
mod tasks;
mod work;

pub use access::Access;
pub use board::{Board, TaskFilter};
pub use brief::Brief;
pub use command::{Actor, Command, FinishedCheck, LandingStep, Verb};
pub use error::{OpenMove, Refusal, RefusalKind, TaskError};
pub use event::{ActorKind, EventKind};
pub use importing::{ImportedTasks, Importing};
pub use landing::{Landed, LandedTask, LandingOutcome};
pub use next::NextTask;
pub use notices::{Notice, Seen};
pub use queries::{DocumentChange, DocumentVersion};
pub use reading::Reading;
pub use request::{Advance, Consent, NewTask, Place, Set, Start, TaskEdit, TaskLists};
pub use resuming::SessionReport;
pub use setup::Setup;
pub use shell::{Job, Ran, Shell};
pub use state::{
    CheckResult, Claim, Comment, Event, NextAgent, Question, Subtask, Task, TaskReport, Wait,
};
pub use stats::{Durations, GateTime, ReviewRounds, Stats, StatusTime};
pub use store::{AtRest, EventFolders, Gathered};
pub use sync::Synced;
pub use tasks::Tasks;
pub use work::{DiffRange, Pushed, TaskDiff, TaskFiles};
pub use {taskflow_backlog as backlog, taskflow_sessions as sessions};
