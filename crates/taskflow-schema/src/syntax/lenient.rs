//! Frontmatter as Claude Code reads it, which takes much that is not valid YAML.
//!
//! When YAML fails, Claude Code quotes each value that has a special character and tries again.
//! When that fails too, it goes on without any keys.

use crate::{Markdown, Object, Source, Value};

/// Lines that look like keys, but are a dialogue that has spilled out of a description.
const DIALOGUE: [&str; 6] = ["user", "assistant", "context", "example", "examples", "commentary"];

const SPECIAL: [char; 13] = ['{', '}', '[', ']', '*', '&', '#', '!', '|', '>', '%', '@', '`'];

/// A Markdown file with as many of its frontmatter keys as can be made out.
#[derive(Debug)]
pub struct LenientMarkdown {
    /// The frontmatter.
    pub keys: Object,
    /// The text after the frontmatter, without its final newlines.
    pub body: String,
    /// How far `keys` can be trusted.
    pub reading: LenientReading,
    /// Whether some `#` started a comment, which no key holds.
    pub has_comment: bool,
}

/// How the keys compare with what Claude Code makes of them. Each is worse than the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LenientReading {
    /// Claude Code reads the same keys.
    Same,
    /// The description has got back the lines that Claude Code takes for keys.
    Rejoined,
    /// They were pieced together from lines at which Claude Code gives up.
    Repaired,
    /// Some text belongs to no key.
    Hopeless,
}

impl LenientMarkdown {
    /// Reads `source`. It never fails: `reading` says how far the keys can be trusted.
    pub fn read(source: &Source) -> Self {
        let text = source.text_with_lf();
        let (yaml, body) = Markdown::split(&text).unwrap_or(("", &text));
        let body = body.trim_end_matches('\n').to_owned();
        let (entries, has_stray_text) = entries(yaml);
        let (mut keys, reading) = match parse(yaml) {
            Some(keys) => (keys, LenientReading::Same),
            None if has_stray_text => (Object::new(), LenientReading::Hopeless),
            None => piece_together(&entries),
        };

        // `[file]` and `007` are hints, though YAML takes them for a list and a number.
        let is_number =
            matches!(keys.get("argument-hint"), Some(Value::Integer(_) | Value::Float(_)));
        let hint = entries.iter().rfind(|entry| {
            entry.key == "argument-hint" && (is_number || entry.value().starts_with('['))
        });
        keys.extend(hint.map(|entry| (entry.key.to_owned(), entry.value().into())));
        let hashes = |text: &str| text.matches('#').count();
        let has_comment = hashes(yaml) > hashes(&Value::from(keys.clone()).to_string());
        Self { keys, body, reading, has_comment }
    }
}

/// A key at the start of a line, with all the lines up to the next one.
struct KeyLines<'a> {
    key: &'a str,
    /// What follows the colon.
    rest: String,
}

impl KeyLines<'_> {
    fn value(&self) -> &str {
        self.rest.trim()
    }

    fn as_yaml(&self) -> Option<Value> {
        parse_value(&self.rest)
    }

    fn on_second_try(&self) -> Option<Value> {
        let (first, more) = self.rest.split_once('\n').unwrap_or((&self.rest, ""));
        let first = first.trim();
        let is_quoted = ['"', '\''].iter().any(|q| first.starts_with(*q) && first.ends_with(*q));
        let is_list = first.starts_with('[') && parse_value(&format!(" {first}\n")).is_some();
        let first = if !is_quoted && !is_list && (first.contains(SPECIAL) || first.contains(": ")) {
            Value::from(first).to_string()
        } else {
            first.to_owned()
        };
        let untabbed = more.split_inclusive('\n').map(|line| {
            let text = line.trim_start_matches('\t');
            "  ".repeat(line.len() - text.len()) + text
        });
        let more: String = untabbed.collect();
        // Our parser refuses some plain words that Claude Code's takes, such as a very long number.
        let is_word = first.starts_with(char::is_alphanumeric) && more.trim().is_empty();
        parse_value(&format!(" {first}\n{more}")).or_else(|| is_word.then(|| first.into()))
    }

    /// The value, or each item of a list, as it was typed.
    fn as_typed(&self) -> Value {
        let lines = self.value().lines().map(str::trim).filter(|line| !line.is_empty());
        let item = |text: &str| parse_value(&format!(" {text}\n")).unwrap_or_else(|| text.into());
        let items: Option<_> = lines.map(|line| line.strip_prefix("- ").map(item)).collect();
        items.map_or_else(|| self.value().into(), Value::Array)
    }
}

/// The entries, and whether there is text before the first.
fn entries(yaml: &str) -> (Vec<KeyLines<'_>>, bool) {
    let (mut entries, mut has_stray_text) = (Vec::<KeyLines<'_>>::new(), false);
    for line in yaml.split_inclusive('\n') {
        let is_key = |(key, rest): &(&str, &str)| {
            key.starts_with(|c: char| c.is_alphabetic() || c == '_')
                && key.chars().all(|c| c.is_alphanumeric() || "_-".contains(c))
                && rest.starts_with([' ', '\t', '\n'])
        };
        match (line.split_once(':').filter(is_key), entries.last_mut()) {
            (Some((key, rest)), _) => entries.push(KeyLines { key, rest: rest.to_owned() }),
            (None, Some(last)) => last.rest.push_str(line),
            (None, None) => has_stray_text |= !line.trim().is_empty() && !line.starts_with('#'),
        }
    }
    (entries, has_stray_text)
}

fn parse(yaml: &str) -> Option<Object> {
    let source = Source::new("", format!("---\n{yaml}---\n"));
    Markdown::parse(&source).ok().map(|markdown| markdown.frontmatter)
}

/// The value of a key whose colon is followed by `rest`.
fn parse_value(rest: &str) -> Option<Value> {
    let mut keys = parse(&format!("key:{rest}"))?;
    keys.swap_remove("key").filter(|_| keys.is_empty())
}

/// Reads each key alone.
fn piece_together(entries: &[KeyLines<'_>]) -> (Object, LenientReading) {
    // To Claude Code a repeated key is no fault, and the last one wins.
    let is_yaml = entries.iter().all(|entry| entry.as_yaml().is_some());
    let (mut keys, mut reading) = (Object::new(), LenientReading::Same);
    let mut in_description = false;
    for entry in entries {
        let value = if is_yaml { entry.as_yaml() } else { entry.on_second_try() };
        if value.is_none() {
            reading = LenientReading::Repaired;
        }
        if in_description
            && DIALOGUE.iter().any(|word| word.eq_ignore_ascii_case(entry.key))
            && let Some(Value::String(description)) = keys.get_mut("description")
        {
            description.extend(["\n", entry.key, ":", entry.rest.trim_end()]);
            reading = reading.max(LenientReading::Rejoined);
            continue;
        }
        in_description = entry.key == "description";
        let value = value.or_else(|| entry.as_yaml()).unwrap_or_else(|| entry.as_typed());
        keys.insert(entry.key.to_owned(), value);
    }
    (keys, reading)
}
