//! Which files hold servers and hooks, and how each is read.

use std::ops::Range;

use super::commands::{in_line, shifted};
use super::masked_text::MaskedText;
use super::outline::{self, Node, Syntax};
use super::places::{LIST_KEYS, Place, in_frontmatter};
use super::references::literal_parts;
use super::tokens::credentials;

/// How a file is searched for secrets.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct FileKind(Reading);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Reading {
    Prose,
    Script,
    Dotenv,
    Markdown(Place),
    Data(Syntax, Place),
}

impl FileKind {
    /// Text in which only a token's shape counts.
    pub const PROSE: Self = Self(Reading::Prose);
    /// A hook's script or command line.
    pub const SCRIPT: Self = Self(Reading::Script);
    /// The JSON of one server or hook.
    pub const ENTRY: Self = Self(Reading::Data(Syntax::Json, Place::Running));

    /// That of the file at `path` in a project, a pack or the global project.
    pub fn of(path: &str) -> Self {
        Self::with_top(path, true)
    }

    /// That of the file at `path` in any repository, whose own `modules/` may be anything.
    pub fn in_repository(path: &str) -> Self {
        Self::with_top(path, false)
    }

    fn with_top(path: &str, has_definitions_at_top: bool) -> Self {
        let path = path.to_ascii_lowercase();
        let mut folders: Vec<_> = path.split(['/', '\\']).collect();
        let name = folders.pop().unwrap_or_default();
        // A pack and the global project have their definitions at the top.
        let is_own = |folder: &&str| [".taskflow", "taskflow"].contains(folder);
        let is_module = has_definitions_at_top && folders.first() == Some(&"modules")
            || folders.iter().skip_while(|it| !is_own(it)).any(|it| *it == "modules");
        let place = match name {
            _ if is_module => Place::Module,
            "config.json" if folders.last().map_or(has_definitions_at_top, is_own) => {
                Place::Settings("inputs")
            }
            "settings.json" | "settings.local.json" if folders.last() != Some(&".vscode") => {
                Place::Settings("env")
            }
            _ if name.contains("mcp") => Place::Settings("servers"),
            _ => Place::Plain,
        };
        let is_hook = folders.iter().skip_while(|it| !it.starts_with('.')).any(|it| *it == "hooks");
        Self(match name.rsplit_once('.').map_or("", |(_, extension)| extension) {
            _ if is_dotenv(name) => Reading::Dotenv,
            "json" | "jsonc" => Reading::Data(Syntax::Json, place),
            "toml" => Reading::Data(Syntax::Toml, place),
            "md" | "mdc" => Reading::Markdown(place),
            "txt" => Reading::Prose,
            _ if is_module || is_hook => Reading::Script,
            _ => Reading::Prose,
        })
    }

    /// That of a file that taskflow writes at `path`. A hook's script may lie in any folder.
    pub fn of_written(path: &str) -> Self {
        let is_text = path.split('/').any(|part| part == "skills")
            || [".txt", ".rules"].iter().any(|ending| path.ends_with(ending));
        Some(Self::of(path)).filter(|kind| *kind != Self::PROSE || is_text).unwrap_or(Self::SCRIPT)
    }

    /// `text`, which is all of such a file, with its secrets found.
    pub fn read(self, text: &str) -> MaskedText {
        MaskedText::new(text, self.spans(text))
    }

    pub(crate) fn spans(self, text: &str) -> Vec<Range<usize>> {
        let mut spans = match self.0 {
            Reading::Prose => Vec::new(),
            Reading::Script => in_line(text),
            Reading::Dotenv => in_dotenv(text),
            Reading::Markdown(place) => in_frontmatter(text, place),
            Reading::Data(syntax, place) => in_data(text, syntax, place),
        };
        spans.extend(credentials(text));
        spans
    }
}

/// Whether a file called `name` is the usual place for a project's secret variables.
pub fn is_dotenv(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let is_sample = [".example", ".sample", ".template"].iter().any(|end| name.ends_with(end));
    (name == ".env" || name.starts_with(".env.")) && !is_sample
}

fn in_data(text: &str, syntax: Syntax, place: Place) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    if place != Place::Plain || LIST_KEYS.iter().chain(&["\"hook\""]).any(|it| text.contains(it)) {
        let members = outline::read(text, 0, syntax);
        // After a `}` too many, no value's place can be trusted.
        let is_torn = syntax == Syntax::Json
            && members.iter().filter(|(_, node)| !matches!(node, Node::Comment(_))).count() > 1;
        if is_torn { Place::Running } else { place }.search(&members, &mut spans);
    }
    spans
}

/// Every value. A line with no name continues the value above it.
fn in_dotenv(text: &str) -> Vec<Range<usize>> {
    let (mut spans, mut at) = (Vec::new(), 0);
    for line in text.split_inclusive('\n') {
        let content = line.trim_end();
        let start = match content.split_once('=') {
            Some((name, value)) if !value.trim_matches('=').is_empty() || name.len() < 32 => {
                name.len() + 1
            }
            _ if content.trim_start().starts_with('#') => content.len(),
            _ => 0,
        };
        spans.extend(shifted(literal_parts(content, start..content.len()), at));
        at += line.len();
    }
    spans
}
