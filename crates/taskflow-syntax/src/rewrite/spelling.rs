//! How a value that is new to a file is written in it.

use taskflow_schema::{Value, without_fence, yaml_scalar};

use crate::lines::reindent;

/// A new list or object stays on one line up to this length.
const SHORT_LINE: usize = 80;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Dialect {
    Json,
    Yaml,
}

/// How new lines are written in one place.
#[derive(Clone, Copy)]
pub(super) struct Lines<'a> {
    pub(super) newline: &'a str,
    /// The indentation of the entry that is being written.
    pub(super) indent: &'a str,
    /// One level of indentation.
    pub(super) unit: &'a str,
}

impl Dialect {
    /// `value` on one line. Between brackets, YAML must quote more.
    pub(super) fn inline(self, value: &Value, in_brackets: bool) -> String {
        let list = |parts: Vec<String>| parts.join(", ");
        match (self, value) {
            (_, Value::Array(items)) => {
                format!("[{}]", list(items.iter().map(|item| self.inline(item, true)).collect()))
            }
            (_, Value::Object(members)) if !members.is_empty() => {
                let members = members.iter().map(|(key, value)| {
                    format!("{}: {}", self.key(key, true), self.inline(value, true))
                });
                format!("{{ {} }}", list(members.collect()))
            }
            (Self::Yaml, Value::String(text)) if !(in_brackets && text.contains([',', '?'])) => {
                yaml_scalar(text)
            }
            (Self::Yaml, _) => without_fence(&value.to_string()),
            (Self::Json, _) => value.to_string(),
        }
    }

    pub(super) fn key(self, key: &str, in_brackets: bool) -> String {
        self.inline(&key.into(), in_brackets)
    }

    /// Writes `value` in bracket style. JSON takes several lines if the value is long or
    /// `like_multiline` is set.
    pub(super) fn bracketed(
        self,
        value: &Value,
        lines: Option<Lines<'_>>,
        like_multiline: bool,
    ) -> String {
        let inline = self.inline(value, true);
        match lines.filter(|_| self == Self::Json && (like_multiline || inline.len() > SHORT_LINE))
        {
            Some(Lines { newline, indent, unit }) => {
                reindent(&format!("{value:#}"), newline, indent, unit)
            }
            None => inline,
        }
    }

    /// Writes `value` to replace the scalar `old`, in the same quoting style if that style can hold
    /// it.
    pub(super) fn in_style_of(
        self,
        old: &str,
        value: &Value,
        lines: Lines<'_>,
        in_brackets: bool,
    ) -> String {
        let needs_no_escapes = |text: &&str| {
            let needs_escape = |c: char| c != '\n' && !is_printable_in_yaml(c);
            self == Self::Yaml && !text.contains("---") && !text.contains(needs_escape)
        };
        let kept = value.as_str().and_then(|text| match old.chars().next()? {
            '"' => Some(without_fence(&value.to_string())).filter(|_| self == Self::Yaml),
            '\'' if needs_no_escapes(&text) && !text.contains('\n') => {
                Some(format!("'{}'", text.replace('\'', "''")))
            }
            '|' | '>' if needs_no_escapes(&text) => block_scalar(old, text, lines),
            _ => None,
        });
        kept.unwrap_or_else(|| self.inline(value, in_brackets))
    }
}

fn is_printable_in_yaml(c: char) -> bool {
    !c.is_control() && !matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// Writes `text` as a block scalar like `old`. Returns `None` if `text` is empty, or has whitespace
/// at either end that a block would lose.
fn block_scalar(old: &str, text: &str, lines: Lines<'_>) -> Option<String> {
    let content = text.strip_suffix('\n').unwrap_or(text);
    if content.is_empty() || content.trim() != content {
        return None;
    }
    let mut old_lines = old.lines();
    let remark = old_lines.next()?.trim_start_matches(|c: char| !c.is_whitespace());
    let indent = match old_lines.find(|line| !line.trim().is_empty()) {
        Some(line) => line[..line.len() - line.trim_start().len()].to_owned(),
        None => [lines.indent, lines.unit].concat(),
    };
    // Folding would turn the text's own line breaks into spaces.
    let style = if content.contains('\n') { "|" } else { &old[..1] };
    let chomp = if text.ends_with('\n') { "" } else { "-" };
    let rows = content.split('\n').map(|line| match line {
        "" => lines.newline.to_owned(),
        _ => [lines.newline, &indent, line].concat(),
    });
    Some(format!("{style}{chomp}{remark}{}", rows.collect::<String>()))
}

/// What follows the colon of a new key in a YAML block.
pub(super) fn after_colon(value: &Value, lines: Lines<'_>) -> String {
    let indent = [lines.indent, lines.unit].concat();
    let row = |text: String| [lines.newline, &indent, &text].concat();
    match value {
        Value::Array(items) if !items.is_empty() => {
            items.iter().map(|it| row(format!("- {}", Dialect::Yaml.inline(it, false)))).collect()
        }
        Value::Object(members) if !members.is_empty() => {
            let inner = Lines { indent: &indent, ..lines };
            let member = |(key, value): (&String, _)| {
                row(format!("{}:{}", Dialect::Yaml.key(key, false), after_colon(value, inner)))
            };
            members.iter().map(member).collect()
        }
        _ => format!(" {}", Dialect::Yaml.inline(value, false)),
    }
}
