//! Frontmatter as Claude Code reads it, which takes much that is not valid YAML.

use taskflow_schema::{Markdown, Object, Source, Value};

/// Lines that look like keys, but are a dialogue that has spilled out of a description.
const DIALOGUE: [&str; 6] = ["user", "assistant", "context", "example", "examples", "commentary"];

pub(super) struct Lenient {
    pub(super) keys: Object,
    /// Without its final newline.
    pub(super) body: String,
    /// Whether the keys had to be pieced together from lines at which Claude Code gives up.
    pub(super) unreadable: bool,
}

pub(super) fn read(source: &Source) -> Lenient {
    let text = source.text_with_lf();
    let (yaml, body) = Markdown::split(&text).unwrap_or(("", &text));
    let body = body.strip_suffix('\n').unwrap_or(body).to_owned();
    let entries = entries(yaml);
    let (mut keys, unreadable) = parse(yaml).map_or_else(|| repair(&entries), |keys| (keys, false));

    // `[file]` is a hint, though YAML takes it for a list.
    let hint = entries
        .iter()
        .rfind(|entry| entry.key == "argument-hint" && entry.value().starts_with('['));
    keys.extend(hint.map(|entry| (entry.key.to_owned(), entry.value().into())));
    Lenient { keys, body, unreadable }
}

/// A key at the start of a line, with all the lines up to the next one.
struct Entry<'a> {
    key: &'a str,
    text: String,
}

impl Entry<'_> {
    fn value(&self) -> &str {
        self.text.get(self.key.len() + 1..).unwrap_or_default().trim()
    }
}

fn entries(yaml: &str) -> Vec<Entry<'_>> {
    let mut entries: Vec<Entry<'_>> = Vec::new();
    for line in yaml.split_inclusive('\n').filter(|line| !line.starts_with('#')) {
        let is_key = |(key, rest): &(&str, &str)| {
            key.starts_with(char::is_alphabetic)
                && key.chars().all(|c| c.is_alphanumeric() || "_-".contains(c))
                && rest.starts_with([' ', '\t', '\n'])
        };
        match (line.split_once(':').filter(is_key), entries.last_mut()) {
            (Some((key, _)), _) => entries.push(Entry { key, text: line.to_owned() }),
            (None, Some(last)) => last.text.push_str(line),
            (None, None) => {}
        }
    }
    entries
}

fn parse(yaml: &str) -> Option<Object> {
    Markdown::parse(&Source::new("", format!("---\n{yaml}---\n")))
        .ok()
        .map(|markdown| markdown.frontmatter)
}

/// Reads each key alone, and takes a value that is not YAML as it was typed.
fn repair(entries: &[Entry<'_>]) -> (Object, bool) {
    let (mut keys, mut unreadable) = (Object::new(), entries.is_empty());
    let mut in_description = false;
    for entry in entries {
        let (raw, several_lines) = (entry.value(), entry.value().contains('\n'));
        let parsed = parse(&entry.text).and_then(|mut one| one.swap_remove(entry.key));
        unreadable |= parsed.is_none() && several_lines;
        if in_description
            && DIALOGUE.iter().any(|word| word.eq_ignore_ascii_case(entry.key))
            && let Some(Value::String(description)) = keys.get_mut("description")
        {
            description.extend(["\n", entry.text.trim_end()]);
            continue;
        }
        in_description = entry.key == "description";
        // On this second try Claude Code quotes a line with a `#`, which is then no comment.
        let has_hash = !several_lines && raw.contains(" #") && !raw.starts_with(['"', '\'']);
        keys.insert(
            entry.key.to_owned(),
            parsed.filter(|_| !has_hash).unwrap_or_else(|| raw.into()),
        );
    }
    (keys, unreadable)
}
