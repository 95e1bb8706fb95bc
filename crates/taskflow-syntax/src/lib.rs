//! Changes to JSON, TOML, YAML frontmatter and Markdown that keep every other byte.
//!
//! This crate serves taskflow's installer and editor. All of it may change in any version: to edit
//! a project, use `taskflow-project`.

pub mod json_tree;
mod lines;
mod outline;
pub mod paragraphs;
pub mod rewrite;
pub mod toml_tables;
pub mod toml_text;

pub use json_tree::{JsonEditor, KeyPath};
