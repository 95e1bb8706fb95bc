//! Text to values: JSON, YAML, and the frontmatter that holds YAML in Markdown.

pub(crate) mod frontmatter;
pub(crate) mod json;
pub(crate) mod lenient;
pub(crate) mod yaml;

use std::collections::HashMap;

use crate::source::Offsets;
use crate::{Code, Diagnostic, Source, limits};

/// The offsets of everything in `source`, by pointer (`/modules/2`).
pub(crate) fn offsets(source: &Source) -> HashMap<String, Offsets> {
    match frontmatter::split(source.text()) {
        Some((yaml, _)) => yaml::offsets(source.text(), yaml),
        None => json::offsets(source.text()),
    }
}

fn too_deep(source: &Source, offset: usize) -> Diagnostic {
    let message = format!("the nesting is deeper than the limit of {} levels", limits::NESTING);
    Diagnostic::error(Code::Limit, message).at(source.position(offset)).help("Flatten the value.")
}

fn duplicate_key(source: &Source, offset: usize, key: &str) -> Diagnostic {
    Diagnostic::error(Code::DuplicateKey, format!("`{}` is given twice", key.escape_debug()))
        .at(source.location(offset))
        .help("Keep one of the two.")
}

fn out_of_range(source: &Source, offset: usize) -> Diagnostic {
    Diagnostic::error(Code::Syntax, "the number is out of range")
        .at(source.location(offset))
        .help("Put it in quotes.")
}

/// Parsers capitalise their messages, and ours start in lower case.
fn lower_first(message: &str) -> String {
    let mut characters = message.chars();
    characters.next().into_iter().flat_map(char::to_lowercase).chain(characters).collect()
}
