//! Edits text whose entries are runs of whole lines. Appending an entry and then removing it
//! restores the text exactly.

use std::fmt;
use std::ops::Range;

use crate::lines::line_end;

/// A file's text, with the line end that new lines get.
#[derive(Debug)]
pub struct Paragraphs {
    text: String,
    newline: &'static str,
}

/// The lines to replace, without the last one's line end, and their new text. `None` removes them.
pub type Replacement = (Range<usize>, Option<String>);

impl Paragraphs {
    /// Starts from `text`.
    pub fn new(text: &str) -> Self {
        Self { text: text.to_owned(), newline: line_end(text) }
    }

    /// Converts the LF line ends of `text` to the file's line ends.
    pub fn styled(&self, text: &str) -> String {
        text.replace('\n', self.newline)
    }

    /// Makes `replacements`, which must not overlap.
    pub fn replace(&mut self, mut replacements: Vec<Replacement>) {
        replacements.sort_unstable_by_key(|(range, _)| range.start);
        for (range, text) in replacements.into_iter().rev() {
            match text {
                Some(text) => self.text.replace_range(range, &text),
                None => self.cut(range),
            }
        }
    }

    /// Adds `lines` after a blank line. A file without a final line end still has none.
    pub fn append(&mut self, lines: &str) {
        let newline = self.newline;
        if self.text.is_empty() {
            self.text.extend([lines, newline]);
            return;
        }
        let head = without_last_line_end(&self.text);
        // If the user's text ends in a lone CR, an LF after it would merge with it into one CRLF.
        let first = if head.ends_with('\r') { "\r\n" } else { newline };
        self.text.insert_str(head.len(), &[first, newline, lines].concat());
    }

    /// Adds `lines` at the top, before a blank line.
    pub(crate) fn prepend(&mut self, lines: &str) {
        let blank_line = if self.text.is_empty() { "" } else { self.newline };
        self.text.insert_str(0, &[lines, self.newline, blank_line].concat());
    }

    /// Removes `range` and the blank line before it, which `append` added. At the top of the file,
    /// removes the blank line after it.
    fn cut(&mut self, range: Range<usize>) {
        let (before, mut after) = (&self.text[..range.start], &self.text[range.end..]);
        if before.is_empty() {
            after = without_first_line_end(without_first_line_end(after));
        }
        let start = without_last_line_end(without_last_line_end(before)).len();
        self.text.replace_range(start..self.text.len() - after.len(), "");
    }
}

impl fmt::Display for Paragraphs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// The whole lines that `range` touches, without the last one's line end.
pub fn whole_lines(text: &str, range: Range<usize>) -> Range<usize> {
    let start = text[..range.start].rfind('\n').map_or(0, |at| at + 1);
    let end = text[range.end..].find('\n').map_or(text.len(), |at| range.end + at + 1);
    start..without_last_line_end(&text[..end]).len()
}

fn without_last_line_end(text: &str) -> &str {
    text.strip_suffix("\r\n").or_else(|| text.strip_suffix('\n')).unwrap_or(text)
}

fn without_first_line_end(text: &str) -> &str {
    text.strip_prefix("\r\n").or_else(|| text.strip_prefix('\n')).unwrap_or(text)
}
