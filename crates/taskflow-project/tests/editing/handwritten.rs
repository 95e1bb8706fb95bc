//! Random values, written as people write them, with a record of where each part lies.

use std::collections::BTreeMap;
use std::ops::Range;

use taskflow_project::schema::{Object, Value};

const TEXTS: [&str; 16] = [
    "plain",
    "two words",
    "",
    "yes",
    "007",
    "a: b",
    "# hash",
    "it's",
    "say \"x\"",
    "a, b",
    "[x]",
    "naïve ✓",
    "one\ntwo",
    "one\n\nthree\n",
    "--- x",
    "// no /* comment",
];

/// A seeded source of choices.
pub(crate) struct Dice(pub(crate) u64);

impl Dice {
    pub(crate) fn below(&mut self, limit: usize) -> usize {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % limit
    }

    pub(crate) fn one_in(&mut self, chances: usize) -> bool {
        self.below(chances) == 0
    }

    pub(crate) fn text(&mut self) -> Value {
        TEXTS[self.below(TEXTS.len())].into()
    }

    pub(crate) fn value(&mut self, depth: usize) -> Value {
        match self.below(if depth == 0 { 4 } else { 8 }) {
            0 => (self.below(1000) as u32).into(),
            1 => self.one_in(2).into(),
            2 | 3 => self.text(),
            4 | 5 => (0..self.below(4)).map(|_| self.value(depth - 1)).collect(),
            _ => self.object(depth - 1),
        }
    }

    pub(crate) fn object(&mut self, depth: usize) -> Value {
        let members =
            (0..self.below(4)).map(|_| (format!("k{}", self.below(100)), self.value(depth)));
        members.collect::<Object>().into()
    }
}

/// A text that is being written.
pub(crate) struct Pen<'a> {
    pub(crate) dice: &'a mut Dice,
    pub(crate) text: String,
    pub(crate) newline: &'static str,
    /// The bytes of each value, by its pointer.
    pub(crate) spans: BTreeMap<String, Range<usize>>,
    /// For each YAML block, the byte after its colon or dash.
    pub(crate) blocks: BTreeMap<String, usize>,
    /// Each comment, which is unlike any other, and where it starts.
    pub(crate) comments: Vec<(String, usize)>,
}

impl<'a> Pen<'a> {
    pub(crate) fn new(dice: &'a mut Dice) -> Self {
        let newline = if dice.one_in(2) { "\r\n" } else { "\n" };
        Self {
            dice,
            text: String::new(),
            newline,
            spans: BTreeMap::new(),
            blocks: BTreeMap::new(),
            comments: Vec::new(),
        }
    }

    pub(crate) fn line(&mut self, indent: &str) {
        self.text.extend([self.newline, indent]);
    }

    fn comment(&mut self, open: &str, close: &str) {
        let comment = format!("{open} note <{}>, \"{{{close}", self.comments.len());
        self.comments.push((comment.clone(), self.text.len()));
        self.text += &comment;
    }

    /// Ends a line, perhaps with comments and a blank line, and starts the next.
    fn next_line(&mut self, indent: &str, mark: &str, may_remark: bool) {
        if may_remark && self.dice.one_in(4) {
            self.text += "  ";
            self.comment(mark, "");
        }
        if self.dice.one_in(8) {
            self.line("");
        }
        if self.dice.one_in(5) {
            self.line(indent);
            self.comment(mark, "");
        }
        self.line(indent);
    }

    /// JSON, or with `is_yaml` YAML in brackets.
    pub(crate) fn bracketed(&mut self, pointer: &str, value: &Value, indent: &str, is_yaml: bool) {
        let start = self.text.len();
        let Some(children) = children(value) else {
            self.scalar(value, is_yaml);
            self.spans.insert(pointer.to_owned(), start..self.text.len());
            return;
        };
        let (is_object, is_tall) = (value.as_object().is_some(), self.dice.one_in(2));
        let (inner, mark) =
            if is_yaml { (format!("{indent}  "), "#") } else { (format!("{indent}\t"), "//") };
        self.text.push(if is_object { '{' } else { '[' });
        for (index, (step, child)) in children.iter().enumerate() {
            match is_tall {
                true => self.next_line(&inner, mark, true),
                false if !is_yaml && self.dice.one_in(6) => self.comment("/*", "*/"),
                false => self.text += if index > 0 { " " } else { "" },
            }
            if is_object {
                self.text += &if is_yaml { format!("{step}: ") } else { format!("\"{step}\" : ") };
            }
            self.bracketed(&format!("{pointer}/{step}"), child, &inner, is_yaml);
            if index + 1 < children.len() || self.dice.one_in(4) {
                self.text.push(',');
            }
        }
        if is_tall {
            self.next_line(if is_yaml { &inner } else { indent }, mark, true);
        }
        self.text.push(if is_object { '}' } else { ']' });
        self.spans.insert(pointer.to_owned(), start..self.text.len());
    }

    fn scalar(&mut self, value: &Value, is_yaml: bool) {
        let text = value.as_str().filter(|_| is_yaml);
        self.text += &match (text, self.dice.below(3)) {
            (Some(text @ ("plain" | "two words" | "naïve ✓" | "it's")), 0 | 1) => {
                text.to_owned()
            }
            (Some(text), 1) if !text.contains('\n') => format!("'{}'", text.replace('\'', "''")),
            _ => value.to_string(),
        };
    }

    /// A YAML block, which must not be empty. Says whether its last line can take a comment.
    pub(crate) fn block(&mut self, pointer: &str, value: &Value, indent: &str) -> bool {
        let (start, mut may_remark) = (self.text.len(), true);
        for (index, (step, child)) in children(value).unwrap().into_iter().enumerate() {
            if index > 0 {
                self.next_line(indent, "#", may_remark);
            }
            let is_item = value.as_array().is_some();
            self.text += &if is_item { "-".to_owned() } else { format!("{step}:") };
            let (pointer, inner) = (format!("{pointer}/{step}"), format!("{indent}  "));
            let after_mark = self.text.len();
            let has_entries = children(child).is_some_and(|entries| !entries.is_empty());
            may_remark = match child.as_str() {
                Some(text) if text.starts_with("one") && self.dice.one_in(2) => {
                    self.text.push(' ');
                    let start = self.text.len();
                    self.text += if text.ends_with('\n') { "|" } else { "|-" };
                    for line in text.lines() {
                        self.line(if line.is_empty() { "" } else { &inner });
                        self.text += line;
                    }
                    self.spans.insert(pointer, start..self.text.len());
                    false
                }
                _ if has_entries && !self.dice.one_in(3) => {
                    // A list may stand at the depth of its key.
                    let is_flush = !is_item && child.as_array().is_some() && self.dice.one_in(2);
                    let inner = if is_flush { indent } else { &inner };
                    if is_item {
                        self.text.push(' ')
                    } else {
                        self.next_line(inner, "#", true)
                    }
                    let may_remark = self.block(&pointer, child, inner);
                    self.blocks.insert(pointer, after_mark);
                    may_remark
                }
                _ => {
                    self.text.push(' ');
                    self.bracketed(&pointer, child, indent, true);
                    true
                }
            };
        }
        self.spans.insert(pointer.to_owned(), start..self.text.len());
        may_remark
    }
}

/// The step to each child of a list or an object, with that child.
pub(crate) fn children(value: &Value) -> Option<Vec<(String, &Value)>> {
    match value {
        Value::Array(items) => {
            Some(items.iter().enumerate().map(|(at, item)| (at.to_string(), item)).collect())
        }
        Value::Object(members) => {
            Some(members.iter().map(|(key, value)| (key.clone(), value)).collect())
        }
        _ => None,
    }
}
