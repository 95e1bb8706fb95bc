//! Spelling suggestions and quoted lists, for messages.

use crate::id::CUSTOM_PREFIX;

/// Longer texts are not typing mistakes, and comparing them costs quadratic time.
const MAX_COMPARED_BYTES: usize = 200;

/// The candidate that `text` is most likely a misspelling of. Case and `custom:` do not count.
pub fn near_miss<T: AsRef<str>>(text: &str, candidates: impl IntoIterator<Item = T>) -> Option<T> {
    let typed = plain(text);
    let scored = candidates.into_iter().filter_map(|it| Some((distance(&typed, it.as_ref())?, it)));
    scored.min_by_key(|(distance, _)| *distance).map(|(_, candidate)| candidate)
}

fn plain(text: &str) -> String {
    text.strip_prefix(CUSTOM_PREFIX).unwrap_or(text).to_lowercase()
}

/// How many slips of the hand turn `candidate` into `typed`, if they are few enough.
fn distance(typed: &str, candidate: &str) -> Option<usize> {
    let (other, tolerance) = (plain(candidate), (typed.len() / 3).clamp(1, 3));
    let comparable =
        typed.len() <= MAX_COMPARED_BYTES && other.len().abs_diff(typed.len()) <= tolerance;
    comparable.then(|| strsim::osa_distance(typed, &other)).filter(|slips| *slips <= tolerance)
}

/// "Did you mean ...?" with the closest of `candidates`, or `otherwise` if none is close.
pub fn did_you_mean<T: AsRef<str>>(
    text: &str,
    candidates: impl IntoIterator<Item = T>,
    otherwise: impl Into<String>,
) -> String {
    match near_miss(text, candidates) {
        Some(candidate) => format!("Did you mean `{}`?", candidate.as_ref()),
        None => otherwise.into(),
    }
}

/// The `items` in backticks, as in "`a`, `b` or `c`" when `conjunction` is "or".
pub fn quoted_list<T: std::fmt::Display>(
    items: impl IntoIterator<Item = T>,
    conjunction: &str,
) -> String {
    join(&mut items.into_iter().map(|item| format!("`{item}`")), conjunction)
}

fn join(quoted: &mut dyn Iterator<Item = String>, conjunction: &str) -> String {
    let quoted: Vec<_> = quoted.collect();
    let [rest @ .., last] = &quoted[..] else { return String::new() };
    if rest.is_empty() { last.clone() } else { format!("{} {conjunction} {last}", rest.join(", ")) }
}
