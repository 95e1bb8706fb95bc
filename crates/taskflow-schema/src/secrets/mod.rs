//! Finds secrets, so that nothing that is shown holds one.
//!
//! Any text is searched for the shapes of tokens. In a server's or a hook's definition, and in what
//! is made from it, a value's place counts too: under `env`, say, or after `--token`.

mod commands;
mod comparison;
mod files;
mod masked_text;
mod names;
mod outline;
mod places;
mod references;
mod spelled;
mod tokens;

use std::ops::Range;

pub use comparison::Comparison;
pub use files::{FileKind, is_dotenv};
pub use masked_text::{MASK, MaskedText, Restored};
pub(crate) use masked_text::{merged, with_masks};
pub(crate) use names::{is_literal, is_secret_name};
pub(crate) use outline::{Member, Node};
pub(crate) use places::Place;
pub(crate) use spelled::Spelled;
pub(crate) use tokens::credentials;

/// `text` with `***` for each thing that [`find_token`] would find.
pub fn mask(text: &str) -> String {
    with_masks(text, 0..text.len(), &merged(text, credentials(text)))
}

/// Like [`mask`], for text that names a remote. There even a password such as `secret` is real.
pub fn mask_remote(text: &str) -> String {
    let spans = credentials(text).chain(tokens::url_passwords(text));
    with_masks(text, 0..text.len(), &merged(text, spans))
}

/// The place of the first thing in `text` that looks like a credential: a well-known kind of token,
/// a bearer token, a private key, or the password in a URL. A placeholder, as in `user:password@`,
/// is none.
pub fn find_token(text: &str) -> Option<Range<usize>> {
    credentials(text).min_by_key(|span| span.start)
}

/// Whether the command line `text` gives a login, or a value with a secret's name, that no one would
/// write as an example.
pub(crate) fn line_holds_secret(text: &str) -> bool {
    commands::in_line(text).into_iter().any(|span| {
        let (before, value) =
            (text[..span.start].trim_end_matches(['"', '\'', ' ', '=']), &text[span]);
        let mut words = before.rsplit([' ', ';', '"', '\'']).filter(|word| !word.is_empty());
        let (name, flag) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
        let is_login =
            name.ends_with(':') && (flag == "--user" || commands::last_flag_in(flag) == "-u");
        let is_real =
            is_literal(value) && value.len() >= 6 && value.contains(|c: char| c.is_ascii_digit());
        is_real && (is_login || is_secret_name(name))
    })
}

/// Whether `url` holds a password or a token. Here a placeholder counts too, since whoever fetches
/// from the URL sends it as the password.
pub fn url_holds_secret(url: &str) -> bool {
    let authority = url.split_once("://").and_then(|(_, rest)| rest.split('/').next());
    let login = authority.and_then(|authority| authority.rsplit_once('@'));
    login.is_some_and(|(login, _host)| login.contains(':')) || find_token(url).is_some()
}
