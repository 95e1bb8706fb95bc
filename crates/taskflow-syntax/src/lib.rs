//! Changes to JSON, TOML, YAML frontmatter and Markdown that keep every other byte.
//!
//! This crate serves taskflow's installer and editor. All of it may change in any version: to edit
//! a project, use `taskflow-project`.

#[doc(hidden)]
pub mod json_tree;
#[doc(hidden)]
pub mod paragraphs;
#[doc(hidden)]
pub mod rewrite;
#[doc(hidden)]
pub mod toml_tables;
#[doc(hidden)]
pub mod toml_text;

#[doc(hidden)]
pub use json_tree::JsonEditor;

/// The keys that lead from a file's root to an object, a list or a table.
#[doc(hidden)]
pub type KeyPath = Vec<String>;

/// The line end that `text` uses first.
fn line_end(text: &str) -> &'static str {
    if text.split_once('\n').is_some_and(|(line, _)| line.ends_with('\r')) { "\r\n" } else { "\n" }
}
