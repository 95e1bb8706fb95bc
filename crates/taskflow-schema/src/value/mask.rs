//! Values as they may be shown.

use super::Value;
use crate::{VariableName, secrets};

impl Value {
    /// A copy with `***` for each literal token, and for each value under `env` or `headers`, or
    /// after a flag such as `--token`, that is more than a variable.
    #[must_use]
    #[doc(hidden)]
    pub fn masked(&self) -> Self {
        match self {
            Self::Object(members) => {
                let members = members.iter().map(|(key, inner)| {
                    let is_secret = match inner {
                        Self::Object(_) => secrets::SECRET_KEYS.contains(&key.as_str()),
                        Self::String(_) => secrets::is_secret_name(key),
                        _ => false,
                    };
                    (key.clone(), inner.masked_or_hidden(is_secret))
                });
                Self::Object(members.collect())
            }
            Self::Array(items) => {
                let before = std::iter::once(None).chain(items.iter().map(Self::as_str));
                let pairs = items.iter().zip(before);
                pairs
                    .map(|(item, before)| item.masked_or_hidden(before.is_some_and(is_secret_flag)))
                    .collect()
            }
            Self::String(text) => match text.split_once('=') {
                Some((flag, value)) if is_secret_flag(flag) => {
                    format!("{flag}={}", hide(value)).into()
                }
                _ => secrets::mask(text).into(),
            },
            other => other.clone(),
        }
    }

    fn masked_or_hidden(&self, is_secret: bool) -> Self {
        if is_secret { self.map_text(&mut hide) } else { self.masked() }
    }
}

fn is_secret_flag(word: &str) -> bool {
    word.starts_with("--") && !word.contains(['=', ' ', '\n']) && secrets::is_secret_name(word)
}

fn hide(text: &str) -> String {
    let braced = text.strip_prefix("Bearer ").unwrap_or(text).strip_prefix("${");
    let name = braced.and_then(|rest| rest.strip_suffix('}'));
    let is_variable = name.is_some_and(|name| name.parse::<VariableName>().is_ok());
    if is_variable { text } else { "***" }.to_owned()
}
