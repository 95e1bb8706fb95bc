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
mod branch;
mod checked;
mod code;
mod config;
mod definition;
mod definition_id;
mod diagnostic;
pub mod edits;
mod evidence;
mod field_shapes;
mod fields;
mod flow;
mod harness;
mod hint;
mod id;
#[cfg(feature = "json-schema")]
pub mod json_schema;
mod level;
pub mod limits;
mod load;
mod module;
mod name;
mod origin;
mod path;
pub mod portable_names;
mod rules;
mod schema_kind;
pub mod secrets;
mod source;
mod suggest;
mod syntax;
mod threads;
mod value;

pub use agent::{Agent, AgentPart, Command, CommandForm};
pub use branch::{BranchName, LandMode};
pub use checked::InvalidText;
pub use code::Code;
pub use config::{
    Accepted, Config, FORMAT_VERSION, Includes, Item, PackManifest, PackPin, Reference,
};
pub use definition::{Definition, DefinitionFile};
pub use definition_id::{DefinitionId, DefinitionKind};
pub use diagnostic::{Diagnostic, Diagnostics, Location, Severity};
pub use evidence::{BranchStage, Evidence};
pub use flow::{Edge, EdgeHandover, Flow, Point, State, Status};
pub use harness::{Harness, HarnessKeys, HarnessSet, PerHarness};
pub use hint::{Hint, Subcommand, Suggestion};
pub use id::{
    AgentId, CheckName, DocName, FlowId, LOCKED_MODULE_IDS, ModuleId, PackName, StatusId, TaskId,
    slug,
};
pub use level::{CONFIG_PATH, Level};
pub use load::Definitions;
pub use load::markdown::{Implied, markdown_fields};
pub use load::short_flow::{shorten_flow_like, spell_out_flow};
pub use load::tree::{SKILL_FILE, SKILL_SIDECAR};
pub use module::{
    Bundle, Handover, HandoverMode, Hook, Include, Input, KindRef, McpServer, Module, ModuleKind,
    PermissionRule, Permissions, Script, Section, Skill, Subagent, Transition,
};
pub use name::{CommandName, Name, VariableName};
pub use origin::Origin;
pub use path::ProjectPath;
pub use rules::split_globs;
pub use schema_kind::SchemaKind;
pub use source::{Source, SourceFile, with_lf};
pub use suggest::{did_you_mean, near_miss, quoted_list};
pub use syntax::frontmatter::Markdown;
pub use syntax::lenient::{LenientMarkdown, LenientReading};
pub use syntax::yaml::{without_fence, yaml_scalar};
pub use threads::Threads;
pub use value::{Object, Value};
