//! The one entry for embedding taskflow. [`Project`] reads a project, [`Workspace`] reads one that
//! may have faults, and [`Editor`] changes the config and definitions. Diagrams and the page are in `taskflow-view`.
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
mod browse;
mod check;
mod choice;
mod config_file;
mod editing;
mod editor;
mod eject;
mod error;
mod export;
mod health;
mod ignored;
mod import;
mod included;
mod init;
mod install_list;
mod installing;
mod model_limits;
mod pack_copy;
mod packs;
mod personal;
mod personal_config;
mod project;
mod reconcile;
mod scaffold;
mod skill_files;
mod source_names;
mod sources;
mod tree;
mod undo_log;
mod watched;
mod workspace;

pub use browse::Explained;
pub use check::Check;
pub use editing::{Edit, Edited, Factored, NearCopies, Patch, Repeat};
pub use editor::{Editor, Outcome};
pub use error::Error;
pub use export::{Export, ExportError, Plugin};
pub use import::{Import, ImportProgress, Imported, LeftAlone, Obstacle};
pub use init::Init;
pub use packs::{
    FetchedPack, NewPack, OutdatedPack, PackCommand, PackError, PackItem, PackOutcome,
    PackRepository, PinnedPack,
};
pub use project::Project;
pub use scaffold::Scaffold;
pub use workspace::Workspace;

// What only the page needs. These may change in any release.
pub use {
    choice::Choice,
    editing::SourceText,
    health::Health,
    skill_files::SupportingFile,
    watched::{Concern, Watched},
};

// The crates whose types appear in this one's signatures, so that one dependency is enough.
pub use {
    taskflow_compose as compose, taskflow_fs as fs, taskflow_install as install,
    taskflow_resolve as resolve, taskflow_schema as schema, taskflow_tasks as tasks,
};
