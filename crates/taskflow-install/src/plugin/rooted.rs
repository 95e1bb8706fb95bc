//! Rewrites a hook's command so that it finds its files under the plugin's root.

use std::collections::BTreeMap;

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
pub(super) type Moves = BTreeMap<ProjectPath, String>;

/// `word`, which no shell will read, with the path that it is taken from the plugin's root.
pub(super) fn word(word: &str, moves: &Moves) -> String {
    let moved = PROJECT_PREFIXES
        .iter()
        .find_map(|prefix| moves.get(&word.strip_prefix(prefix)?.parse::<ProjectPath>().ok()?));
    moved.map_or_else(|| word.to_owned(), |path| format!("{ROOT}/{path}"))
}

/// `command` with each shell word that names a moved file taken from the plugin's root.
pub(super) fn command(command: &str, moves: &Moves) -> String {
    let rewritten = pieces(command).map(|piece| {
        let plain = shlex::split(piece).and_then(|words| <[String; 1]>::try_from(words).ok());
        let moved = plain.map(|[plain]| (word(&plain, moves), plain));
        match moved
            .as_ref()
            .filter(|(new, old)| new != old)
            .and_then(|(new, _)| new.strip_prefix(ROOT))
        {
            Some(path) => format!("\"{ROOT}\"{}", shlex::try_quote(path).unwrap_or_default()),
            None => piece.to_owned(),
        }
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
