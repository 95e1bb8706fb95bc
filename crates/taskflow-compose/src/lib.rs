//! Composes an agent's modules into a Markdown prompt, and says where each block came from. It is a
//! pure function of a registry: no disk, no clock, no environment.
//!
//! ```
//! use taskflow_compose::{Options, compose};
//! use taskflow_resolve::Registry;
//! use taskflow_schema::{Agent, Module, Section};
//!
//! let style = Section::new("Keep sentences short.").with_heading("## Style");
//! let registry = Registry::builder()
//!     .define(Module::new("custom:style".parse()?, "House style", style))
//!     .define(Agent::new("custom:writer".parse()?, "Writer", ["custom:style".parse()?]))
//!     .build()?;
//!
//! let role = compose(&registry, registry.find_agent("writer")?, &Options::default())?;
//! assert_eq!(
//!     role.text(),
//!     "@AGENT_SECURITY.md\n@AGENT_ENFORCEMENT.md\n@AGENT_PROTOCOL.md\n\n\
//!      ### Style\n\nKeep sentences short.\n",
//! );
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod artifacts;
mod compose;
mod explain;
mod generated;
mod options;
mod role;

pub use artifacts::{Artifact, artifacts};
pub use compose::{ComposeError, compose, compose_subagent, project_prompt};
pub use explain::{Attribution, BlockSource, ExplainedBlock, Explanation};
pub use options::{IncludedFiles, Options};
pub use role::{Block, BlockKind, Provenance, Role};
