//! The errors that JSON and YAML have in common.

use crate::{Code, Diagnostic, Source, limits};

pub(super) fn too_deep(source: &Source, offset: usize) -> Diagnostic {
    let message = format!("the nesting is deeper than the limit of {} levels", limits::NESTING);
    Diagnostic::error(Code::Limit, message).at(source.position(offset)).help("Flatten the value.")
}

pub(super) fn duplicate_key(source: &Source, offset: usize, key: &str) -> Diagnostic {
    Diagnostic::error(Code::DuplicateKey, format!("`{}` is given twice", key.escape_debug()))
        .at(source.location(offset))
        .help("Keep one of the two.")
}

pub(super) fn out_of_range(source: &Source, offset: usize) -> Diagnostic {
    Diagnostic::error(Code::Syntax, "the number is out of range")
        .at(source.location(offset))
        .help("Put it in quotes.")
}

/// Parsers capitalise their messages, and ours start in lower case.
pub(super) fn lower_first(message: &str) -> String {
    let mut characters = message.chars();
    characters.next().into_iter().flat_map(char::to_lowercase).chain(characters).collect()
}
