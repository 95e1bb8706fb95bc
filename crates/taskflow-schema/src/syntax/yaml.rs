//! The YAML of frontmatter: read by a full parser, and written in a subset that every reader shares.

use std::collections::HashMap;
use std::fmt::{self, Write};
use std::ops::Range;

use serde::de::{self, DeserializeOwned, Deserializer, MapAccess, SeqAccess};
use serde_saphyr::budget::BudgetBreach;
use serde_saphyr::{Error, Location, Spanned};

use super::errors::{duplicate_key, lower_first, out_of_range, too_deep};
use crate::source::Offsets;
use crate::value::print::quote;
use crate::{Code, Diagnostic, Object, Source, Value, limits};

/// YAML looks no further than this for the colon of a key that has no `?` before it.
const MAX_PLAIN_KEY: usize = 1024;

/// Parses the part `range` of `source`.
pub(crate) fn parse(source: &Source, range: Range<usize>) -> Result<Value, Diagnostic> {
    let yaml = &source.text()[range.clone()];
    if let Some(members) = plain_members(yaml) {
        return Ok(Value::Object(members));
    }
    deserialize(yaml).map_err(|error| {
        let offset = range.start + error.location().map_or(0, |at| offset_of(yaml, at));
        if let Some(BudgetBreach::Depth { .. }) = error.budget_breach() {
            return too_deep(source, offset);
        }
        let is_replay = matches!(
            *error,
            Error::AliasReplayLimitExceeded { .. }
                | Error::AliasExpansionLimitExceeded { .. }
                | Error::AliasReplayStackDepthExceeded { .. }
        );
        if is_replay || error.budget_breach().is_some() {
            let message = "the frontmatter expands to more than can be read";
            let help = "Use fewer values, and fewer aliases (`*name`) that repeat other aliases.";
            return Diagnostic::error(Code::Limit, message).at(source.location(offset)).help(help);
        }
        match &*error {
            Error::DuplicateMappingKey { key: Some(key), .. } => {
                return duplicate_key(source, offset, key);
            }
            Error::NonFiniteFloat { .. } => return out_of_range(source, offset),
            _ => {}
        }
        // The parser counts lines from the fence, so its own position would mislead.
        let rendered = error.to_string();
        let cause = rendered.split_once(" at line ").map_or(&*rendered, |(cause, _)| cause);
        let message = format!("invalid YAML: {}", lower_first(cause));
        let help = "Indent with spaces. Put a value in double quotes if it holds `: ` or starts \
                    with `[`, `*` or `#`.";
        Diagnostic::error(Code::Syntax, message).at(source.location(offset)).help(help)
    })
}

/// Reads frontmatter in which each line is `key: value`, with a value that is `true`, `false` or bare
/// text. Most frontmatter is, and starting the full parser costs more than the rest of loading a file.
fn plain_members(yaml: &str) -> Option<Object> {
    let mut members = Object::new();
    for line in yaml.lines() {
        let (key, value) = line.split_once(": ").filter(|_| line.len() < MAX_PLAIN_KEY)?;
        let value = match value {
            "true" | "false" => Value::from(value == "true"),
            text => is_bare(text).then(|| text.into())?,
        };
        if !is_bare(key) || members.insert(key.to_owned(), value).is_some() {
            return None;
        }
    }
    (!members.is_empty()).then_some(members)
}

pub(crate) fn offsets(text: &str, range: Range<usize>) -> HashMap<String, Offsets> {
    let yaml = &text[range.clone()];
    let start = |at: Location| range.start + offset_of(yaml, at);
    let mut offsets = HashMap::new();
    let Ok(root) = deserialize::<Outline>(yaml) else { return offsets };
    let mut pending = vec![(String::new(), root)];
    while let Some((parent, Outline(children))) = pending.pop() {
        for (name, key, child) in children {
            let pointer = format!("{parent}/{name}");
            let (key, value) = (start(key), start(child.referenced));
            offsets.insert(pointer.clone(), Offsets { key, value });
            pending.push((pointer, child.value));
        }
    }
    offsets
}

/// Writes `members` as a block mapping.
///
/// A library's choice of quoting changes between its releases, and these bytes must not.
pub(crate) fn write(members: &Object, indent: usize, out: &mut String) {
    for (key, value) in members {
        let _ = match yaml_scalar(key) {
            key if key.len() < MAX_PLAIN_KEY => write!(out, "{:indent$}{key}:", ""),
            key => write!(out, "{:indent$}? {key}\n{:indent$}:", "", ""),
        };
        write_block(value, indent + 2, out);
    }
}

/// Writes what follows a key's `:` or an item's `-`.
fn write_block(value: &Value, indent: usize, out: &mut String) {
    match value {
        Value::Object(inner) if !inner.is_empty() => {
            out.push('\n');
            write(inner, indent, out);
        }
        Value::Array(items) if !items.is_empty() => {
            out.push('\n');
            for item in items {
                let _ = write!(out, "{:indent$}-", "");
                match inline(item) {
                    line if line.len() < MAX_PLAIN_KEY => out.extend([" ", &line, "\n"]),
                    _ => write_block(item, indent + 2, out),
                }
            }
        }
        _ => out.extend([" ", &inline(value), "\n"]),
    }
}

fn inline(value: &Value) -> String {
    value.as_str().map_or_else(|| without_fence(&value.to_string()), yaml_scalar)
}

/// Harnesses end frontmatter at the first `---`, even inside a value. In JSON only a string has one.
pub fn without_fence(json: &str) -> String {
    json.replace("---", "--\\u002d")
}

/// `text` as a value or a key on a line of its own: bare if every reader takes it for text.
pub fn yaml_scalar(text: &str) -> String {
    if is_bare(text) { text.to_owned() } else { without_fence(&quote(text)) }
}

fn is_bare(text: &str) -> bool {
    const KEYWORDS: [&str; 12] =
        ["true", "false", "yes", "no", "on", "off", "y", "n", "null", "nan", "inf", "infinity"];
    text.starts_with(char::is_alphabetic)
        && !text.ends_with([' ', ':'])
        && !text.contains(": ")
        && text.chars().all(|c| c.is_alphanumeric() || " .,;:_-/()'*+=?".contains(c))
        && !KEYWORDS.iter().any(|keyword| keyword.eq_ignore_ascii_case(text))
        && !text.contains("---")
}

fn deserialize<T: DeserializeOwned>(yaml: &str) -> Result<T, Box<Error>> {
    let options = serde_saphyr::options! {
        strict_booleans: true,
        with_snippet: false,
        // The limit on brackets would be met first, as the scanner looks ahead, and has no name.
        budget: serde_saphyr::budget! { max_depth: limits::NESTING, flow_nesting_limit: usize::MAX },
    };
    serde_saphyr::from_str_with_options(yaml, options).map_err(Box::new)
}

fn offset_of(yaml: &str, location: Location) -> usize {
    let span = location.span();
    let counted = || yaml.char_indices().nth(span.offset() as usize).map(|(offset, _)| offset);
    span.byte_offset().map(|offset| offset as usize).or_else(counted).unwrap_or(yaml.len())
}

/// The shape of a value: each child's name, the place of its key, and the child itself.
#[derive(Default)]
struct Outline(Vec<(String, Location, Spanned<Outline>)>);

impl<'de> de::Deserialize<'de> for Outline {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Outline::default())
    }
}

macro_rules! leaves {
    ($($visit:ident($($type:ty)?)),*) => {$(
        fn $visit<E: de::Error>(self $(, _: $type)?) -> Result<Self, E> {
            Ok(self)
        }
    )*};
}

impl<'de> de::Visitor<'de> for Outline {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    leaves!(
        visit_unit(),
        visit_bool(bool),
        visit_i64(i64),
        visit_u64(u64),
        visit_i128(i128),
        visit_u128(u128),
        visit_f64(f64),
        visit_str(&str)
    );

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Self, A::Error> {
        while let Some(item) = items.next_element::<Spanned<Outline>>()? {
            self.0.push((self.0.len().to_string(), item.referenced, item));
        }
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut members: A) -> Result<Self, A::Error> {
        while let Some((key, value)) = members.next_entry::<Spanned<String>, _>()? {
            self.0.push((key.value, key.referenced, value));
        }
        Ok(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_reader_agrees_with_the_full_parser() {
        let pieces = [
            "a", "é", "e5", "true", "No", "null", "inf", "0", " ", ":", ": ", "-", "?", "*", "'",
            ",", "=", ".", "#", "\t", "\r", "\n", "\r\n", "\nb: ", "\nk: ", "\n  ",
        ];
        let mut agreed = 0;
        for [a, b, c] in (0..pieces.len().pow(3)).map(|n| {
            [1, pieces.len(), pieces.len().pow(2)].map(|step| pieces[n / step % pieces.len()])
        }) {
            for yaml in [format!("k: {a}{b}{c}\n"), format!("{a}{b}: {c}\n")] {
                if let Some(members) = plain_members(&yaml) {
                    assert_eq!(deserialize(&yaml).ok(), Some(Value::Object(members)), "{yaml:?}");
                    agreed += 1;
                }
            }
        }
        assert!(agreed > 1000);
    }
}
