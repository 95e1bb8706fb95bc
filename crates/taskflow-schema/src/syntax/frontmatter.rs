//! Markdown with YAML frontmatter.

use std::fmt;
use std::ops::Range;

use super::yaml;
use crate::source::with_lf;
use crate::{Code, Diagnostic, Object, Source, Value};

/// A Markdown file: its frontmatter, and the text after it. `Display` writes the file.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Markdown {
    /// The keys between the `---` lines.
    pub frontmatter: Object,
    /// Everything after them.
    pub body: String,
}

impl Markdown {
    /// Reads `source`, with CRLF as LF. The frontmatter is optional, and must be valid YAML.
    pub fn parse(source: &Source) -> Result<Self, Diagnostic> {
        let text = source.text();
        let Some((range, body)) = split(text) else {
            return match misplaced_fence(source) {
                Some(error) => Err(error),
                None => Ok(Self { frontmatter: Object::new(), body: source.text_with_lf() }),
            };
        };
        let frontmatter = match yaml::parse(source, range.clone())? {
            Value::Object(members) => members,
            Value::Null => Object::new(),
            _ => {
                let message = "the frontmatter is not a list of keys";
                let help = "Write `key: value` lines, or use `***` if this is a horizontal rule.";
                let error = Diagnostic::error(Code::Syntax, message).help(help);
                return Err(error.at(source.location(range.start)));
            }
        };
        Ok(Self { frontmatter, body: with_lf(&text[body..]).into_owned() })
    }

    /// The frontmatter's raw text and the body, if `text` has frontmatter.
    pub fn split(text: &str) -> Option<(&str, &str)> {
        split(text).map(|(yaml, body)| (&text[yaml], &text[body..]))
    }
}

impl fmt::Display for Markdown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Without fences of ours, a body that opens with `---` would be read as frontmatter.
        if !self.frontmatter.is_empty() || self.body.trim_start().starts_with("---") {
            let mut lines = String::new();
            yaml::write(&self.frontmatter, 0, &mut lines);
            write!(f, "---\n{lines}---\n")?;
        }
        f.write_str(&self.body)
    }
}

/// The range of the YAML, and the start of the body.
pub(super) fn split(text: &str) -> Option<(Range<usize>, usize)> {
    let mut lines = text.split_inclusive('\n');
    let start = lines.next().filter(|line| is_fence(line))?.len();
    let mut end = start;
    for line in lines {
        if is_fence(line) {
            return Some((start..end, end + line.len()));
        }
        end += line.len();
    }
    None
}

/// A fence counts only in the first column, since a block scalar may hold an indented one.
fn is_fence(line: &str) -> bool {
    line.trim_end() == "---"
}

/// Frontmatter that would otherwise reach a prompt as text, without a word.
fn misplaced_fence(source: &Source) -> Option<Diagnostic> {
    let trimmed = source.text().trim_start();
    let offset = source.text().len() - trimmed.len();
    let fence = trimmed.split(['\r', '\n']).next().filter(|line| is_fence(line))?;
    let (message, help) = match offset {
        _ if !trimmed[fence.len()..].lines().next().unwrap_or_default().trim().is_empty() => {
            ("the lines end in a lone carriage return", "Save the file with LF or CRLF line ends.")
        }
        0 => ("the frontmatter is never closed", "End it with a line that is only `---`."),
        _ => ("the frontmatter does not start the file", "Delete the blank space before `---`."),
    };
    Some(Diagnostic::error(Code::Syntax, message).at(source.location(offset)).help(help))
}
