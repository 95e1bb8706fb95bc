//! Cuts valid JSON into the pieces of a tree, with the spaces and comments between them.

use taskflow_schema::{Code, Diagnostic, Source, Value};

use super::container::{Container, Item, Key, Node, skip_trivia};
use crate::outline::{self, Outline};

/// The text before the root object, the object, and the text after it.
pub(super) fn parse(source: &Source) -> Result<(&str, Option<Container>, &str), Diagnostic> {
    let text = source.text();
    if text.trim().is_empty() {
        return Ok((text, None, ""));
    }
    // `json()` refuses all that a harness would refuse, and limits the depth of the recursion
    // below.
    let value = source.json()?;
    match outline::json::of(text).map(|root| (node(text, &root, value), root.range)) {
        Some((Node::Container(root), range)) if root.bracket == '{' => {
            Ok((&text[..range.start], Some(root), &text[range.end..]))
        }
        _ => Err(Diagnostic::error(Code::InvalidValue, "the file must hold one JSON object")
            .at(source.position(0))
            .help("Put its content between `{` and `}`.")),
    }
}

fn node(text: &str, outline: &Outline, value: Value) -> Node {
    let (bracket, values) = match value {
        Value::Object(members) => ('{', members.into_values().collect()),
        Value::Array(items) => ('[', items),
        value => return Node::Leaf { raw: text[outline.range.clone()].to_owned(), value },
    };
    let mut at = outline.range.start + 1;
    let mut items = Vec::with_capacity(values.len());
    for (entry, value) in outline.entries().iter().zip(values) {
        let (head, after) = (&text[entry.start..entry.after_mark], &text[entry.value.range.end..]);
        let after_comma = skip_trivia(after).and_then(|rest| rest.strip_prefix(','));
        let comma = after_comma.map_or("", |rest| &after[..after.len() - rest.len()]);
        items.push(Item {
            lead: text[at..entry.start].to_owned(),
            key: entry.key.clone().map(|(name, _)| Key { name, raw: head.to_owned() }),
            node: node(text, &entry.value, value),
            comma: comma.to_owned(),
        });
        at = entry.value.range.end + comma.len();
    }
    Node::Container(Container { bracket, items, tail: text[at..outline.range.end - 1].to_owned() })
}
