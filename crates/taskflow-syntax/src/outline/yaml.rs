//! The outline of YAML frontmatter, from the events of the parser that also reads it.
//!
//! The parser gives the place of each scalar and bracket. Colons, dashes and the headers of block
//! scalars are found between those.

use std::iter::Peekable;
use std::ops::Range;
use std::vec::IntoIter;

use serde_saphyr::granit_parser::{Event, Parser, ScalarStyle};
use taskflow_schema::Markdown;

use super::{Entry, Form, Outline};
use crate::lines::end_of_line;

enum Token {
    Scalar(String, ScalarStyle),
    Alias,
    Open { is_mapping: bool },
    Close,
}

struct Reader<'a> {
    text: &'a str,
    tokens: Peekable<IntoIter<(Token, Range<usize>)>>,
}

/// The outline of `head`, which is frontmatter with its fences. The caller must have parsed it as a
/// value first, which limits its depth. If it has no keys, the root is an empty block before the
/// closing fence.
pub(crate) fn of(head: &str) -> Option<Outline> {
    let (yaml, _) = Markdown::split(head)?;
    let start = head.find('\n')? + 1;
    let mut tokens = Vec::new();
    for event in Parser::new_from_str(yaml) {
        let (event, span) = event.ok()?;
        let token = match event {
            Event::Scalar { value, style, .. } => Token::Scalar(value.into_owned(), style),
            Event::Alias { .. } => Token::Alias,
            Event::SequenceStart { .. } => Token::Open { is_mapping: false },
            Event::MappingStart { .. } => Token::Open { is_mapping: true },
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => Token::Close,
            _ => continue,
        };
        let range = span.byte_range()?;
        tokens.push((token, start + range.start..start + range.end));
    }
    if !matches!(tokens.first(), Some((Token::Open { .. }, _))) {
        let end = start + yaml.len();
        return Some(Outline { range: end..end, form: Form::Block(Vec::new()) });
    }
    Reader { text: head, tokens: tokens.into_iter().peekable() }.node(start, false)
}

impl Reader<'_> {
    /// The next value, which lies after `from`.
    fn node(&mut self, from: usize, in_brackets: bool) -> Option<Outline> {
        let (token, range) = self.tokens.next()?;
        let leaf = |range| Some(Outline { range, form: Form::Leaf });
        match token {
            Token::Scalar(_, ScalarStyle::Literal { .. } | ScalarStyle::Folded { .. }) => {
                let header = self.next_content(from);
                let content_end = self.text.get(..range.end)?.trim_end().len();
                leaf(header..end_of_line(self.text, content_end.max(header)))
            }
            Token::Scalar(..) if range.is_empty() => leaf(from..from),
            Token::Scalar(..) | Token::Alias => leaf(range),
            Token::Open { is_mapping } => self.collection(from, range, is_mapping, in_brackets),
            Token::Close => None,
        }
    }

    fn collection(
        &mut self,
        from: usize,
        opening: Range<usize>,
        is_mapping: bool,
        in_brackets: bool,
    ) -> Option<Outline> {
        let is_bracketed = matches!(self.text.get(opening.clone()), Some("[" | "{"));
        let mut at = if is_bracketed { opening.end } else { from };
        let mut entries = Vec::new();
        let closing = loop {
            if let Some((_, range)) =
                self.tokens.next_if(|(token, _)| matches!(token, Token::Close))
            {
                break range;
            }
            let entry = match is_mapping {
                true => self.member(is_bracketed || in_brackets)?,
                false => self.item(at, is_bracketed)?,
            };
            at = entry.value.range.end;
            entries.push(entry);
        };
        if is_bracketed {
            let range = opening.start..closing.start + 1;
            return Some(Outline { range, form: Form::Bracketed(entries) });
        }
        let start = entries.first()?.start;
        // A mapping such as the one in `[key: value]` has no brackets of its own, so it cannot be
        // added to.
        if in_brackets {
            return Some(Outline { range: start..at, form: Form::Leaf });
        }
        Some(Outline { range: start..end_of_line(self.text, at), form: Form::Block(entries) })
    }

    fn member(&mut self, in_brackets: bool) -> Option<Entry> {
        let (Token::Scalar(name, _), key) = self.tokens.next()? else { return None };
        let colon = self.next_content(key.end);
        self.text[colon..].starts_with(':').then_some(())?;
        let value = self.node(colon + 1, in_brackets)?;
        Some(Entry { start: key.start, key: Some((name, key)), after_mark: colon + 1, value })
    }

    fn item(&mut self, from: usize, in_brackets: bool) -> Option<Entry> {
        if in_brackets {
            let value = self.node(from, true)?;
            let start = value.range.start;
            return Some(Entry { start, key: None, after_mark: start, value });
        }
        let dash = self.next_content(from);
        self.text[dash..].starts_with('-').then_some(())?;
        let value = self.node(dash + 1, false)?;
        Some(Entry { start: dash, key: None, after_mark: dash + 1, value })
    }

    /// The first byte from `at` on that is no space, comment, anchor or tag.
    fn next_content(&self, mut at: usize) -> usize {
        loop {
            let rest = self.text[at..].trim_start();
            at = self.text.len() - rest.len();
            at = match rest.chars().next() {
                Some('#') => end_of_line(self.text, at),
                Some('&' | '!') => at + rest.find(char::is_whitespace).unwrap_or(rest.len()),
                _ => return at,
            };
        }
    }
}
