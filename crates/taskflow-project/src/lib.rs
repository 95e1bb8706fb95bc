//! The one entry for embedding taskflow. [`Project`] reads a project, [`Workspace`] reads one that
//! may have faults, and [`Editor`] changes the config and definitions. Diagrams are in `taskflow-view`.
//!
//! ```
//! # let folder = tempfile::tempdir()?;
//! # let root = camino::Utf8Path::from_path(folder.path()).unwrap();
//! # std::fs::create_dir(root.join(".taskflow"))?;
//! # std::fs::write(root.join(".taskflow/config.json"), r#"{"version": 1, "install": ["flow:default"]}"#)?;
//! let project = taskflow_project::Project::open(root)?;
//! let role = project.compose("task-review")?;
//! assert!(role.text().contains("## Handover"));
//!
//! assert!(!project.check()?.is_clean());
//! project.plan()?.apply()?;
//! assert!(project.check()?.is_clean());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod accept;
mod answer;
mod browse;
mod check;
mod config_file;
pub mod drafts;
mod editing;
mod editor;
mod error;
mod export;
mod export_error;
mod health;
mod ignored;
mod import;
mod included;
mod init;
mod install_list;
mod installing;
mod model_limits;
mod new_definition;
mod pack_copy;
mod packs;
mod personal;
mod personal_config;
mod plan;
mod project;
mod scaffold;
pub mod shell;
mod skill_files;
mod source_names;
mod sources;
mod staging;
mod task_sharing;
mod tree;
mod undo_log;
mod warnings;
mod watched;
mod workspace;

pub use answer::{Advice, Answer, WithWarnings};
pub use browse::Explained;
pub use check::Check;
pub use editing::{Edit, Edited, Factored, NearCopies, Patch, Repeat, SourceText};
pub use editor::{Choice, Editor};
pub use error::{Error, Failure};
pub use export::{Export, Plugin};
pub use export_error::ExportError;
pub use health::Health;
pub use import::Import;
pub use init::Init;
pub use install_list::installs_nothing;
pub use model_limits::for_people;
pub use packs::{
    FetchedPack, NewPack, OutdatedPack, PackCommand, PackError, PackItem, PackOutcome,
    PackRepository, PinnedPack,
};
pub use project::Project;
pub use scaffold::Scaffold;
pub use skill_files::SupportingFile;
pub use staging::Outcome;
pub use taskflow_import::{ImportProgress, Imported, LeftAlone, Obstacle};
pub use watched::{Concern, Watched};
pub use workspace::Workspace;

// The crates whose types appear in this one's signatures, so that one dependency is enough.
pub use {
    taskflow_compose as compose, taskflow_fs as fs, taskflow_install as install,
    taskflow_resolve as resolve, taskflow_schema as schema, taskflow_tasks as tasks,
};
