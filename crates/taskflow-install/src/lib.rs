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
mod digest;
mod disk_facts;
mod harness;
mod harness_keys;
mod hooks;
mod inputs;
mod instruction_files;
mod manifest;
mod output;
mod owned;
mod permissions;
mod placement;
mod plan;
mod plugin;
mod render;
mod shared;
mod site;
mod variables;
mod wanted;

use disk_facts::DiskFacts;
pub use inputs::ProjectInput;
pub use manifest::managed_files;
pub use placement::UserFolders;
pub use plan::{Action, Change, InstallError, Plan, Policy};
use taskflow_syntax::toml_text;
pub use wanted::Wanted;

// What is hidden serves taskflow's other crates, and may change in any release.
pub use harness::Client;
pub use {
    digest::Digest,
    harness::spelling,
    manifest::MANIFEST_PATH,
    owned::{PersonalFiles, managed_paths, recorded_paths, unmanaged_json},
    placement::{GitView, Personal, Placement, UserLevel},
    plan::{Authorship, OriginalHook, Originals, unified_diff},
    site::Site,
    taskflow_syntax::{JsonEditor, toml_tables::read_toml},
    wanted::WantedPart,
};
