//! Changes to JSON, TOML, YAML frontmatter and Markdown that keep every other byte.
//!
//! This crate serves taskflow's installer and editor. All of it may change in any version: to edit
//! a project, use `taskflow-project`.

pub mod json_tree;
pub mod paragraphs;
pub mod rewrite;
pub mod toml_tables;
pub mod toml_text;

pub use json_tree::JsonEditor;

/// The keys that lead from a file's root to an object, a list or a table.
pub type KeyPath = Vec<String>;

/// The characters that end a line, and so a line comment.
const LINE_BREAKS: [char; 2] = ['\n', '\r'];

/// The line end that `text` uses first.
fn line_end(text: &str) -> &'static str {
    if text.split_once('\n').is_some_and(|(line, _)| line.ends_with('\r')) { "\r\n" } else { "\n" }
}

/// The spaces and tabs that `line` starts with.
fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// Converts `text` from LF and two spaces a level to `newline` and one `unit` a level. Each line
/// after the first also starts with `indent`.
fn reindent(text: &str, newline: &str, indent: &str, unit: &str) -> String {
    let lines = text.split('\n').map(|line| {
        let content = line.trim_start_matches(' ');
        unit.repeat((line.len() - content.len()) / 2) + content
    });
    lines.collect::<Vec<_>>().join(&[newline, indent].concat())
}
