//! Finds and masks the strings in a value that may be secret. The module `secrets` decides what a
//! secret looks like.

use super::Value;
use super::print::quote;
use crate::secrets::{self, SECRET_KEYS, is_secret_name};
use crate::{Markdown, Source, VariableName};

/// What the position of a string in a value says about whether it is secret.
#[derive(Clone, Copy, PartialEq)]
enum Position {
    Plain,
    /// Under a key such as `env`, where any value may be a secret.
    UnderSecretKey,
    /// The value of a key, flag or variable with a name such as `API_KEY`.
    SecretName,
}

/// Gives the text to put in the place of a string.
type Change<'a> = dyn FnMut(&str, Position) -> String + 'a;

impl Value {
    /// A copy with `***` for each literal token. Values under `env` or `headers`, or after a flag
    /// such as `--token`, are masked too, unless they are only a variable such as `${TOKEN}`.
    #[must_use]
    pub fn masked(&self) -> Self {
        self.map_strings(Position::Plain, &mut |text, position| match position {
            Position::Plain => secrets::mask(text),
            Position::UnderSecretKey | Position::SecretName if is_variable(text) => text.to_owned(),
            Position::UnderSecretKey | Position::SecretName => "***".to_owned(),
        })
    }

    /// Each string that [`masked`](Self::masked) changes, as a pair of the real and the masked
    /// text.
    pub fn hidden_texts(&self) -> Vec<(String, String)> {
        let pairs = self.texts().into_iter().zip(self.masked().texts());
        pairs.filter(|(real, shown)| real != shown).collect()
    }

    /// Every string in the value, at any depth, in order. Keys are left out.
    pub fn texts(&self) -> Vec<String> {
        let mut texts = Vec::new();
        _ = self.map_text(&mut |text| {
            texts.push(text.to_owned());
            String::new()
        });
        texts
    }

    /// Whether the value holds a known kind of token, or a literal under a name such as `API_KEY`.
    /// [`masked`](Self::masked) hides all that this finds.
    pub fn holds_secret(&self) -> bool {
        let mut found = false;
        self.map_strings(Position::Plain, &mut |text, position| {
            found |= secrets::find_token(text).is_some()
                || (position == Position::SecretName && secrets::is_literal(text));
            String::new()
        });
        found
    }

    /// A copy with each string replaced by `change(string, position)`.
    fn map_strings(&self, position: Position, change: &mut Change<'_>) -> Self {
        match self {
            Self::Object(members) => {
                let members = members.iter().map(|(key, inner)| {
                    let is_scope = SECRET_KEYS.contains(&key.as_str());
                    let position = match inner {
                        Self::Object(_) if is_scope => Position::UnderSecretKey,
                        Self::String(_) if is_secret_name(key) => Position::SecretName,
                        _ => position,
                    };
                    (key.clone(), inner.map_strings(position, change))
                });
                Self::Object(members.collect())
            }
            Self::Array(items) => {
                let previous = std::iter::once(None).chain(items.iter().map(Self::as_str));
                let items = items.iter().zip(previous).map(|(item, previous)| {
                    let follows_flag = previous.is_some_and(is_secret_flag);
                    match item.as_str().and_then(|text| text.split_once('=')) {
                        _ if follows_flag => item.map_strings(Position::SecretName, change),
                        // As in `docker run -e API_KEY=value`.
                        Some((name, value)) if is_secret_name(name) => {
                            assignment(name, value, position, change)
                        }
                        _ => item.map_strings(position, change),
                    }
                });
                items.collect()
            }
            Self::String(text) => match text.split_once('=') {
                Some((flag, value)) if is_secret_flag(flag) => {
                    assignment(flag, value, position, change)
                }
                _ => change(text, position).into(),
            },
            other => other.clone(),
        }
    }
}

impl Source {
    /// The file's text with secrets masked, including those that only their key in JSON or
    /// frontmatter reveals. If the file does not parse, every value after a secret's name is
    /// masked.
    pub fn masked_text(&self) -> String {
        // A shorter secret is replaced only where it is quoted, or it would match inside other
        // words.
        const SHORTEST_BARE: usize = 6;
        let text = self.text();
        let is_json = self.file().to_ascii_lowercase().ends_with(".json")
            || text.trim_start().starts_with('{');
        let keys = || Some(Markdown::parse(self).ok().filter(|_| !is_json)?.frontmatter.into());
        let Some(value) = self.json().ok().or_else(keys) else {
            return secrets::masked(text, 0..text.len(), &secrets::spans_in_settings(text));
        };
        value.hidden_texts().into_iter().fold(secrets::mask(text), |text, (real, shown)| {
            let text = text.replace(&quote(&real), &quote(&shown));
            if real.len() < SHORTEST_BARE { text } else { text.replace(&real, &shown) }
        })
    }
}

fn assignment(name: &str, value: &str, position: Position, change: &mut Change<'_>) -> Value {
    format!("{}={}", change(name, position), change(value, Position::SecretName)).into()
}

fn is_secret_flag(word: &str) -> bool {
    word.starts_with("--") && !word.contains(['=', ' ', '\n']) && is_secret_name(word)
}

fn is_variable(text: &str) -> bool {
    let braced = text.strip_prefix("Bearer ").unwrap_or(text).strip_prefix("${");
    let name = braced.and_then(|rest| rest.strip_suffix('}'));
    name.is_some_and(|name| name.parse::<VariableName>().is_ok())
}
