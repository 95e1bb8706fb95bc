//! Writes a changed value by following the outline of the old text, and reuses the parts that are
//! the same.
//!
//! A comment above an entry, or after it on its line, moves with the entry. When the entry is
//! removed, its comments stay.

use taskflow_schema::Value;

use super::matching::{continued_items, continued_members, is_same};
use super::spelling::{self, Dialect, Lines};
use crate::lines::{LINE_BREAKS, end_of_line, indent_at, line_before, line_end};
use crate::outline::{Entry, Form, Outline};

pub(super) struct Writer<'a> {
    text: &'a str,
    dialect: Dialect,
    newline: &'static str,
    /// One level of indentation.
    unit: &'a str,
}

/// An entry that is to be written.
struct NewEntry<'a> {
    key: Option<&'a str>,
    value: &'a Value,
    /// The index and the value of the old entry that this one is a version of.
    old: Option<(usize, &'a Value)>,
}

/// The text around one old entry.
#[derive(Clone, Copy, Default)]
struct Margins<'a> {
    /// The text before the entry, from the end of the previous line or from the previous comma on
    /// the same line.
    lead: &'a str,
    /// The entry's comma, with any spaces and comments before the comma.
    comma: &'a str,
    /// The rest of the entry's last line, unless the next entry starts on that line.
    remark: &'a str,
}

impl<'a> Writer<'a> {
    pub(super) fn new(text: &'a str, dialect: Dialect, root: &Outline) -> Self {
        let first = root.entries().first().map(|entry| indent_at(text, entry.start));
        let unit = first.filter(|unit| dialect == Dialect::Json && !unit.is_empty());
        Self { text, dialect, newline: line_end(text), unit: unit.unwrap_or("  ") }
    }

    /// Returns the whole text, with the value of `root` changed from `old` to `new`.
    pub(super) fn root(&self, root: &Outline, old: &Value, new: &Value) -> String {
        let mut written = match match_entries(root, old, new) {
            Some(entries) => self.collection(root, &entries),
            None => self.dialect.bracketed(new, Some(self.lines("")), true),
        };
        let (before, mut after) = (&self.text[..root.range.start], &self.text[root.range.end..]);
        if root.range.is_empty() {
            written.push_str(self.newline);
        } else if written.is_empty() {
            after = after.trim_start_matches('\r').strip_prefix('\n').unwrap_or(after);
        }
        [before, &written, after].concat()
    }

    /// The text of the entry of `list` at `index`, with its comments and without its indentation.
    pub(super) fn item_alone(&self, list: &Outline, index: usize) -> Option<String> {
        let entry = list.entries().get(index)?;
        let Margins { lead, remark, .. } = self.margins(list).1[index];
        let text = [lead, &self.text[entry.value.range.clone()], remark].concat();
        let indented = format!("\n{}", indent_at(self.text, entry.start));
        Some(text.replace(&indented, "\n").trim().to_owned() + self.newline)
    }

    fn lines<'b>(&'b self, indent: &'b str) -> Lines<'b> {
        Lines { newline: self.newline, indent, unit: self.unit }
    }

    /// The indentation that aligns a new line with the start of `entry`.
    fn column_of(&self, entry: &Entry, is_block: bool) -> String {
        match is_block {
            true => " ".repeat(line_before(self.text, entry.start).chars().count()),
            false => indent_at(self.text, entry.start).to_owned(),
        }
    }

    /// Writes the list or object `node` with `wanted` as its entries.
    fn collection(&self, node: &Outline, wanted: &[NewEntry<'_>]) -> String {
        let (entries, is_block) = (node.entries(), matches!(node.form, Form::Block(_)));
        let (opening, margins, closing) = self.margins(node);
        let indent = match entries.last() {
            Some(last) => self.column_of(last, is_block),
            None if is_block => String::new(),
            None => [indent_at(self.text, node.range.start), self.unit].concat(),
        };
        let line_break = [self.newline, &indent].concat();
        let is_multiline = is_block
            || margins.last().map_or(closing, |last| last.lead).contains(LINE_BREAKS)
            || (entries.is_empty() && self.dialect == Dialect::Json);
        let separator = if is_multiline { line_break.as_str() } else { " " };
        let lines = is_multiline.then(|| self.lines(&indent));
        let first_lead = margins.first().map(|first| first.lead).filter(|lead| is_spaces(lead));
        let has_last_comma = margins.last().is_some_and(|last| !last.comma.is_empty());

        let mut is_kept = vec![false; entries.len()];
        wanted.iter().flat_map(|entry| entry.old).for_each(|(index, _)| is_kept[index] = true);
        let mut removed = (0..entries.len()).filter(|index| !is_kept[*index]).peekable();
        let mut out =
            Output { text: opening.to_owned(), line_break: &line_break, in_comment: false };
        out.in_comment = self.ends_in_comment(opening.get(1..).unwrap_or_default());
        let leave_comments = |out: &mut Output<'_>, margins: Margins<'_>| {
            let remark = [margins.comma.trim_end_matches(',').trim(), margins.remark.trim()];
            let remarks = remark.into_iter().filter(|remark| !remark.is_empty());
            self.trivia(out, margins.lead.trim_end());
            remarks.for_each(|remark| self.trivia(out, &[separator, remark].concat()));
        };

        for (position, entry) in wanted.iter().enumerate() {
            let old = entry.old.map(|(index, value)| (index, &entries[index], value));
            while let Some(gone) = removed.next_if(|gone| old.is_some_and(|(at, ..)| *gone < at)) {
                leave_comments(&mut out, margins[gone]);
            }
            let own = old.map(|(index, ..)| (index, margins[index]));
            let lead = match (own, first_lead.filter(|_| out.text == opening)) {
                (Some((_, own)), _) if !own.lead.trim().is_empty() => own.lead,
                (_, Some(first)) => first,
                (Some((index, own)), _)
                    if (index > 0 && position > 0) || first_lead.is_none() && index == position =>
                {
                    own.lead
                }
                (None, None) if position == 0 && !is_multiline => "",
                _ => separator,
            };
            self.trivia(&mut out, lead);
            out.push(&match old {
                Some((_, old, value)) => self.entry(old, value, entry, is_block),
                None => self.new_entry(entry, entries, is_block, lines),
            });
            let Margins { comma, remark, .. } = own.map(|(_, own)| own).unwrap_or_default();
            out.push(comma.strip_suffix(',').unwrap_or_default());
            if !is_block && (position + 1 < wanted.len() || has_last_comma) {
                out.push(",");
            }
            self.trivia(&mut out, remark);
        }
        removed.for_each(|gone| leave_comments(&mut out, margins[gone]));

        if is_block {
            return out.text.trim_start().to_owned();
        }
        if out.text.len() == 1 && closing.trim_start().len() == 1 {
            return out.text + closing.trim_start();
        }
        if entries.is_empty() && is_multiline && !closing.contains(LINE_BREAKS) {
            out.push(&[self.newline, indent_at(self.text, node.range.start)].concat());
        }
        out.push(closing);
        out.text
    }

    fn trivia(&self, out: &mut Output<'_>, trivia: &str) {
        if !trivia.is_empty() {
            out.push(trivia);
            out.in_comment = self.ends_in_comment(trivia);
        }
    }

    /// Writes an existing entry with its new key and value.
    fn entry(&self, entry: &Entry, old: &Value, new: &NewEntry<'_>, in_block: bool) -> String {
        let indent = self.column_of(entry, in_block);
        let like = |old, value: &Value| {
            self.dialect.in_style_of(old, value, self.lines(&indent), !in_block)
        };
        let head = match (&entry.key, new.key) {
            (Some((name, range)), Some(key)) if name != key => {
                like(&self.text[range.clone()], &key.into())
                    + &self.text[range.end..entry.after_mark]
            }
            _ => self.text[entry.start..entry.after_mark].to_owned(),
        };
        let (node, new) = (&entry.value, new.value);
        let (gap, raw) =
            (&self.text[entry.after_mark..node.range.start], &self.text[node.range.clone()]);
        if is_same(old, new) {
            return [&head, gap, raw].concat();
        }
        let is_blank =
            node.entries().is_empty() && raw.get(1..).is_some_and(|rest| rest.trim().len() == 1);
        let entries = match_entries(node, old, new).filter(|_| !is_blank);
        let value = match (&node.form, entries) {
            (Form::Block(_), Some(entries)) if !entries.is_empty() => {
                self.collection(node, &entries)
            }
            // The new value takes the first line, and the comments of the block stay below it.
            (Form::Block(_), _) => {
                let comments = [gap, &self.collection(node, &[])].concat();
                let comments = if comments.contains('#') { comments.trim_end() } else { "" };
                return format!("{head} {}{comments}", self.dialect.inline(new, false));
            }
            (_, Some(entries)) => self.collection(node, &entries),
            _ if raw.is_empty() => format!(" {}", like(raw, new)),
            _ if self.dialect == Dialect::Yaml => like(raw, new),
            _ => {
                let starts_line = line_before(self.text, entry.start).trim().is_empty();
                self.dialect.bracketed(new, starts_line.then(|| self.lines(&indent)), false)
            }
        };
        [&head, gap, &value].concat()
    }

    /// Writes an entry that the old text does not have. `lines` is `None` where everything stays on
    /// one line.
    fn new_entry(
        &self,
        new: &NewEntry<'_>,
        neighbours: &[Entry],
        in_block: bool,
        lines: Option<Lines<'_>>,
    ) -> String {
        let last = neighbours.last().map_or("", |last| &self.text[last.value.range.clone()]);
        let key = new.key.map(|key| self.dialect.key(key, !in_block));
        match (key, lines.filter(|_| in_block)) {
            (Some(key), Some(lines)) => {
                format!("{key}:{}", spelling::after_colon(new.value, lines))
            }
            (None, Some(_)) => format!("- {}", self.dialect.inline(new.value, false)),
            (Some(key), None) => {
                format!("{key}: {}", self.dialect.bracketed(new.value, lines, false))
            }
            (None, None) if last.starts_with(['{', '[']) && !last.contains('\n') => {
                self.dialect.inline(new.value, true)
            }
            (None, None) => self.dialect.bracketed(new.value, lines, last.contains('\n')),
        }
    }

    /// Splits the text around the entries of `node` into the opening bracket with the rest of its
    /// line, each entry's margins, and the text after the last entry.
    fn margins(&self, node: &Outline) -> (&'a str, Vec<Margins<'a>>, &'a str) {
        let (entries, text) = (node.entries(), &self.text[..node.range.end]);
        let is_block = matches!(node.form, Form::Block(_));
        let remark_end = |at: usize, next: Option<&Entry>| {
            let end = end_of_line(text, at);
            let is_alone = end < next.map_or(text.len() + usize::from(is_block), |next| next.start);
            if is_alone && self.closes_its_comments(&text[at..end]) { end } else { at }
        };
        let start = node.range.start;
        let mut at = if is_block { start } else { remark_end(start + 1, entries.first()) };
        let opening = &text[start..at];
        let mut margins = Vec::with_capacity(entries.len());
        for (index, entry) in entries.iter().enumerate() {
            let end = entry.value.range.end;
            let after_trivia = text.len() - self.skip_trivia(&text[end..]).map_or(0, str::len);
            let has_comma = !is_block && text[after_trivia..].starts_with(',');
            let comma_end = if has_comma { after_trivia + 1 } else { end };
            let lead = &text[at..entry.start];
            at = remark_end(comma_end, entries.get(index + 1));
            let (comma, remark) = (&text[end..comma_end], &text[comma_end..at]);
            margins.push(Margins { lead, comma, remark });
        }
        (opening, margins, &text[at..])
    }

    /// What follows the spaces and comments that `text` starts with, unless it ends inside one.
    fn skip_trivia<'t>(&self, text: &'t str) -> Option<&'t str> {
        if self.dialect == Dialect::Json {
            return crate::json_tree::skip_trivia(text);
        }
        let mut rest = text.trim_start();
        while let Some(comment) = rest.strip_prefix('#') {
            rest = comment.split_once(LINE_BREAKS)?.1.trim_start();
        }
        Some(rest)
    }

    fn ends_in_comment(&self, trivia: &str) -> bool {
        self.skip_trivia(trivia).is_none()
    }

    /// Whether every comment on `line` also ends on it.
    fn closes_its_comments(&self, line: &str) -> bool {
        !self.ends_in_comment(&format!("{line}\n"))
    }
}

/// Output that starts a new line after a line comment, so that the comment cannot swallow what
/// follows.
struct Output<'a> {
    text: String,
    line_break: &'a str,
    in_comment: bool,
}

impl Output<'_> {
    fn push(&mut self, piece: &str) {
        if piece.is_empty() {
            return;
        }
        if std::mem::take(&mut self.in_comment) && !piece.starts_with(LINE_BREAKS) {
            self.text.extend([self.line_break, piece.trim_start()]);
        } else {
            self.text.push_str(piece);
        }
    }
}

fn is_spaces(text: &str) -> bool {
    text.chars().all(|c| c == ' ' || c == '\t')
}

/// Pairs the entries of `new` with those of `old`, whose outline is `node`. Returns `None` unless
/// both are lists or both are objects.
fn match_entries<'v>(node: &Outline, old: &'v Value, new: &'v Value) -> Option<Vec<NewEntry<'v>>> {
    if matches!(node.form, Form::Leaf) {
        return None;
    }
    // A YAML merge key (`<<`) gives an object members that it has no entries for.
    let keys = node.entries().iter().map(|entry| entry.key.as_ref().map(|(name, _)| name));
    match (old, new) {
        (Value::Array(old), Value::Array(new)) if old.len() == keys.len() => {
            let olds = continued_items(old, new).into_iter().map(|at| Some((at?, &old[at?])));
            Some(olds.zip(new).map(|(old, value)| NewEntry { key: None, value, old }).collect())
        }
        (Value::Object(old), Value::Object(new)) if keys.eq(old.keys().map(Some)) => {
            let member = |(key, from): (&'v str, Option<usize>)| NewEntry {
                key: Some(key),
                value: &new[key],
                old: from.map(|at| (at, &old[at])),
            };
            Some(continued_members(old, new).into_iter().map(member).collect())
        }
        _ => None,
    }
}
