//! Values as JSON text.

use std::fmt::{self, Write};

use super::Value;

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let depth = f.alternate().then_some(0);
        write(self, depth, f)
    }
}

/// `text` as a string literal that means the same in JSON, YAML and TOML.
pub(crate) fn quote(text: &str) -> String {
    let mut quoted = String::with_capacity(text.len() + 2);
    quoted.push('"');
    let mut rest = text;
    loop {
        // Most of a prompt is plain ASCII, which is far quicker to copy in runs.
        let is_plain = |byte: &u8| matches!(byte, b' '..=b'~') && !matches!(byte, b'"' | b'\\');
        let (plain, special) = rest.split_at(rest.bytes().take_while(is_plain).count());
        quoted.push_str(plain);
        let Some(c) = special.chars().next() else { break };
        rest = &special[c.len_utf8()..];
        match c {
            '"' | '\\' => quoted.extend(['\\', c]),
            '\n' => quoted.push_str("\\n"),
            '\t' => quoted.push_str("\\t"),
            // YAML reads some of these as line breaks, and refuses the others.
            '\0'..='\u{1f}'
            | '\u{7f}'..='\u{9f}'
            | '\u{2028}'
            | '\u{2029}'
            | '\u{feff}'
            | '\u{fffe}'
            | '\u{ffff}' => {
                let _ = write!(quoted, "\\u{:04x}", u32::from(c));
            }
            _ => quoted.push(c),
        }
    }
    quoted + "\""
}

/// Writes on one line when `depth` is `None`.
fn write(value: &Value, depth: Option<usize>, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    match value {
        Value::Null => f.write_str("null"),
        Value::Bool(flag) => write!(f, "{flag}"),
        Value::Integer(integer) => write!(f, "{integer}"),
        Value::Float(float) => write!(f, "{float:?}"),
        Value::String(text) => f.write_str(&quote(text)),
        Value::Array(items) => write_all(['[', ']'], items.iter().map(|it| (None, it)), depth, f),
        Value::Object(members) => {
            write_all(['{', '}'], members.iter().map(|(key, item)| (Some(key), item)), depth, f)
        }
    }
}

fn write_all<'a>(
    [open, close]: [char; 2],
    items: impl ExactSizeIterator<Item = (Option<&'a String>, &'a Value)>,
    depth: Option<usize>,
    f: &mut fmt::Formatter<'_>,
) -> fmt::Result {
    let depth = depth.filter(|_| items.len() > 0);
    let inner = depth.map(|depth| depth + 1);
    f.write_char(open)?;
    for (index, (key, item)) in items.enumerate() {
        if index > 0 {
            f.write_str(if depth.is_some() { "," } else { ", " })?;
        }
        new_line(inner, f)?;
        if let Some(key) = key {
            write!(f, "{}: ", quote(key))?;
        }
        write(item, inner, f)?;
    }
    new_line(depth, f)?;
    f.write_char(close)
}

fn new_line(depth: Option<usize>, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    depth.map_or(Ok(()), |depth| write!(f, "\n{:1$}", "", depth * 2))
}
