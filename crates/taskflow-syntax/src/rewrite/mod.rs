//! Rewrites a file to hold a new value, and changes only the bytes of what differs.
//!
//! The caller gives the whole new value. It is compared with the old one along an outline of the
//! text, so comments, order, quoting and line ends stay wherever the two agree.

mod collection;
mod matching;
mod spelling;

use taskflow_schema::edits::{DiffTag, edits};
use taskflow_schema::{Code, Diagnostic, Markdown, Object, Source, Value};

use self::collection::Writer;
use self::spelling::Dialect;
use crate::lines::line_end;
use crate::outline;

pub use self::matching::{continued_items, is_same};

/// The JSON of `source`, changed to mean `new`.
///
/// ```
/// use taskflow_schema::{Source, Value};
///
/// let source = Source::new("list.json", "[\"a\", /* why */ \"c\"]");
/// let text = taskflow_syntax::rewrite::json(&source, &Value::from_iter(["a", "b", "c"]))?;
/// assert_eq!(text, "[\"a\", \"b\", /* why */ \"c\"]");
/// # Ok::<(), taskflow_schema::Diagnostic>(())
/// ```
pub fn json(source: &Source, new: &Value) -> Result<String, Diagnostic> {
    let (text, old) = (source.text(), source.json()?);
    let root = outline::json::of(text).ok_or_else(|| unwritable(source))?;
    let written = Writer::new(text, Dialect::Json, &root).root(&root, &old, new);
    let read_back = Source::new(source.file(), written.as_str()).json();
    let is_right = read_back.is_ok_and(|value| is_same(&value, new));
    if is_right { Ok(written) } else { Err(unwritable(source)) }
}

/// The text of the item at `index` of the JSON list in `source`, with the comments above it, as a
/// file of its own.
pub fn json_item(source: &Source, index: usize) -> Option<String> {
    let list = outline::json::of(source.text())?;
    Writer::new(source.text(), Dialect::Json, &list).item_alone(&list, index)
}

/// The Markdown of `source`, changed to mean `new`. Frontmatter is added if it is needed.
pub fn markdown(source: &Source, new: &Markdown) -> Result<String, Diagnostic> {
    let (text, newline) = (source.text(), line_end(source.text()));
    let (head, body) = match Markdown::split(text) {
        Some((_, body)) => (text[..text.len() - body.len()].to_owned(), body),
        None if new.frontmatter.is_empty() && !new.body.trim_start().starts_with("---") => {
            return Ok(with_line_ends_of(text, &new.body, newline));
        }
        None => (format!("---{newline}---{newline}"), text),
    };
    let mut head = frontmatter(source, head, &new.frontmatter)?;
    if !head.ends_with('\n') && !new.body.is_empty() {
        head.push_str(newline);
    }
    Ok(head + &with_line_ends_of(body, &new.body, newline))
}

/// Converts the LF line ends of `new` to the line ends that `old` has.
pub fn prose(old: &str, new: &str) -> String {
    with_line_ends_of(old, new, line_end(old))
}

/// `head`, which is frontmatter with its fences, changed to hold `keys`.
fn frontmatter(source: &Source, mut head: String, keys: &Object) -> Result<String, Diagnostic> {
    // Changing an anchored value changes its aliases too. The next round replaces those aliases
    // with the values that they should have.
    const ROUNDS: usize = 4;
    let new = Value::from(keys.clone());
    for _ in 0..ROUNDS {
        let Ok(old) = Markdown::parse(&Source::new(source.file(), head.as_str())) else { break };
        let old = Value::from(old.frontmatter);
        if is_same(&old, &new) {
            return Ok(head);
        }
        let Some(root) = outline::yaml::of(&head) else { break };
        head = Writer::new(&head, Dialect::Yaml, &root).root(&root, &old, &new);
    }
    Err(unwritable(source))
}

fn unwritable(source: &Source) -> Diagnostic {
    Diagnostic::error(Code::CannotEdit, "this change cannot be made without rewriting other text")
        .at(source.position(0))
        .help(
            "Edit the file by hand, or first replace its YAML anchors (`&name`) and tags (`!tag`) \
             with plain values.",
        )
}

/// Converts the LF line ends of `new`. An unchanged line gets the end that it has in `old`, and any
/// other line gets `newline`.
fn with_line_ends_of(old: &str, new: &str, newline: &str) -> String {
    let is_uniform = |end: &str| old.matches('\n').count() == old.matches(end).count();
    if is_uniform(newline) && (newline == "\r\n" || !old.contains("\r\n")) {
        return new.replace('\n', newline);
    }
    let with_lf = old.replace("\r\n", "\n");
    let [raw, before, after] =
        [old, &with_lf, new].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let runs = edits(&before, &after).into_iter().map(|run| match run.tag() {
        DiffTag::Equal => raw[run.old_range()].concat(),
        _ => after[run.new_range()].concat().replace('\n', newline),
    });
    runs.collect()
}
