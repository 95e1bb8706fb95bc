//! Cuts valid JSON into the pieces of a tree, with the spaces and comments between them.

use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, ast, parse_to_ast};
use taskflow_schema::{Code, Diagnostic, Source, Value};

use super::container::{Container, Item, Key, Node, skip_trivia};

/// The text before the root object, the object, and the text after it.
pub(super) fn parse(source: &Source) -> Result<(&str, Option<Container>, &str), Diagnostic> {
    let text = source.text();
    if text.trim().is_empty() {
        return Ok((text, None, ""));
    }
    // `json()` refuses all that a harness would refuse, and limits the depth of the recursion
    // below.
    let value = source.json()?;
    let syntax = parse_to_ast(text, &CollectOptions::default(), &ParseOptions::default());
    match syntax.ok().and_then(|parsed| parsed.value) {
        Some(root @ ast::Value::Object(_)) => {
            Ok((&text[..root.start()], Some(container(text, &root, value)), &text[root.end()..]))
        }
        _ => Err(Diagnostic::error(Code::InvalidValue, "the file must hold one JSON object")
            .at(source.position(0))
            .help("Put its content between `{` and `}`.")),
    }
}

fn node(text: &str, syntax: &ast::Value<'_>, value: Value) -> Node {
    match syntax {
        ast::Value::Object(_) | ast::Value::Array(_) => {
            Node::Container(container(text, syntax, value))
        }
        _ => Node::Leaf { raw: text[syntax.start()..syntax.end()].to_owned(), value },
    }
}

fn container(text: &str, syntax: &ast::Value<'_>, value: Value) -> Container {
    let (bracket, children): (_, Vec<_>) = match (syntax, value) {
        (ast::Value::Object(object), Value::Object(members)) => {
            let pairs = object.properties.iter().zip(members);
            (
                '{',
                pairs
                    .map(|(member, (name, value))| {
                        (member.start(), Some(name), &member.value, value)
                    })
                    .collect(),
            )
        }
        (ast::Value::Array(array), Value::Array(items)) => (
            '[',
            array
                .elements
                .iter()
                .zip(items)
                .map(|(item, value)| (item.start(), None, item, value))
                .collect(),
        ),
        _ => unreachable!("two parses of one text have one shape"),
    };

    let mut at = syntax.start() + 1;
    let mut items = Vec::with_capacity(children.len());
    for (start, name, child, value) in children {
        let trivia = trivia_length(&text[child.end()..]);
        let comma =
            text[child.end() + trivia..].starts_with(',').then(|| &text[child.end()..][..=trivia]);
        items.push(Item {
            lead: text[at..start].to_owned(),
            key: name.map(|name| Key { name, raw: text[start..child.start()].to_owned() }),
            node: node(text, child, value),
            comma: comma.unwrap_or_default().to_owned(),
        });
        at = child.end() + comma.map_or(0, str::len);
    }
    Container { bracket, items, tail: text[at..syntax.end() - 1].to_owned() }
}

/// The length of the spaces and comments that `text` starts with.
fn trivia_length(text: &str) -> usize {
    text.len() - skip_trivia(text).map_or(0, str::len)
}
