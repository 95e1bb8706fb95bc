//! What the place of a value says about the secrets in it.

use std::ops::Range;

use super::commands::{Arguments, in_line, in_named, in_variable, shifted};
use super::names::{hints_at_secret, is_name};
use super::outline::{self, Member, Node, Syntax};
use super::references::literal_parts;
use super::tokens::credentials;

/// The keys under which a harness's file, or a prompt's frontmatter, lists servers or hooks.
pub(super) const LIST_KEYS: [&str; 5] =
    ["mcpServers", "mcp_servers", "mcp-servers", "mcp", "hooks"];

/// The keys of a server or hook whose text is for people or models to read.
const PROSE_KEYS: [&str; 9] =
    ["id", "name", "title", "description", "heading", "body", "matcher", "prompt", "statusMessage"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Place {
    /// Outside any server or hook.
    Plain,
    /// The top of a module's file, which may be a server or hook until its `kind` says otherwise.
    Module,
    /// The top of a file in which this key has secrets under it.
    Settings(&'static str),
    /// Among servers, whose keys are names that mean nothing.
    Listed,
    /// In a server or hook.
    Running,
    /// Among environment variables.
    Variables,
    /// Where every value is secret.
    Hidden,
}

impl Place {
    /// Adds the secrets of `members`, which stand here, to `spans`.
    pub(crate) fn search(self, members: &[Member], spans: &mut Vec<Range<usize>>) {
        let (place, mut arguments) = (self.by_kind(members), Arguments::default());
        for (key, node) in members {
            match (key.as_deref(), node) {
                (None, Node::Group(inner)) => place.search(inner, spans),
                (Some(key), Node::Group(inner)) => place.under(key).search(inner, spans),
                (_, Node::Comment(it)) => spans.extend(it.places(place.in_comment(&it.text))),
                (None, Node::Text(it)) if place.runs() => {
                    spans.extend(it.places(arguments.read(&it.text)));
                }
                (key, Node::Text(it)) => {
                    spans.extend(it.places(place.in_text(key.unwrap_or_default(), &it.text)));
                    // A stray quote cuts a command line in two.
                    arguments.pass(it.text.split_whitespace().next_back().unwrap_or_default());
                }
            }
        }
    }

    fn runs(self) -> bool {
        matches!(self, Self::Module | Self::Listed | Self::Running)
    }

    fn by_kind(self, members: &[Member]) -> Self {
        let kind = members.iter().find_map(|member| match member {
            (Some(key), Node::Text(kind)) if key == "kind" => Some(kind.text.as_str()),
            _ => None,
        });
        let others = [
            "section",
            "include",
            "skill",
            "subagent",
            "bundle",
            "permissions",
            "transition",
            "handover",
        ];
        match (self, kind) {
            (Self::Plain | Self::Module, Some("mcp-server" | "hook")) => Self::Running,
            (Self::Module, Some(kind)) if others.contains(&kind) => Self::Plain,
            _ => self,
        }
    }

    /// The place of the object or list under `key`.
    fn under(self, key: &str) -> Self {
        match (self, key.to_ascii_lowercase().as_str()) {
            (Self::Variables | Self::Hidden, _) => Self::Hidden,
            (Self::Listed, _) => Self::Running,
            (Self::Settings("servers"), "servers") => Self::Listed,
            (Self::Settings(secret), _) if key == secret => Self::Variables,
            (_, "hooks") => Self::Running,
            _ if LIST_KEYS.contains(&key) => Self::Listed,
            (Self::Plain | Self::Settings(_), _) => Self::Plain,
            (_, "env" | "environment") => Self::Variables,
            (_, "headers" | "http_headers") => Self::Hidden,
            // Codex lists the names of variables there.
            (_, "env_http_headers") => Self::Plain,
            _ if hints_at_secret(key) => Self::Hidden,
            _ => Self::Running,
        }
    }

    fn in_text(self, key: &str, text: &str) -> Vec<Range<usize>> {
        let mut spans = match self {
            Self::Variables => in_variable(key, text),
            Self::Hidden => literal_parts(text, 0..text.len()),
            // A skill's content is a whole file.
            Self::Plain | Self::Module if key == "content" => in_frontmatter(text, Self::Plain),
            _ if !self.runs() || PROSE_KEYS.contains(&key) => Vec::new(),
            _ if hints_at_secret(key) || ["env", "environment", "headers"].contains(&key) => {
                in_named(text)
            }
            _ => in_line(text),
        };
        spans.extend(credentials(text));
        spans
    }

    /// A comment may be a setting that someone has switched off.
    fn in_comment(self, text: &str) -> Vec<Range<usize>> {
        let setting = text.split_once([':', '=']).and_then(|(name, value)| {
            let name = name.trim().trim_matches(['"', '\'']);
            let value = value.trim_start_matches([' ', '"', '\'']);
            let start = text.len() - value.len();
            let value = value.trim_end_matches([' ', '\r', ',', '"', '\'']);
            let is_note = ["todo", "note", "fixme"].contains(&name.to_ascii_lowercase().as_str());
            (is_name(name) && !is_note).then(|| shifted(self.in_text(name, value), start))
        });
        let is_ordinary = matches!(self, Self::Plain | Self::Settings(_));
        setting.unwrap_or_else(|| if is_ordinary { Vec::new() } else { in_line(text) })
    }
}

/// The secrets in the frontmatter of the Markdown file `text`, even if its fences are amiss.
pub(super) fn in_frontmatter(text: &str, place: Place) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    if let Some(rest) = text.trim_start_matches('\u{feff}').trim_start().strip_prefix("---") {
        let start = text.len() - rest.len();
        let end = rest.find("\n---").map_or(text.len(), |length| start + length);
        place.search(&outline::read(&text[..end], start, Syntax::Yaml), &mut spans);
    }
    spans
}
