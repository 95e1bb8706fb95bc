//! Finds text that may be secret, so that messages and diffs can leave it out.
//!
//! This works on raw text, because a file that does not parse still has its line quoted.

use std::ops::Range;

/// The keys under which every value counts as secret, in JSON and YAML.
pub(crate) const SECRET_KEYS: [&str; 6] =
    ["env", "environment", "headers", "http_headers", "inputs", "auth"];

const TOKEN_PREFIXES: [&str; 18] = [
    "sk-",
    "sk_live_",
    "sk_test_",
    "rk_live_",
    "ghp_",
    "gho_",
    "ghs_",
    "ghu_",
    "github_pat_",
    "glpat-",
    "xoxb-",
    "xoxp-",
    "AKIA",
    "AIza",
    "hf_",
    "npm_",
    "sbp_",
    "eyJ",
];

/// No shorter word is taken for a token.
const MIN_TOKEN_BYTES: usize = 16;

/// What documentation writes where a password goes.
const SAMPLE_PASSWORDS: [&str; 10] = [
    "pass",
    "password",
    "passwd",
    "pw",
    "pwd",
    "mypass",
    "mypassword",
    "secret",
    "token",
    "changeme",
];

/// `text` with `***` for each value under a key such as `env`, and for each literal token.
pub fn mask(text: &str) -> String {
    masked(text, 0..text.len(), &spans(text))
}

/// The place of the first thing in `text` that looks like a credential: a well-known kind of token,
/// a bearer token, or the password in a URL. A placeholder, as in `user:password@`, is none.
pub fn find_token(text: &str) -> Option<Range<usize>> {
    credentials(text).min_by_key(|span| span.start)
}

/// `text` with `***` for each thing that [`find_token`] would find. Unlike [`mask`], this shows
/// `env`, where a variable such as `NODE_OPTIONS` decides what runs.
pub fn mask_tokens(text: &str) -> String {
    masked(text, 0..text.len(), &merged(credentials(text)))
}

/// Whether `url` holds a password or a token. Here a placeholder counts too, since whoever fetches
/// from the URL sends it as the password.
pub fn url_holds_secret(url: &str) -> bool {
    let authority = url.split_once("://").and_then(|(_, rest)| rest.split('/').next());
    let login = authority.and_then(|authority| authority.rsplit_once('@'));
    login.is_some_and(|(login, _host)| login.contains(':')) || find_token(url).is_some()
}

/// Whether `value`, which has a [secret's name](is_secret_name), is the secret itself and not a
/// variable, a placeholder, a switch or a path.
pub(crate) fn is_literal(value: &str) -> bool {
    let lower = value.to_lowercase();
    value.contains(char::is_alphanumeric)
        && !["${", "<", "your", "xxx"].iter().any(|mark| lower.contains(mark))
        && !["$", "~/", "./", "../"].iter().any(|start| value.starts_with(start))
        && !matches!(lower.as_str(), "true" | "false" | "0" | "1")
}

fn credentials(text: &str) -> impl Iterator<Item = Range<usize>> {
    let logins = url_logins(text).filter(|(user, password)| **user != text[password.clone()]);
    let all = tokens(text).chain(logins.map(|(_, password)| password));
    all.filter(|span| !is_placeholder(&text[span.clone()]))
}

/// Whether a variable, header or flag called `name` is likely to hold a credential.
pub(crate) fn is_secret_name(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let endings = ["token", "secret", "password", "passwd", "apikey", "authorization"];
    let last_word = name.rsplit(['_', '-']).next().unwrap_or_default();
    endings.iter().any(|ending| name.ends_with(ending))
        || matches!(last_word, "key" | "pat" | "pass" | "cookie")
}

/// The secret parts of `text`, sorted and disjoint.
fn spans(text: &str) -> Vec<Range<usize>> {
    // Placeholders too: to mask one costs nothing, and it may be a bad password.
    let passwords = url_logins(text).map(|(_, password)| password);
    merged(tokens(text).chain(passwords).chain(scoped_values(text)))
}

/// Like [`spans`], with each value that follows a key or a flag with a secret's name. In prose that
/// would hide too much.
pub(crate) fn spans_in_settings(text: &str) -> Vec<Range<usize>> {
    let names = words(text, 1).filter(|name| is_secret_name(&text[name.clone()]));
    merged(names.filter_map(|name| value_after(text, name)).chain(spans(text)))
}

/// The value in `name: value` or `name=value`, or the item after a flag in a JSON or YAML list.
fn value_after(text: &str, name: Range<usize>) -> Option<Range<usize>> {
    let is_flag = text[name.clone()].starts_with("--");
    let rest = text[name.end..].trim_start_matches(['"', '\'']).trim_start();
    let next_item = || rest.strip_prefix([',', '-']).filter(|_| is_flag);
    let value = rest.strip_prefix([':', '=']).or_else(next_item)?.trim_start();
    let quote = value.chars().next().filter(|first| ['"', '\''].contains(first));
    let value = &value[quote.map_or(0, char::len_utf8)..];
    let mut is_escaped = false;
    let length = value.find(|c: char| {
        let is_end = quote.map_or(",]}\"".contains(c), |quote| c == quote) && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        is_end || matches!(c, '\r' | '\n')
    });
    let (start, value) = (text.len() - value.len(), &value[..length.unwrap_or(value.len())]);
    let is_open = ["", "true", "false"].contains(&value.trim_end())
        || value.trim_start_matches("Bearer ").starts_with("${")
        || quote.is_none() && value.starts_with(['{', '[']);
    (!is_open).then(|| start..start + value.len())
}

fn merged(spans: impl Iterator<Item = Range<usize>>) -> Vec<Range<usize>> {
    let mut all: Vec<_> = spans.collect();
    all.sort_by_key(|span| span.start);
    all.dedup_by(|later, earlier| {
        let overlaps = later.start <= earlier.end;
        if overlaps {
            earlier.end = earlier.end.max(later.end);
        }
        overlaps
    });
    all
}

/// The part `range` of `text`, with `***` for each of `spans` in it.
pub(crate) fn masked(text: &str, range: Range<usize>, spans: &[Range<usize>]) -> String {
    let mut out = String::new();
    let mut at = range.start;
    let first = spans.partition_point(|span| span.end <= range.start);
    for span in spans[first..].iter().take_while(|span| span.start < range.end) {
        out.push_str(&text[at..span.start.max(at)]);
        out.push_str("***");
        at = span.end.min(range.end);
    }
    out + &text[at..range.end]
}

/// The runs of letters, digits, `_` and `-` that have at least `min` bytes, which is not 0.
fn words(text: &str, min: usize) -> impl Iterator<Item = Range<usize>> {
    let in_word = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-');
    let (bytes, mut at) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        // Looking from the far end of the window skips most bytes of prose.
        while let Some(gap) = bytes.get(at..at + min)?.iter().rposition(|byte| !in_word(byte)) {
            at += gap + 1;
        }
        let start = at;
        at += bytes[start..].iter().take_while(|byte| in_word(byte)).count();
        Some(start..at)
    })
}

fn tokens(text: &str) -> impl Iterator<Item = Range<usize>> {
    words(text, MIN_TOKEN_BYTES).filter(move |span| {
        let (before, word) = (&text[..span.start], &text[span.clone()]);
        let random = word.bytes().any(|byte| byte.is_ascii_digit());
        let marked = |prefix: &&str| word.starts_with(prefix) && word.len() >= 20;
        let long_prefix = |prefix: &&str| prefix.len() > 3 && *prefix != "npm_" && marked(prefix);
        if random {
            before.ends_with("Bearer ")
                || is_assigned_secret(before)
                || TOKEN_PREFIXES.iter().any(marked)
        } else {
            word.len() >= 20 && TOKEN_PREFIXES.iter().any(long_prefix)
        }
    })
}

/// The user, and the place of the password, of each `://user:password@`.
fn url_logins(text: &str) -> impl Iterator<Item = (&str, Range<usize>)> {
    memchr::memmem::find_iter(text.as_bytes(), "://").filter_map(|at| {
        let start = at + "://".len();
        let ends = |c: char| c.is_whitespace() || matches!(c, '/' | '"' | '`' | ',');
        let (login, _host) = text[start..].split(ends).next()?.rsplit_once('@')?;
        let (user, password) = login.split_once(':')?;
        let is_variable =
            password.starts_with('$') || user.contains("${") && password.contains('$');
        (!password.is_empty() && !is_variable)
            .then(|| (user, start + user.len() + 1..start + login.len()))
    })
}

fn is_placeholder(secret: &str) -> bool {
    let secret = secret.to_ascii_lowercase();
    let last_word = secret.rsplit(['_', '-']).next().unwrap_or_default();
    SAMPLE_PASSWORDS.contains(&last_word)
        || secret.starts_with(['<', '[', '{', '*', '.'])
        || secret.bytes().all(|byte| byte == b'x')
        || ["xxxxx", "example", "your"].iter().any(|mark| secret.contains(mark))
}

/// Whether `before` ends with something like `api_key=`, as in a URL's query or a flag.
fn is_assigned_secret(before: &str) -> bool {
    let Some(rest) = before.strip_suffix('=') else { return false };
    rest.rsplit(|c: char| !c.is_alphanumeric()).next().is_some_and(is_secret_name)
}

fn scoped_values(text: &str) -> Vec<Range<usize>> {
    let mut values = Vec::new();
    let mut covered = 0;
    for key in words(text, 1).filter(|span| SECRET_KEYS.contains(&&text[span.clone()])) {
        let after_key = text[key.end..].trim_start_matches(['"', '\'', ' ', '\t']);
        let Some(rest) = after_key.strip_prefix(':').filter(|_| key.start >= covered) else {
            continue;
        };
        let start = text.len() - rest.len();
        if rest.trim_start().starts_with('{') {
            covered = braced_values(text, start, &mut values);
        } else if rest.trim_start_matches([' ', '\r']).starts_with('\n') {
            let line_start = text[..key.start].rfind('\n').map_or(0, |at| at + 1);
            covered = indented_values(text, start, key.start - line_start, &mut values);
        }
    }
    values
}

/// Collects everything but the keys of the object that follows `start`, and gives its end.
fn braced_values(text: &str, start: usize, values: &mut Vec<Range<usize>>) -> usize {
    let bytes = text.as_bytes();
    let (mut at, mut depth) = (start, 0_usize);
    while let Some(&byte) = bytes.get(at) {
        let from = at;
        at += 1;
        match byte {
            b'{' => depth += 1,
            b'}' if depth <= 1 => break,
            b'}' => depth -= 1,
            b':' | b',' | b' ' | b'\t' | b'\r' | b'\n' => {}
            b'"' | b'\'' => {
                while bytes.get(at).is_some_and(|next| *next != byte && *next != b'\n') {
                    at += if bytes[at] == b'\\' { 2 } else { 1 };
                }
                let end = at.min(bytes.len());
                at = (end + 1).min(bytes.len());
                if !text[at..].trim_start_matches(' ').starts_with(':') {
                    values.push(from + 1..end);
                }
            }
            _ => {
                at += bytes[at..].iter().take_while(|next| !b":,{} \t\r\n".contains(next)).count();
                if !text[at..].starts_with(": ") {
                    values.push(from..at);
                }
            }
        }
    }
    at
}

/// Collects the values of the YAML lines after `start` that are indented by more than `indent`.
fn indented_values(
    text: &str,
    start: usize,
    indent: usize,
    values: &mut Vec<Range<usize>>,
) -> usize {
    let mut at = start;
    for line in text[start..].split_inclusive('\n') {
        let content = line.trim();
        let depth = line.len() - line.trim_start().len();
        if !content.is_empty() {
            if depth <= indent {
                break;
            }
            let skipped = content.find(": ").map_or(0, |colon| colon + 2);
            values.push(at + depth + skipped..at + depth + content.len());
        }
        at += line.len();
    }
    at
}
