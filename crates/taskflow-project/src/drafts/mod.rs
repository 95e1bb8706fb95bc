//! The rules for a draft that an editor holds and has not saved. None of them touches a disk.
//!
//! A draft is a plain value and not a parsed definition, since it need not be valid yet.

pub(crate) mod copy;
mod draft;
mod flow;
mod merge;
mod neighbours;
mod pairing;
mod skill;
mod step;

pub use draft::{DefinitionDraft, custom_id};
pub use flow::FlowChange;
pub use merge::{Keep, MergeConflict, Merged, merge};
pub use skill::SkillText;

/// Parses JSON in which `'` stands for `"`.
#[cfg(test)]
fn json(text: &str) -> taskflow_schema::Value {
    taskflow_schema::Source::new("test.json", text.replace('\'', "\"")).json().expect(text)
}
