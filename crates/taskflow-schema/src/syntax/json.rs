//! JSON with comments and trailing commas.

use std::collections::HashMap;

use jsonc_parser::ast;
use jsonc_parser::common::Ranged;
use jsonc_parser::errors::{ParseError, ParseErrorKind};
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};

use super::errors::{duplicate_key, lower_first, out_of_range, too_deep};
use crate::source::Offsets;
use crate::{Code, Diagnostic, Object, Source, Value, limits};

#[derive(Clone, Copy, PartialEq)]
enum Dialect {
    /// Written by a person, for whom a repeated key is a mistake.
    Authored,
    /// Merged line by line.
    Merged,
}

impl Source {
    /// Parses the text as JSON, with comments and trailing commas.
    pub fn json(&self) -> Result<Value, Diagnostic> {
        parse(self, Dialect::Authored)
    }

    /// Like [`json`](Self::json), for a file that a program writes or git merges line by line: the
    /// last of two equal keys wins, and a comma may be missing.
    pub fn merged_json(&self) -> Result<Value, Diagnostic> {
        parse(self, Dialect::Merged)
    }
}

impl Value {
    /// The JSON form of `value`, or `null` if it has none.
    pub fn of(value: &impl serde::Serialize) -> Self {
        let text = serde_json::to_string(value).unwrap_or_default();
        Source::new("", text).json().unwrap_or_default()
    }
}

fn parse(source: &Source, dialect: Dialect) -> Result<Value, Diagnostic> {
    match tree(source.text(), dialect).map_err(|error| explain(source, &error))? {
        Some(root) => convert(root, 1, source, dialect),
        None => Err(Diagnostic::error(Code::Syntax, "the file holds no JSON value")
            .at(source.position(0))
            .help("Write the value, or delete the file.")),
    }
}

pub(crate) fn offsets(text: &str) -> HashMap<String, Offsets> {
    let mut offsets = HashMap::new();
    let Ok(Some(root)) = tree(text, Dialect::Merged) else { return offsets };
    let mut pending = vec![(String::new(), root.start(), &root)];
    while let Some((pointer, key, value)) = pending.pop() {
        match value {
            ast::Value::Object(object) => pending.extend(object.properties.iter().map(|member| {
                (format!("{pointer}/{}", member.name.as_str()), member.start(), &member.value)
            })),
            ast::Value::Array(array) => {
                for (at, item) in array.elements.iter().enumerate() {
                    pending.push((format!("{pointer}/{at}"), item.start(), item));
                }
            }
            _ => {}
        }
        offsets.insert(pointer, Offsets { key, value: value.start() });
    }
    offsets
}

fn tree(text: &str, dialect: Dialect) -> Result<Option<ast::Value<'_>>, ParseError> {
    let options = ParseOptions {
        allow_comments: true,
        allow_trailing_commas: true,
        allow_missing_commas: dialect == Dialect::Merged,
        allow_loose_object_property_names: false,
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        allow_bare_decimal_point_numbers: false,
        allow_non_finite_numbers: false,
        allow_extended_string_escapes: false,
    };
    Ok(parse_to_ast(text, &CollectOptions::default(), &options)?.value)
}

fn explain(source: &Source, error: &ParseError) -> Diagnostic {
    let offset = error.range().start;
    if matches!(error.kind(), ParseErrorKind::NestingDepthExceeded) {
        return too_deep(source, offset);
    }
    if source.text().get(offset..).is_some_and(|rest| rest.starts_with("<<<<<<<")) {
        return Diagnostic::error(Code::MergeConflict, "the file has an unresolved merge conflict")
            .at(source.location(offset))
            .help("Keep the lines that are right, and delete git's marker lines.");
    }
    let message = format!("invalid JSON: {}", lower_first(&error.kind().to_string()));
    let error = Diagnostic::error(Code::Syntax, message);
    error.at(source.location(offset)).help("Correct the JSON here.")
}

fn convert(
    node: ast::Value<'_>,
    depth: usize,
    source: &Source,
    dialect: Dialect,
) -> Result<Value, Diagnostic> {
    Ok(match node {
        ast::Value::Object(_) | ast::Value::Array(_) if depth > limits::NESTING => {
            return Err(too_deep(source, node.start()));
        }
        ast::Value::NullKeyword(_) => Value::Null,
        ast::Value::BooleanLit(literal) => Value::Bool(literal.value),
        ast::Value::StringLit(literal) => Value::String(literal.value.into_owned()),
        ast::Value::NumberLit(literal) => {
            Value::number(literal.value).ok_or_else(|| out_of_range(source, literal.start()))?
        }
        ast::Value::Array(array) => {
            let elements = array.elements.into_iter();
            let converted = elements.map(|item| convert(item, depth + 1, source, dialect));
            Value::Array(converted.collect::<Result<_, _>>()?)
        }
        ast::Value::Object(object) => {
            let mut members = Object::with_capacity(object.properties.len());
            for member in object.properties {
                let start = member.start();
                let key = member.name.into_string();
                if dialect == Dialect::Authored && members.contains_key(&key) {
                    return Err(duplicate_key(source, start, &key));
                }
                members.insert(key, convert(member.value, depth + 1, source, dialect)?);
            }
            Value::Object(members)
        }
    })
}
