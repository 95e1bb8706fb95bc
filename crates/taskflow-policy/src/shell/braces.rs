//! Brace expansion. The parser's own takes exponential time on nested braces, as in JSON.

use super::script::{Flaw, MAX_BYTES};

/// Stand for `{`, `,` and `}` where they are not quoted.
const OPEN: char = '\u{3}';
const COMMA: char = '\u{4}';
const CLOSE: char = '\u{5}';
const MARKS: [(char, char); 3] = [('{', OPEN), (',', COMMA), ('}', CLOSE)];

/// `text`, which is not quoted, ready for [`expanded`].
pub(super) fn marked(text: &str) -> String {
    text.chars().map(|c| MARKS.iter().find(|it| it.0 == c).map_or(c, |it| it.1)).collect()
}

pub(super) fn unmarked(text: &str) -> String {
    text.chars().map(|c| MARKS.iter().find(|it| it.1 == c).map_or(c, |it| it.0)).collect()
}

/// The words that the marked braces in `word` make.
pub(super) fn expanded(word: &str) -> Result<Vec<String>, Flaw> {
    let mut words = vec![String::new()];
    // For each open brace: the words before it, and its choices so far.
    let mut open: Vec<(Vec<String>, Vec<String>)> = Vec::new();
    for stretch in word.split_inclusive([OPEN, COMMA, CLOSE]) {
        let text = stretch.trim_end_matches([OPEN, COMMA, CLOSE]);
        words = product(words, &[text.to_owned()])?;
        match (stretch[text.len()..].chars().next(), open.pop()) {
            (Some(OPEN), outer) => {
                open.extend(outer);
                open.push((std::mem::replace(&mut words, vec![String::new()]), Vec::new()));
            }
            (Some(COMMA), Some((before, mut choices))) => {
                choices.append(&mut std::mem::replace(&mut words, vec![String::new()]));
                open.push((before, choices));
            }
            (Some(CLOSE), Some((before, choices))) if choices.is_empty() => {
                words = product(before, &Vec::from_iter(words.iter().flat_map(|it| ends(it))))?;
            }
            (Some(CLOSE), Some((before, choices))) => {
                words = product(before, &[choices, words].concat())?;
            }
            (_, outer) => {
                open.extend(outer);
                words = product(words, &[unmarked(&stretch[text.len()..])])?;
            }
        }
    }
    Ok(if open.is_empty() { words } else { vec![unmarked(word)] })
}

/// What braces without a comma make of `inside`. The ends of a sequence stand for all of it.
fn ends(inside: &str) -> Vec<String> {
    match inside.split_once("..") {
        Some((first, last)) => vec![first.to_owned(), last.to_owned()],
        None => vec![format!("{{{inside}}}")],
    }
}

fn product(mut starts: Vec<String>, ends: &[String]) -> Result<Vec<String>, Flaw> {
    let size = |words: &[String]| words.iter().map(|word| word.len() + 1).sum::<usize>();
    if size(&starts) * ends.len() + size(ends) * starts.len() > 2 * MAX_BYTES {
        return Err(Flaw::Intricate);
    }
    if let [end] = ends {
        starts.iter_mut().for_each(|start| start.push_str(end));
        return Ok(starts);
    }
    Ok(starts
        .iter()
        .flat_map(|start| ends.iter().map(move |end| format!("{start}{end}")))
        .collect())
}
