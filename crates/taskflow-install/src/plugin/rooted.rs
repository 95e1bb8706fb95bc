//! Rewrites a hook's command so that it finds its files under the plugin's root.

use std::collections::HashMap;

use taskflow_schema::ProjectPath;

const ROOT: &str = "${CLAUDE_PLUGIN_ROOT}";

/// The ways to spell the project's folder before a path, longest first.
const PROJECT_PREFIXES: [&str; 6] = [
    "\"${CLAUDE_PROJECT_DIR}\"/",
    "\"$CLAUDE_PROJECT_DIR\"/",
    "${CLAUDE_PROJECT_DIR}/",
    "$CLAUDE_PROJECT_DIR/",
    "./",
    "",
];

/// Each file's place in a project, and in the plugin.
pub(super) type Moves = HashMap<ProjectPath, String>;

/// If `word` names a moved file, returns its path under the plugin's root, and otherwise `word`.
/// The result is not quoted for a shell.
pub(super) fn word(word: &str, moves: &Moves) -> String {
    let moved = PROJECT_PREFIXES
        .iter()
        .find_map(|prefix| moves.get(&word.strip_prefix(prefix)?.parse::<ProjectPath>().ok()?));
    moved.map_or_else(|| word.to_owned(), |path| format!("{ROOT}/{path}"))
}

/// Replaces each shell word of `command` that names a moved file with its path in the plugin.
pub(super) fn command(command: &str, moves: &Moves) -> String {
    with_words(command, |plain| {
        let moved = Some(word(plain, moves)).filter(|moved| moved != plain)?;
        let path = shlex::try_quote(moved.strip_prefix(ROOT)?).unwrap_or_default();
        Some(format!("\"{ROOT}\"{path}"))
    })
}

/// Whether `word` is a way to write the project's `file`.
pub(crate) fn names(word: &str, file: &ProjectPath) -> bool {
    PROJECT_PREFIXES.iter().any(|prefix| word.strip_prefix(prefix) == Some(file.as_str()))
}

/// Calls `replace` with each shell word of `command`, unquoted, and replaces the word if it returns
/// a text.
pub(crate) fn with_words(command: &str, replace: impl Fn(&str) -> Option<String>) -> String {
    let rewritten = pieces(command).map(|piece| {
        let plain = shlex::split(piece).and_then(|words| <[String; 1]>::try_from(words).ok());
        plain.and_then(|[plain]| replace(&plain)).unwrap_or_else(|| piece.to_owned())
    });
    rewritten.collect()
}

/// The shell words of `command` as they were typed, and each character between them.
fn pieces(mut command: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let (mut quote, mut escaped) = (None, false);
        let ends_word = |c: char| {
            match (c, quote) {
                _ if std::mem::take(&mut escaped) => {}
                ('\\', None | Some('"')) => escaped = true,
                ('"' | '\'', None) => quote = Some(c),
                (_, Some(open)) => quote = quote.filter(|_| c != open),
                (_, None) => return c.is_ascii_whitespace() || ";&|()<>`".contains(c),
            }
            false
        };
        let end = command.find(ends_word).map_or(command.len(), |end| end.max(1));
        let (piece, rest) = command.split_at(end);
        command = rest;
        (!piece.is_empty()).then_some(piece)
    })
}
