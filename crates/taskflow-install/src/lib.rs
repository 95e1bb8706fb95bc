//! Turns a registry into the files and entries that each harness reads, and brings a project's disk
//! in line with them without touching a byte that taskflow does not own.
//!
//! [`Wanted`] is a pure function of the definitions. A [`Plan`] is its difference from the disk.
//!
//! ```
//! use taskflow_compose::IncludedFiles;
//! use taskflow_fs::Root;
//! use taskflow_install::{Plan, Policy, Wanted};
//! use taskflow_resolve::Registry;
//! use taskflow_schema::Config;
//!
//! let mut config = Config::default();
//! config.install.push("flow:default".parse()?);
//! let wanted = Wanted::new(&Registry::builder().build()?, &config, &IncludedFiles::new())?;
//!
//! # let folder = tempfile::tempdir()?;
//! # let folder = camino::Utf8Path::from_path(folder.path()).unwrap();
//! let root = Root::open(folder)?;
//! Plan::new(&root, &wanted, Policy::Refuse)?.apply()?;
//! assert!(folder.join(".claude/commands/task-git.md").exists());
//! assert!(Plan::new(&root, &wanted, Policy::Refuse)?.is_empty());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod content;
mod diff;
mod digest;
mod disk_facts;
mod harness;
mod harness_keys;
mod hooks;
mod inputs;
mod instruction_files;
mod line_ends;
mod manifest;
mod output;
mod owned;
mod passages;
mod paths;
mod permissions;
mod placement;
mod plan;
mod plugin;
mod render;
mod shared;
mod site;
mod variables;
mod want;
mod wanted;

pub use diff::{masked_diff, unified_diff};
pub use digest::Digest;
pub use harness::{Client, spelling};
pub use hooks::gate::runs_gate;
pub use inputs::ProjectInput;
pub use manifest::{MANIFEST_PATH, managed_files};
pub use owned::{PersonalFiles, managed_paths, recorded_paths, rejected_syntax, unmanaged_json};
pub use placement::{GitView, Personal, Placement, UserFolders, UserLevel};
pub use plan::{
    Action, Authorship, Change, InstallError, OriginalHook, Originals, Plan, Plans, Policy,
};
pub use site::Site;
pub use wanted::{ModuleRules, Wanted, WantedPart};
