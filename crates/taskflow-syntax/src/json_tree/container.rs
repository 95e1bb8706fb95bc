//! Objects and lists, and where the spaces go when an item is added or removed.
//!
//! `append` adds one separator (a line break with its indentation, or a space) and moves no other
//! byte past another; `retain` takes that separator away again. So no state is needed to undo.

use std::fmt::{self, Write};

use taskflow_schema::Value;

use crate::lines::{LINE_BREAKS, indentation, reindent};

/// A value, with the text that spells it.
#[derive(Debug, Clone)]
pub enum Node {
    /// A scalar, or a value that has just been written.
    Leaf {
        /// Its text.
        raw: String,
        /// What the text means.
        value: Value,
    },
    /// An object or a list.
    Container(Container),
}

/// An object or a list.
#[derive(Debug, Clone)]
pub struct Container {
    /// `{` or `[`.
    pub bracket: char,
    /// Its members or items, in order.
    pub items: Vec<Item>,
    /// Spaces and comments before the closing bracket.
    pub(super) tail: String,
}

/// A member of an object, or an item of a list.
#[derive(Debug, Clone)]
pub struct Item {
    /// Spaces and comments since the opening bracket or the last comma.
    pub(super) lead: String,
    pub(super) key: Option<Key>,
    /// Its value.
    pub node: Node,
    /// The comma with anything between it and the value, or nothing.
    pub(super) comma: String,
}

#[derive(Debug, Clone)]
pub(super) struct Key {
    pub(super) name: String,
    /// The text from the key to its value.
    pub(super) raw: String,
}

/// The file's style, and the indentation of the line on which a container opens.
#[derive(Debug, Clone)]
pub struct Layout {
    pub(super) newline: &'static str,
    /// One level of indentation, or `None` where everything stays on one line.
    unit: Option<String>,
    indent: String,
}

impl Layout {
    pub(super) fn of(root: Option<&Container>, newline: &'static str) -> Self {
        let unit = root.and_then(|root| root.items.first()).map_or(Some("  "), Item::indent);
        Self { newline, unit: unit.map(str::to_owned), indent: String::new() }
    }

    /// The layout for the value of `item`.
    pub fn inside(&self, item: &Item) -> Self {
        Self { indent: item.indent().unwrap_or(&self.indent).to_owned(), ..self.clone() }
    }

    fn render(&self, value: &Value) -> Node {
        let raw = match &self.unit {
            None => value.to_string(),
            Some(unit) => reindent(&format!("{value:#}"), self.newline, &self.indent, unit),
        };
        Node::Leaf { raw, value: value.clone() }
    }
}

impl Node {
    /// What it means.
    pub fn value(&self) -> Value {
        match self {
            Self::Leaf { value, .. } => value.clone(),
            Self::Container(list) if list.bracket == '[' => {
                list.items.iter().map(|item| item.node.value()).collect()
            }
            Self::Container(object) => {
                let member = |item: &Item| Some((item.key()?.to_owned(), item.node.value()));
                Value::Object(object.items.iter().filter_map(member).collect())
            }
        }
    }

    /// The object or list, if it is one that was parsed.
    pub fn container(&self) -> Option<&Container> {
        if let Self::Container(container) = self { Some(container) } else { None }
    }

    /// Like [`container`](Self::container), to change it.
    pub fn container_mut(&mut self) -> Option<&mut Container> {
        if let Self::Container(container) = self { Some(container) } else { None }
    }
}

impl Item {
    /// Its key, unless it is in a list.
    pub fn key(&self) -> Option<&str> {
        self.key.as_ref().map(|key| key.name.as_str())
    }

    /// Gives the item a new value. `layout` is that of its container.
    pub fn replace(&mut self, value: &Value, layout: &Layout) {
        self.node = layout.inside(self).render(value);
    }

    /// Whether removing the item would remove a comment. Comments before the item do not count,
    /// since they are kept.
    pub fn has_comments(&self) -> bool {
        let after_key = self.key.as_ref().is_some_and(|key| {
            let quoted = Value::from(key.name.as_str()).to_string();
            key.raw.matches('/').count() > quoted.matches('/').count()
        });
        after_key
            || self.comma.contains('/')
            || self.node.container().is_some_and(Container::has_comments)
    }

    /// The item's indentation, if it starts a line.
    fn indent(&self) -> Option<&str> {
        let (_, line) = self.lead.rsplit_once('\n')?;
        Some(indentation(line))
    }
}

impl Container {
    pub(super) fn empty(bracket: char) -> Self {
        Self { bracket, items: Vec::new(), tail: String::new() }
    }

    /// The member called `key`.
    pub fn member(&self, key: &str) -> Option<&Item> {
        self.items.iter().find(|item| item.key() == Some(key))
    }

    /// The member called `key`, to change it.
    pub fn member_mut(&mut self, key: &str) -> Option<&mut Item> {
        self.items.iter_mut().find(|item| item.key() == Some(key))
    }

    /// Whether it holds neither an item nor a comment.
    pub fn is_blank(&self) -> bool {
        self.items.is_empty() && self.tail.trim().is_empty()
    }

    /// Whether it holds a comment, at any depth.
    pub fn has_comments(&self) -> bool {
        self.tail.contains('/')
            || self.items.iter().any(|item| item.lead.contains('/') || item.has_comments())
    }

    /// Whether a comma follows its last item, or that of a container in it.
    pub fn has_trailing_comma(&self) -> bool {
        let mut inner = self.items.iter().filter_map(|item| item.node.container());
        self.ends_in_comma() || inner.any(Self::has_trailing_comma)
    }

    fn ends_in_comma(&self) -> bool {
        self.items.last().is_some_and(|last| !last.comma.is_empty())
    }

    /// Adds an item at the end, in the style of the others. `key` is `None` in a list.
    pub fn append(&mut self, key: Option<&str>, value: &Value, layout: &Layout) {
        self.append_node(key, layout, |inner| inner.render(value));
    }

    pub(super) fn append_node(
        &mut self,
        key: Option<&str>,
        layout: &Layout,
        node: impl FnOnce(&Layout) -> Node,
    ) {
        let own_line = self.tail.contains(LINE_BREAKS)
            || self.items.last().map_or(layout.unit.is_some(), |last| last.indent().is_some());
        let deeper = || format!("{}{}", layout.indent, layout.unit.as_deref().unwrap_or("  "));
        let indent = self.items.last().and_then(Item::indent).map_or_else(deeper, str::to_owned);

        // The new item goes after any comments in the tail, and before the closing line.
        let mut lead = std::mem::take(&mut self.tail);
        self.tail = if own_line && self.items.is_empty() && lead.trim().is_empty() {
            format!("{}{}", layout.newline, layout.indent)
        } else {
            lead.split_off(separator_start(&lead))
        };
        if own_line {
            // If the user's text ends in a lone CR, an LF after it would merge with it into one
            // CRLF.
            let newline = if lead.ends_with('\r') { "\r\n" } else { layout.newline };
            lead.extend([newline, &indent]);
        } else if !self.items.is_empty() {
            lead.push(' ');
        }

        let comma = if self.ends_in_comma() { "," } else { "" }.to_owned();
        if let Some(last) = self.items.last_mut().filter(|last| last.comma.is_empty()) {
            last.comma.push(',');
        }
        let inner = Layout { unit: layout.unit.clone().filter(|_| own_line), indent, ..*layout };
        let key =
            key.map(|name| Key { name: name.to_owned(), raw: format!("{}: ", Value::from(name)) });
        self.items.push(Item { lead, key, node: node(&inner), comma });
    }

    /// Inserts each of the sorted `texts` before the first item that sorts after it. Nothing goes
    /// after the last item, because that item's line would gain a comma.
    pub(super) fn insert_lines(&mut self, mut texts: Vec<String>, layout: &Layout) {
        if self.items.is_empty()
            && let Some(last) = texts.pop()
        {
            self.append(None, &last.into(), layout);
        }
        if self.items.iter().any(|item| item.indent().is_none()) {
            if self.has_comments() {
                return texts.into_iter().for_each(|text| self.append(None, &text.into(), layout));
            }
            self.tail = format!("{}{}", layout.newline, layout.indent);
            let lead = format!("{}{}", self.tail, layout.unit.as_deref().unwrap_or("  "));
            self.items.iter_mut().for_each(|item| item.lead.clone_from(&lead));
        }

        let mut texts = texts.into_iter().peekable();
        let mut old = std::mem::take(&mut self.items).into_iter().peekable();
        while let Some(mut item) = old.next() {
            let (value, is_last) = (item.node.value(), old.peek().is_none());
            let own_line = format!("{}{}", layout.newline, item.indent().unwrap_or_default());
            while let Some(text) = texts.next_if(|text| is_last || Some(&**text) < value.as_str()) {
                // A comment that ends the previous item's line stays on that line.
                let line_end = item.lead.find(LINE_BREAKS).unwrap_or_default();
                let is_whole = skip_trivia(&format!("{}\n", &item.lead[..line_end])).is_some();
                let remark: String =
                    item.lead.drain(..if is_whole { line_end } else { 0 }).collect();
                let (lead, node) = (remark + &own_line, layout.render(&text.into()));
                self.items.push(Item { lead, key: None, node, comma: ",".to_owned() });
            }
            self.items.push(item);
        }
    }

    /// Removes the items that fail `keep`, and leaves the comments that stood before them.
    pub fn retain(&mut self, mut keep: impl FnMut(&mut Item) -> bool) {
        let trailing_comma = self.ends_in_comma();
        let mut removed_lead: Option<String> = None;
        for mut item in std::mem::take(&mut self.items) {
            let kept = keep(&mut item);
            if let Some(removed) = removed_lead.take() {
                let on_one_line =
                    [&removed, &item.lead].iter().all(|lead| lead.chars().all(|c| c == ' '));
                let takes_its_place = self.items.is_empty() && on_one_line;
                item.lead = if takes_its_place { removed } else { close_gap(removed, &item.lead) };
            }
            if kept {
                self.items.push(item);
            } else {
                removed_lead = Some(item.lead);
            }
        }

        let Some(mut removed) = removed_lead else { return };
        if self.items.is_empty()
            && removed.contains('\n')
            && removed.trim().is_empty()
            && self.tail.trim().is_empty()
        {
            // `append` gave the closing bracket its own line along with the first item. Undo that.
            removed.truncate(separator_start(&removed));
            self.tail = removed;
        } else {
            self.tail = close_gap(removed, &self.tail);
        }
        if let Some(last) = self.items.last_mut().filter(|_| !trailing_comma) {
            last.comma.pop();
            self.tail.insert_str(0, &std::mem::take(&mut last.comma));
        }
    }
}

/// Where the separator at the end of `trivia` starts: its last line break, or else its spaces.
fn separator_start(trivia: &str) -> usize {
    let content = trivia.trim_end().len();
    match trivia[content..].rfind(LINE_BREAKS).map(|at| content + at) {
        Some(at) if trivia[..=at].ends_with("\r\n") => at - 1,
        Some(at) => at,
        None => content,
    }
}

/// Joins the spaces and comments before a removed item to those after it, without the item's
/// separator.
fn close_gap(mut before: String, after: &str) -> String {
    let cut = separator_start(&before);
    let line_goes_on = !after.trim_start_matches([' ', '\t']).starts_with(LINE_BREAKS);
    let ends_in_line_comment = skip_trivia(&before[..cut]).is_none();
    if !(line_goes_on && ends_in_line_comment) {
        before.truncate(cut);
    }
    before + after
}

/// What follows the spaces and comments that `text` starts with, unless it ends inside a comment.
pub(crate) fn skip_trivia(text: &str) -> Option<&str> {
    let mut rest = text.trim_start();
    loop {
        let (_, after) = match rest.split_at_checked(2) {
            Some(("//", comment)) => comment.split_once(LINE_BREAKS)?,
            Some(("/*", comment)) => comment.split_once("*/")?,
            _ => return Some(rest),
        };
        rest = after.trim_start();
    }
}

impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Leaf { raw, .. } => f.write_str(raw),
            Self::Container(container) => container.fmt(f),
        }
    }
}

impl fmt::Display for Container {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char(self.bracket)?;
        for Item { lead, key, node, comma } in &self.items {
            write!(f, "{lead}{}{node}{comma}", key.as_ref().map_or("", |key| &key.raw))?;
        }
        f.write_str(&self.tail)?;
        f.write_char(if self.bracket == '{' { '}' } else { ']' })
    }
}
