//! `${VAR}` and `${VAR:-default}` in the text of an MCP server's config.

use taskflow_schema::VariableName;

/// A stretch of text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Piece<'a> {
    Text(&'a str),
    /// Something that the user must supply.
    Input {
        name: VariableName,
        default: Option<&'a str>,
    },
    /// The project's folder, with the spelling that was used.
    ProjectFolder(&'a str),
    /// Another variable that one harness defines, as it was spelt.
    OfHarness(&'a str),
}

const PROJECT_FOLDER: [&str; 2] = ["CLAUDE_PROJECT_DIR", "workspaceFolder"];
const OF_HARNESS: [&str; 5] = [
    "CLAUDE_PLUGIN_ROOT",
    "CLAUDE_PLUGIN_DATA",
    "workspaceFolderBasename",
    "userHome",
    "pathSeparator",
];

/// Cuts `text` at its variables. Cursor's `${env:VAR}` counts as `${VAR}`; anything else is text.
pub(crate) fn pieces(text: &str) -> Vec<Piece<'_>> {
    let mut pieces = Vec::new();
    let (mut taken, mut searched) = (0, 0);
    while let Some(close) = text[searched..].find('}').map(|at| searched + at) {
        let open = text[searched..close].rfind("${").map(|at| searched + at);
        searched = close + 1;
        if let Some(open) = open
            && let Some(piece) = variable(&text[open..=close])
        {
            pieces.extend((taken < open).then(|| Piece::Text(&text[taken..open])));
            pieces.push(piece);
            taken = searched;
        }
    }
    pieces.extend((taken < text.len()).then(|| Piece::Text(&text[taken..])));
    pieces
}

fn variable(spelling: &str) -> Option<Piece<'_>> {
    let inner = spelling.strip_prefix("${")?.strip_suffix('}')?;
    let (name, default) =
        inner.split_once(":-").map_or((inner, None), |(name, default)| (name, Some(default)));
    let name = name.strip_prefix("env:").unwrap_or(name);
    Some(match name {
        _ if PROJECT_FOLDER.contains(&name) => Piece::ProjectFolder(spelling),
        _ if OF_HARNESS.contains(&name) => Piece::OfHarness(spelling),
        _ => Piece::Input { name: name.parse().ok()?, default },
    })
}

/// `${VAR}` or `${VAR:-default}`.
pub(crate) fn braced(name: &str, default: Option<&str>) -> String {
    default.map_or_else(|| format!("${{{name}}}"), |default| format!("${{{name}:-{default}}}"))
}

/// Each use of an input in `text`, and whether it has a default.
pub(crate) fn inputs_in(text: &str) -> impl Iterator<Item = (VariableName, bool)> {
    pieces(text).into_iter().filter_map(|piece| match piece {
        Piece::Input { name, default } => Some((name, default.is_some())),
        _ => None,
    })
}
