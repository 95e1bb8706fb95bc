//! Entries in a Markdown or ignore file: blocks between two marker comments.

use std::collections::BTreeSet;
use std::ops::Range;

use indexmap::IndexMap;
use taskflow_schema::{Code, Diagnostic, Source, Value};
use taskflow_syntax::paragraphs::{Paragraphs, whole_lines};

use super::syntax::Syntax;
use super::{Edit, Entry, KeyPath, Shape, Slot};

pub(super) struct Blocks {
    source: Source,
    style: &'static Style,
    blocks: IndexMap<String, Block>,
}

/// How a language writes a block.
pub(super) struct Style {
    /// What stands before and after a marker's words.
    comment: (&'static str, &'static str),
    /// What separates a marker from the text.
    gap: &'static str,
}

pub(super) const IN_MARKDOWN: Style = Style { comment: ("<!-- taskflow:", " -->"), gap: "\n\n" };
pub(super) const IN_IGNORE_FILE: Style = Style { comment: ("# taskflow:", ""), gap: "\n" };

struct Block {
    /// From its first marker to its second.
    lines: Range<usize>,
    /// What stands between them.
    body: Range<usize>,
}

enum Marker<'a> {
    Begin(&'a str),
    End(&'a str),
}

impl Blocks {
    pub(super) fn parse(source: &Source, style: &'static Style) -> Result<Self, Diagnostic> {
        let text = source.text();
        let mut blocks = IndexMap::new();
        let mut open: Option<(&str, Range<usize>)> = None;
        let mut end = 0;
        for line in text.split_inclusive('\n') {
            let here = end..end + line.len();
            end = here.end;
            match (style.marker(line), &open) {
                (None, _) => {}
                (Some(Marker::Begin(name)), None) if blocks.contains_key(name) => {
                    let message = format!("the block `{name}` stands here for a second time");
                    return Err(Diagnostic::error(Code::BrokenBlock, message)
                        .at(source.position(here.start))
                        .help("Delete one of the two, markers and all."));
                }
                (Some(Marker::Begin(name)), None) => open = Some((name, here)),
                (Some(Marker::End(name)), Some((begun, first))) if name == *begun => {
                    let lines = whole_lines(text, first.start..here.start);
                    blocks.insert(name.to_owned(), Block { lines, body: first.end..here.start });
                    open = None;
                }
                (Some(Marker::End(name)), None) => {
                    return Err(style.lost_marker(source, here.start, "begin", name));
                }
                (Some(_), Some(_)) => break,
            }
        }
        match open {
            Some((name, first)) => Err(style.lost_marker(source, first.start, "end", name)),
            None => Ok(Self { source: source.clone(), style, blocks }),
        }
    }
}

impl Syntax for Blocks {
    fn entries(&self, shape: Shape, _: &KeyPath) -> Result<Vec<Entry>, Diagnostic> {
        let text = self.source.text();
        let entries = self.blocks.iter().map(|(name, block)| Entry {
            slot: Slot::new(shape, &[], name),
            value: block_value(&text[block.body.clone()]),
            raw: text[block.lines.clone()].to_owned(),
            annotated: false,
            alone: true,
        });
        Ok(entries.collect())
    }

    fn edited(
        self: Box<Self>,
        edits: &[(Slot, Edit)],
        _: &mut BTreeSet<KeyPath>,
    ) -> Result<String, Diagnostic> {
        let mut text = Paragraphs::new(self.source.text());
        let (mut replacements, mut additions) = (Vec::new(), Vec::new());
        for (Slot { name, .. }, edit) in edits {
            let lines = match edit {
                Edit::Set(value) => {
                    let [begin, end] =
                        ["begin", "end"].map(|side| self.style.marker_line(side, name));
                    let body = value.as_str().unwrap_or_default();
                    Some(text.styled(&[&begin, body, &end].join(self.style.gap)))
                }
                Edit::PutBack(entry) => Some(entry.raw.clone()),
                Edit::Remove => None,
            };
            match self.blocks.get(name) {
                Some(block) => replacements.push((block.lines.clone(), lines)),
                None => additions.extend(lines),
            }
        }
        text.replace(replacements);
        additions.iter().for_each(|lines| text.append(lines));
        Ok(text.to_string())
    }
}

/// Returns a block's text without the differences that an editor or formatter may cause: CRLF line
/// ends and outer blank lines.
pub(crate) fn block_value(body: &str) -> Value {
    let lines: Vec<_> = body.lines().map(|line| line.trim_end_matches('\r')).collect();
    lines.join("\n").trim_matches('\n').into()
}

/// Returns the size of the user's own text in a Markdown file. If a block is broken, all of the
/// file counts.
pub(crate) fn bytes_outside_blocks(text: &str) -> usize {
    let mut own = Paragraphs::new(text);
    if let Ok(Blocks { blocks, .. }) = Blocks::parse(&Source::new("", text), &IN_MARKDOWN) {
        own.replace(blocks.into_values().map(|block| (block.lines, None)).collect());
    }
    own.to_string().trim().len()
}

/// Whether `body` has a line that would be read as a marker.
pub(crate) fn has_marker(body: &str) -> bool {
    body.lines().any(|line| IN_MARKDOWN.marker(line).is_some())
}

impl Style {
    fn marker<'a>(&self, line: &'a str) -> Option<Marker<'a>> {
        let words = line.trim().strip_prefix(self.comment.0)?.strip_suffix(self.comment.1)?;
        match words.split_once(' ')? {
            ("begin", name) => Some(Marker::Begin(name)),
            ("end", name) => Some(Marker::End(name)),
            _ => None,
        }
    }

    fn marker_line(&self, side: &str, name: &str) -> String {
        format!("{}{side} {name}{}", self.comment.0, self.comment.1)
    }

    fn lost_marker(&self, source: &Source, offset: usize, side: &str, name: &str) -> Diagnostic {
        let message = format!("the block `{name}` has lost its `{side}` marker");
        let line = self.marker_line(side, name);
        let help =
            format!("Put the line `{line}` back, or delete the whole block and install again.");
        Diagnostic::error(Code::BrokenBlock, message).at(source.position(offset)).help(help)
    }
}
