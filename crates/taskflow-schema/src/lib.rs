//! The vocabulary of taskflow: modules, agents, flows and the config, how they are read from text,
//! and the diagnostics for text that is wrong. Nothing here touches a disk.
//!
//! ```
//! use taskflow_schema::{Definition, DefinitionKind, Definitions, ModuleKind};
//!
//! let mut definitions = Definitions::default();
//! let text = "---\nheading: '## Style'\n---\nKeep sentences short.\n";
//! definitions.read_file(DefinitionKind::Module, "House Style.md", text.as_bytes());
//!
//! let Definition::Module(module) = &definitions.found[0].0 else { unreachable!() };
//! assert_eq!(module.id, "custom:house-style");
//! assert!(matches!(module.kind, ModuleKind::Section(_)));
//! ```

mod agent;
mod checked;
mod code;
mod config;
mod definition;
mod diagnostic;
mod evidence;
mod flow;
mod harness;
mod harness_keys;
mod hint;
mod id;
#[cfg(feature = "json-schema")]
pub mod json_schema;
mod level;
mod load;
mod module;
mod name;
mod origin;
mod path;
pub mod portable_names;
mod rules;
pub mod secrets;
mod source;
mod suggest;
mod syntax;
mod threads;
mod value;
mod write;

pub use agent::{Agent, AgentPart, Command, CommandForm};
pub use checked::InvalidText;
pub use code::Code;
pub use config::{
    Accepted, Config, FORMAT_VERSION, Includes, Item, PackManifest, PackPin, Reference,
};
pub use definition::{Definition, DefinitionId, DefinitionKind};
pub use diagnostic::{Diagnostic, Diagnostics, Location, Severity};
pub use evidence::Evidence;
pub use flow::{Edge, EdgeHandover, Flow, Point, State, Status};
pub use harness::{Harness, HarnessSet};
pub use harness_keys::HarnessKeys;
pub use hint::{Hint, Subcommand, Suggestion};
pub use id::{
    AgentId, CheckName, DocName, FlowId, LOCKED_MODULE_IDS, ModuleId, PackName, StatusId, TaskId,
};
pub use level::Level;
pub use load::{Definitions, SourceFile, limits};
pub use module::{
    Bundle, Handover, HandoverMode, Hook, Include, Input, McpServer, Module, ModuleKind,
    PermissionRule, Permissions, Script, Section, Skill, SkillFile, Subagent, Transition,
};
pub use name::{CommandName, Name, VariableName};
pub use origin::Origin;
pub use path::ProjectPath;
pub use source::Source;
pub use source::with_lf;
pub use value::{Object, Value};
pub use write::DefinitionFile;

pub use threads::Threads;
pub use {
    config::CONFIG_PATH,
    harness::PerHarness,
    id::slug,
    load::{Implied, SKILL_FILE, SKILL_SIDECAR, markdown_fields},
    module::KindRef,
    suggest::{did_you_mean, near_miss, quoted_list},
    syntax::frontmatter::Markdown,
    syntax::lenient::{LenientMarkdown, LenientReading},
    syntax::yaml::{scalar as yaml_scalar, without_fence},
};
