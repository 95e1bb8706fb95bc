//! Reads JSON, TOML and YAML into values that know where they were written.
//!
//! It accepts any text. The real parsers give nothing for a file with a fault, and that is the very
//! file whose lines are quoted in an error, and shown for mending.

use super::spelled::Spelled;
use crate::limits;

#[derive(Debug)]
pub(crate) enum Node {
    Text(Spelled),
    Comment(Spelled),
    /// An object or a list.
    Group(Vec<Member>),
}

/// A value, with its key unless it is an item of a list.
pub(crate) type Member = (Option<String>, Node);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Syntax {
    Json,
    Toml,
    Yaml,
}

/// All that stands at the top of `text`, from `start` on.
pub(super) fn read(text: &str, start: usize, syntax: Syntax) -> Vec<Member> {
    let mut reader = Reader { text, at: start, syntax, depth: 0, indent: 0 };
    let (mut members, mut table) = (Vec::new(), Vec::new());
    if syntax == Syntax::Yaml {
        return reader.block(0, false);
    }
    loop {
        let mut found = Vec::new();
        reader.skip_gap(&mut found);
        let is_done = reader.rest().is_empty();
        if syntax == Syntax::Toml && reader.eat("[") {
            reader.eat("[");
            members.extend(found.drain(..).map(|member| nested(&table, member)));
            table = reader.dotted_key();
        } else if !is_done && !reader.eat("}") && !reader.eat("]") {
            reader.member(&mut found);
        }
        members.extend(found.into_iter().map(|member| nested(&table, member)));
        if is_done {
            return members;
        }
    }
}

fn nested(keys: &[String], member: Member) -> Member {
    keys.iter().rev().fold(member, |member, key| (Some(key.clone()), Node::Group(vec![member])))
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    text: &'a str,
    at: usize,
    syntax: Syntax,
    depth: usize,
    /// In YAML, the column of the key or dash whose value is being read.
    indent: usize,
}

/// What the three syntaxes share: brackets, keys and quoted text.
impl<'a> Reader<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn line(&self) -> &'a str {
        self.rest().split('\n').next().unwrap_or_default()
    }

    fn eat(&mut self, start: &str) -> bool {
        let is_there = self.rest().starts_with(start);
        self.at += if is_there { start.len() } else { 0 };
        is_there
    }

    fn skip(&mut self, is_skipped: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let length = rest.len() - rest.trim_start_matches(is_skipped).len();
        self.at += length;
        &rest[..length]
    }

    fn skip_blanks(&mut self) {
        self.skip(|c| c == ' ' || c == '\t');
    }

    /// Skips space, commas and comments. The comments are added to `members`.
    fn skip_gap(&mut self, members: &mut Vec<Member>) {
        loop {
            self.skip(|c| c.is_whitespace() || c == ',' || c == '\u{feff}');
            let is_json = self.syntax == Syntax::Json;
            let comment = if self.eat(if is_json { "//" } else { "#" }) {
                self.line()
            } else if is_json && self.eat("/*") {
                self.rest().split("*/").next().unwrap_or_default()
            } else {
                return;
            };
            members.push((None, Node::Comment(Spelled::verbatim(comment, self.at))));
            self.at += comment.len();
            self.eat("*/");
        }
    }

    /// Reads members up to a closing bracket of either kind.
    fn group(&mut self) -> Node {
        let mut members = Vec::new();
        self.depth += 1;
        while self.depth <= limits::NESTING {
            self.skip_gap(&mut members);
            if self.rest().is_empty() || self.eat("}") || self.eat("]") {
                break;
            }
            self.member(&mut members);
        }
        self.depth -= 1;
        Node::Group(members)
    }

    fn member(&mut self, members: &mut Vec<Member>) {
        let mut keys = self.key(true).unwrap_or_default();
        if !keys.is_empty() && self.syntax != Syntax::Toml {
            self.skip_gap(members);
        }
        self.skip_blanks();
        // A key right after a key means that a `{` is missing.
        let lacks_brace = self.syntax == Syntax::Json
            && !keys.is_empty()
            && self.rest().starts_with('"')
            && { *self }.key(true).is_some();
        let value = match self.eat("{") || self.eat("[") || lacks_brace {
            true => self.group(),
            false => Node::Text(self.quoted().unwrap_or_else(|| self.bare())),
        };
        let key = keys.pop();
        members.push(nested(&keys, (key, value)));
    }

    /// Reads a key and its `:` or `=`, if they come next. TOML's keys may have several parts.
    fn key(&mut self, is_bracketed: bool) -> Option<Vec<String>> {
        let mut ahead = *self;
        let (keys, separator) = match self.syntax {
            Syntax::Toml => (ahead.dotted_key(), "="),
            _ => match ahead.quoted() {
                Some(key) => (vec![key.text], ":"),
                None => {
                    let ends = if is_bracketed { ":\n\"{}[]," } else { ":\n\"{[" };
                    let key = ahead.skip(|c| !ends.contains(c)).trim();
                    ahead.rest().chars().nth(1).is_none_or(char::is_whitespace).then_some(())?;
                    (vec![key.to_owned()], ":")
                }
            },
        };
        ahead.skip_blanks();
        ahead.eat(separator).then(|| {
            *self = ahead;
            keys
        })
    }

    fn dotted_key(&mut self) -> Vec<String> {
        let mut keys = Vec::new();
        loop {
            self.skip_blanks();
            keys.push(match self.quoted() {
                Some(key) => key.text,
                None => self.skip(|c| c.is_alphanumeric() || c == '_' || c == '-').to_owned(),
            });
            self.skip_blanks();
            if keys.len() >= limits::NESTING || !self.eat(".") {
                return keys;
            }
        }
    }

    /// Reads text without quotes, in brackets.
    fn bare(&mut self) -> Spelled {
        let (rest, start, mut open_braces) = (self.rest(), self.at, 0_usize);
        let end = rest.char_indices().find(|&(at, c)| {
            let closes_own = c == '}' && open_braces > 0;
            open_braces = open_braces + usize::from(c == '{') - usize::from(closes_own);
            let starts_comment = rest[at..].starts_with(" #") || rest[at..].starts_with(" //");
            !closes_own && ",]}\n\"".contains(c) || starts_comment
        });
        self.at += end.map_or(rest.len(), |(at, _)| at);
        Spelled::verbatim(self.text[start..self.at].trim_end(), start)
    }

    /// Reads quoted text, if that comes next. If its quote is never closed, it ends with its line.
    fn quoted(&mut self) -> Option<Spelled> {
        let quotes = ["\"\"\"", "'''", "\"", "'"];
        let quotes = &quotes[if self.syntax == Syntax::Toml { 0 } else { 2 }..];
        let (quote, mut text) = (*quotes.iter().find(|quote| self.eat(quote))?, Spelled::default());
        while let Some(mut c) = self.rest().chars().next() {
            let start = self.at;
            if self.syntax == Syntax::Yaml && quote == "'" && self.eat("''") {
                c = '\'';
            } else if self.eat(quote) {
                break;
            } else if matches!(c, '\r' | '\n') && quote.len() == 1 {
                if self.syntax != Syntax::Yaml || !self.go_to_deeper_line() {
                    break;
                }
                c = ' ';
            } else if quote.starts_with('"') && self.eat("\\") {
                let Some(escaped) = self.escaped() else { continue };
                c = escaped;
            } else {
                self.at += c.len_utf8();
            }
            text.push(c.encode_utf8(&mut [0; 4]), start..self.at);
        }
        Some(text)
    }

    /// Reads what follows a backslash. At the end of a line that stands for nothing.
    fn escaped(&mut self) -> Option<char> {
        let c = self.rest().chars().next()?;
        if matches!(c, '\r' | '\n') {
            self.skip(char::is_whitespace);
            return None;
        }
        self.at += c.len_utf8();
        let code = self.rest().get(..4).and_then(|digits| u32::from_str_radix(digits, 16).ok());
        Some(match (c, code) {
            ('u', Some(code)) => {
                self.at += 4;
                char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER)
            }
            ('n', _) => '\n',
            ('r', _) => '\r',
            ('t', _) => '\t',
            _ => c,
        })
    }
}

/// YAML's indented style.
impl Reader<'_> {
    fn column(&self) -> usize {
        self.text[..self.at].bytes().rev().take_while(|byte| *byte != b'\n').count()
    }

    fn is_at_dash(&self) -> bool {
        let rest = self.rest().strip_prefix('-');
        rest.is_some_and(|rest| rest.chars().next().is_none_or(char::is_whitespace))
    }

    /// Goes on to the next line with text, if that is indented more than the present key.
    fn go_to_deeper_line(&mut self) -> bool {
        let mut ahead = *self;
        let is_deeper = ahead.skip(char::is_whitespace).contains('\n')
            && !ahead.rest().is_empty()
            && ahead.column() > self.indent;
        self.at = if is_deeper { ahead.at } else { self.at };
        is_deeper
    }

    /// Reads the members that start in `column` or further right.
    fn block(&mut self, column: usize, only_items: bool) -> Vec<Member> {
        let mut members = Vec::new();
        self.depth += 1;
        while self.depth <= limits::NESTING {
            self.skip_gap(&mut members);
            self.indent = self.column();
            if self.rest().is_empty() || self.indent < column || only_items && !self.is_at_dash() {
                break;
            }
            let member = if self.is_at_dash() {
                self.at += 1;
                self.skip_blanks();
                // What follows a flag is its value, even with a colon in it.
                let follows_flag =
                    matches!(members.last(), Some((_, Node::Text(it))) if it.text.starts_with('-'));
                match self.is_at_dash() || !follows_flag && { *self }.key(false).is_some() {
                    true => (None, Node::Group(self.block(self.indent + 1, false))),
                    false => (None, self.block_value(false)),
                }
            } else {
                let key = self.key(false).and_then(|mut keys| keys.pop());
                let is_keyed = key.is_some();
                (key, self.block_value(is_keyed))
            };
            members.push(member);
        }
        self.depth -= 1;
        members
    }

    fn block_value(&mut self, is_keyed: bool) -> Node {
        self.skip_blanks();
        if self.rest().starts_with('&') || self.rest().starts_with("!!") {
            self.skip(|c| !c.is_whitespace());
            self.skip_blanks();
        }
        if self.rest().starts_with(['\r', '\n', '#']) {
            let mut ahead = *self;
            ahead.skip_gap(&mut Vec::new());
            let is_level_list = is_keyed && ahead.is_at_dash() && ahead.column() == self.indent;
            let column = self.indent + usize::from(!is_level_list);
            return Node::Group(self.block(column, is_level_list));
        }
        if self.eat("{") || self.eat("[") {
            return self.group();
        }
        Node::Text(self.quoted().unwrap_or_else(|| self.lines()))
    }

    /// Reads text without quotes, which may go on in deeper lines.
    fn lines(&mut self) -> Spelled {
        let mut text = Spelled::default();
        let is_block = self.rest().starts_with(['|', '>']);
        let joint = if self.rest().starts_with('|') { "\n" } else { " " };
        if is_block {
            self.at += self.line().len();
            if !self.go_to_deeper_line() {
                return text;
            }
        }
        loop {
            let line = self.line();
            let line =
                line.split_once(" #").filter(|_| !is_block).map_or(line, |it| it.0).trim_end();
            text.push(line, self.at..self.at + line.len());
            self.at += line.len();
            let mut ahead = *self;
            if !ahead.go_to_deeper_line() || !is_block && { ahead }.key(false).is_some() {
                return text;
            }
            text.push(joint, self.at..ahead.at);
            *self = ahead;
        }
    }
}
