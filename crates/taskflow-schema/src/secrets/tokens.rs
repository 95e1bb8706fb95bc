//! Credentials that their shape gives away, in any text.

use std::ops::Range;

use memchr::memmem::find_iter;

use super::names::is_secret_name;
use super::references::literal_parts;

const TOKEN_PREFIXES: [&str; 27] = [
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
    "ASIA",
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
    let all = tokens(text).chain(passwords).chain(private_keys(text)).chain(webhooks(text));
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
        let skipped = escape_at(text, start..end);
        start += if is_marked(&text[start + skipped..end]) { skipped } else { 0 };
        let (before, word) = (&text[..start], &text[start..end]);
        let has_digit = word.contains(|c: char| c.is_ascii_digit());
        let is_bearer = has_digit && ["Bearer ", "bearer "].iter().any(|it| before.ends_with(it));
        let is_token =
            is_marked(word) || is_bearer || has_digit && is_given_as_secret(before, word);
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

fn is_marked(word: &str) -> bool {
    let rest = TOKEN_PREFIXES.iter().find_map(|prefix| word.strip_prefix(prefix));
    // Names in code start like these two kinds, whose tokens are all of a piece.
    let is_name = |rest: &str| {
        ["hf_", "npm_"].iter().any(|it| word.starts_with(it))
            && rest.trim_end_matches('_').contains(['_', '-'])
    };
    word.len() >= 20 && rest.is_some_and(|rest| !is_name(rest))
}

/// How many of the first bytes of `word` may belong to an escape, a colour code or an emphasis.
fn escape_at(text: &str, word: Range<usize>) -> usize {
    let rest = &text[word.clone()];
    match text[..word.start].chars().next_back() {
        Some('\\') => 1,
        Some('%') => 2,
        Some('[' | ';') => rest[..4].find('m').map_or(0, |end| end + 1),
        _ => rest.len() - rest.trim_start_matches('_').len(),
    }
}

/// The lines of each private key in the PEM format. Code that stands between its marks is none.
fn private_keys(text: &str) -> impl Iterator<Item = Range<usize>> {
    const HEADER_END: &str = "PRIVATE KEY-----";
    let bodies = find_iter(text.as_bytes(), HEADER_END).filter_map(|at| {
        let start = at + HEADER_END.len();
        let end = start + text[start..].find("-----")?;
        text[end..].starts_with("-----END").then_some(start..end)
    });
    bodies.flat_map(|body| {
        let (mut spans, mut at, mut is_in_key) = (Vec::new(), body.start, false);
        for line in text[body].split(['\n', '\\']) {
            let is_escaped = text[..at].ends_with('\\') && line.starts_with(['n', 'r']);
            let rest = line[usize::from(is_escaped)..]
                .trim_start_matches([' ', '\t', '"', '\'', '+', '#', '>']);
            let content = rest.trim_end_matches([' ', '\r', '"', '\'', ',', '+']);
            let is_base64 =
                content.bytes().all(|it| it.is_ascii_alphanumeric() || b"+/=".contains(&it));
            is_in_key = is_base64 && (is_in_key || content.len() >= 40);
            let start = at + line.len() - rest.len();
            spans.extend((is_in_key && !content.is_empty()).then(|| start..start + content.len()));
            at += line.len() + 1;
        }
        spans
    })
}

/// The last part of each address of a Slack webhook.
fn webhooks(text: &str) -> impl Iterator<Item = Range<usize>> {
    find_iter(text.as_bytes(), "hooks.slack.com/").filter_map(|at| {
        let length =
            text[at..].bytes().take_while(|it| is_in_word(it) || b"./".contains(it)).count();
        let (path, last) = text[at..at + length].trim_end_matches('.').rsplit_once('/')?;
        let start = at + path.len() + 1;
        (last.len() >= 20).then(|| start..start + last.len())
    })
}

/// The user, and the place of the password, of each `://user:password@`.
fn url_logins(text: &str) -> impl Iterator<Item = (&str, Range<usize>)> {
    find_iter(text.as_bytes(), "://").filter_map(|at| {
        let start = at + "://".len();
        let is_quoted = text[..at].trim_end_matches(char::is_alphanumeric).ends_with('\'');
        let ends =
            |c: char| c.is_whitespace() || matches!(c, '/' | '"' | '`') || is_quoted && c == '\'';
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

/// Whether `before` gives `word` a secret's name, as `api_key=`, `token: "` and `--password ` do.
fn is_given_as_secret(before: &str, word: &str) -> bool {
    let bare = before.trim_end_matches(['"', '\'', ' ']);
    let rest = bare.strip_suffix(['=', ':']);
    let named = rest.unwrap_or(bare).trim_end_matches(['"', '\'', ' ']);
    let lead = named.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || "_-".contains(c));
    let name = named[lead.len()..].to_ascii_lowercase();
    // Most things that are called a key are no secret.
    let is_other_key = name.rsplit(['_', '-']).next() == Some("key")
        && !lead.ends_with(['?', '&'])
        && !["--key", "api", "access", "secret", "private", "auth"]
            .iter()
            .any(|it| name.contains(it));
    // In any spelling but that of a URL or a shell, the word may well be a name in code.
    let pairs = word.as_bytes().windows(2);
    let is_noise = pairs.filter(|it| it[0].is_ascii_digit() != it[1].is_ascii_digit()).count() >= 6;
    let is_given = before.ends_with('=') || is_noise && (rest.is_some() || name.starts_with("--"));
    is_given && is_secret_name(&name) && !is_other_key
}
