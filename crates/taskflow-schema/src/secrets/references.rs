//! Tells the literal parts of a secret value from the references in it, which are never masked.

use std::ops::Range;

const SCHEMES: [&str; 4] = ["bearer ", "basic ", "token ", "bot "];

/// The parts to mask of the secret value at `value` in `text`.
pub(super) fn literal_parts(text: &str, value: Range<usize>) -> Vec<Range<usize>> {
    let (text, whole) = (&text[..value.end], &text[value.clone()]);
    if ["true", "false", "null", "$"].contains(&whole) || is_shell_variable(whole) {
        return Vec::new();
    }
    let has = |scheme: &&str| {
        whole.get(..scheme.len()).is_some_and(|start| start.eq_ignore_ascii_case(scheme))
    };
    let first = value.start + SCHEMES.into_iter().find(has).map_or(0, str::len);
    let (mut parts, mut start, mut at) = (Vec::new(), first, first);
    while let Some(skipped) = text[at..].find(['$', '{', '%', '`']) {
        at += skipped;
        let follows_word = at > start && text[..at].ends_with(char::is_alphanumeric);
        let Some((length, default)) = reference(&text[at..], follows_word) else {
            at += 1;
            continue;
        };
        parts.push(start..at);
        parts.extend(default.map(|default| at + default.start..at + default.end));
        at += length;
        start = at;
    }
    parts.push(start..text.len());
    // What only joins two references, as in `${USER}:${PASS}`, gives nothing away.
    let is_literal = start == first;
    parts.retain(|part| {
        !part.is_empty()
            && (is_literal
                || text[part.clone()].contains(|c: char| c.is_alphanumeric() || c == '*'))
    });
    parts
}

/// The length of the reference that starts `text`, in any harness's or shell's spelling, and the
/// place of its default value.
fn reference(text: &str, follows_word: bool) -> Option<(usize, Option<Range<usize>>)> {
    /// No reference is longer. The limit keeps the search linear.
    const REACH: usize = 1024;
    let text = &text[..text.floor_char_boundary(REACH)];
    let through = |end: &str| text.find(end).map(|at| (at + end.len(), None));
    let name_end = |start: usize| start + text[start..].bytes().take_while(is_in_name).count();
    if text.starts_with("{{") || text.starts_with("${{") {
        through("}}")
    } else if ["{env:", "{file:", "${env:", "${input:"].iter().any(|it| text.starts_with(it)) {
        through("}")
    } else if text.starts_with("$(") {
        text.rfind(')').map(|at| (at + 1, None))
    } else if let Some(rest) = text.strip_prefix('`') {
        rest.find('`').map(|at| (at + 2, None))
    } else if text.starts_with("$env:") {
        Some((name_end("$env:".len()), None))
    } else if text.starts_with("${") {
        let (name, end) = (name_end(2), text.find('}')?);
        let default = text[name..].starts_with(":-").then_some(name + 2..end);
        (name > 2 && (name == end || default.is_some())).then_some((end + 1, default))
    } else {
        // A password may hold a `$` or a `%` too, so only the usual spelling of a name counts.
        let end = name_end(1);
        let name = &text[1..end];
        let is_usual = name.starts_with(|c: char| c.is_ascii_uppercase())
            && !name.contains(char::is_lowercase)
            && !follows_word;
        match text.as_bytes()[0] {
            b'$' => is_usual.then_some((end, None)),
            b'%' => (is_usual && text[end..].starts_with('%')).then_some((end + 1, None)),
            _ => None,
        }
    }
}

/// Whether all of `text` is a script's own variable, such as `$token` or `$1`.
fn is_shell_variable(text: &str) -> bool {
    text.strip_prefix('$').is_some_and(|name| {
        name.len() == 1 || name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_')
    })
}

fn is_in_name(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || *byte == b'_'
}
