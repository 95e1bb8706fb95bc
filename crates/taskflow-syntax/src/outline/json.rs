//! The outline of JSON.

use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, ast, parse_to_ast};

use super::{Entry, Form, Outline};

/// The outline of `text`. The caller must have parsed `text` as a value first, which limits its
/// depth.
pub(crate) fn of(text: &str) -> Option<Outline> {
    let parsed = parse_to_ast(text, &CollectOptions::default(), &ParseOptions::default());
    Some(node(&parsed.ok()?.value?))
}

fn node(syntax: &ast::Value<'_>) -> Outline {
    let entry = |start, key, value: &ast::Value<'_>| Entry {
        start,
        key,
        after_mark: value.start(),
        value: node(value),
    };
    let form = match syntax {
        ast::Value::Object(object) => {
            let members = object.properties.iter().map(|member| {
                let key = (member.name.as_str().to_owned(), member.name.start()..member.name.end());
                entry(member.start(), Some(key), &member.value)
            });
            Form::Bracketed(members.collect())
        }
        ast::Value::Array(list) => Form::Bracketed(
            list.elements.iter().map(|item| entry(item.start(), None, item)).collect(),
        ),
        _ => Form::Leaf,
    };
    Outline { range: syntax.start()..syntax.end(), form }
}
