//! Credentials that their shape gives away, in any text.

use std::ops::Range;

use memchr::memmem::find_iter;

use super::names::is_secret_name;
use super::references::literal_parts;

const TOKEN_PREFIXES: [&str; 26] = [
    "sk-",
    "sk_live_",
    "sk_test_",
    "rk_live_",
    "whsec_",
    "ghp_",
    "gho_",
    "ghr_",
    "ghs_",
    "ghu_",
    "github_pat_",
    "glpat-",
    "xapp-",
    "xoxb-",
    "xoxp-",
    "AKIA",
    "AIza",
    "hf_",
    "npm_",
    "pypi-AgE",
    "sbp_",
    "dop_v1_",
    "lin_api_",
    "ntn_",
    "shpat_",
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

/// The place of each credential in `text`, in no order.
pub(crate) fn credentials(text: &str) -> impl Iterator<Item = Range<usize>> {
    let passwords = url_logins(text).filter(|(user, password)| {
        let password = &text[password.clone()];
        *user != password && !password.starts_with('$')
    });
    let passwords = passwords.flat_map(|(_, password)| literal_parts(text, password));
    let all = tokens(text).chain(passwords).chain(private_keys(text));
    all.filter(|span| !is_placeholder(&text[span.clone()]))
}

/// The place of each URL's password, even of one that looks like a placeholder.
pub(super) fn url_passwords(text: &str) -> impl Iterator<Item = Range<usize>> {
    url_logins(text).flat_map(|(_, password)| literal_parts(text, password))
}

/// The runs of letters, digits, `_` and `-` that have at least `min` bytes, which is not 0.
pub(super) fn words(text: &str, min: usize) -> impl Iterator<Item = Range<usize>> {
    let (bytes, mut at) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        // Looking from the far end of the window skips most bytes of prose.
        while let Some(gap) = bytes.get(at..at + min)?.iter().rposition(|byte| !is_in_word(byte)) {
            at += gap + 1;
        }
        let start = at;
        at += bytes[start..].iter().take_while(|byte| is_in_word(byte)).count();
        Some(start..at)
    })
}

/// Whether `word` was drawn by chance, and not put together from words and numbers as an id is.
pub(super) fn is_random(word: &str) -> bool {
    word.split(['_', '-']).any(|run| {
        let has_digit = run.contains(|c: char| c.is_ascii_digit());
        run.len() >= 10 && has_digit || run.len() >= 20
    })
}

fn is_in_word(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-')
}

fn tokens(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut covered = 0;
    words(text, MIN_TOKEN_BYTES).filter_map(move |Range { mut start, end }| {
        let follows_escape =
            text[..start].ends_with('\\') && b"nrt".contains(&text.as_bytes()[start]);
        let is_marked = |word: &str| {
            word.len() >= 20 && TOKEN_PREFIXES.iter().any(|prefix| word.starts_with(prefix))
        };
        start += usize::from(follows_escape && is_marked(&text[start + 1..end]));
        let (before, word) = (&text[..start], &text[start..end]);
        let has_digit = word.contains(|c: char| c.is_ascii_digit());
        let is_bearer = has_digit && before.ends_with("Bearer ");
        let is_token = is_marked(word) || is_bearer || has_digit && is_assigned_secret(before);
        if start < covered || !is_token || !is_random(word) {
            return None;
        }
        // These two kinds go on past a dot or a slash.
        let more = match is_bearer || word.starts_with("eyJ") {
            true => {
                text[end..].bytes().take_while(|it| is_in_word(it) || b"./+=".contains(it)).count()
            }
            false => 0,
        };
        covered = end + text[end..end + more].trim_end_matches('.').len();
        Some(start..covered)
    })
}

/// The body of each private key in the PEM format.
fn private_keys(text: &str) -> impl Iterator<Item = Range<usize>> {
    const HEADER_END: &str = "PRIVATE KEY-----";
    find_iter(text.as_bytes(), HEADER_END).filter_map(|at| {
        let start = at + HEADER_END.len();
        let length = text[start..].find("-----")?;
        let body = &text[start..start + length];
        let is_key = text[start + length..].starts_with("-----END")
            && body.split(['\n', '\\']).any(|line| line.len() >= 40 && !line.trim().contains(' '));
        is_key.then_some(start..start + length)
    })
}

/// The user, and the place of the password, of each `://user:password@`.
fn url_logins(text: &str) -> impl Iterator<Item = (&str, Range<usize>)> {
    find_iter(text.as_bytes(), "://").filter_map(|at| {
        let start = at + "://".len();
        let ends = |c: char| c.is_whitespace() || matches!(c, '/' | '"' | '`');
        let (login, _host) = text[start..].split(ends).next()?.rsplit_once('@')?;
        // A colon in braces is part of a reference, as in `${USER:-me}`.
        let mut is_braced = false;
        let (user, password) = login.split_once(|c| {
            is_braced = c == '{' || is_braced && c != '}';
            c == ':' && !is_braced
        })?;
        // As in `http://host:80,ann@example.com`.
        let is_list = user.contains(',')
            || password.split_once(',').is_some_and(|(port, _)| port.parse::<u16>().is_ok());
        (!is_list).then(|| (user, start + user.len() + 1..start + login.len()))
    })
}

fn is_placeholder(secret: &str) -> bool {
    let secret = secret.to_ascii_lowercase();
    let last_word = secret.rsplit(['_', '-']).next().unwrap_or_default();
    SAMPLE_PASSWORDS.contains(&last_word)
        || secret.starts_with(['<', '[', '{', '*', '.', '…'])
        || secret == "%s"
        || secret.bytes().all(|byte| byte == b'x')
        || ["xxxxx", "example", "your"].iter().any(|mark| secret.contains(mark))
}

/// Whether `before` ends with something like `api_key=`, as in a URL's query or a flag.
fn is_assigned_secret(before: &str) -> bool {
    let Some(rest) = before.strip_suffix('=') else { return false };
    rest.rsplit(|c: char| !c.is_alphanumeric()).next().is_some_and(is_secret_name)
}
