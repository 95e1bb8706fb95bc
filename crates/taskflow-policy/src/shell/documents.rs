//! Keeps a here-document in `$(…)` from the parser of words, which would read its quotes and brackets
//! as syntax. That is how agents write a commit's message.

const SYNTAX: [char; 9] = ['\'', '"', '`', '(', ')', '$', '\\', '{', '['];

/// Characters that Unicode sets aside for a program's inner use.
const STAND_INS: [char; 9] = [
    '\u{fdd0}', '\u{fdd1}', '\u{fdd2}', '\u{fdd3}', '\u{fdd4}', '\u{fdd5}', '\u{fdd6}', '\u{fdd7}',
    '\u{fdd8}',
];

/// `word` with stand-ins in what look like here-documents, if it has any.
pub(super) fn hidden(word: &str) -> Option<String> {
    let (mut hidden, mut end) = (String::new(), None);
    for line in word.split_inclusive('\n') {
        match end {
            Some(tag) if line.trim() != tag => hidden.push_str(&swapped(line, SYNTAX, STAND_INS)),
            Some(_) => (hidden, end) = (hidden + line, None),
            None => (hidden, end) = (hidden + line, tag_in(line)),
        }
    }
    (hidden != word).then_some(hidden)
}

/// `text` without stand-ins.
pub(super) fn shown(text: &str) -> String {
    swapped(text, STAND_INS, SYNTAX)
}

fn tag_in(line: &str) -> Option<&str> {
    let after = line.split_once("<<")?.1.trim_start_matches(['-', ' ', '\'', '"', '\\']);
    after
        .split(|c: char| !c.is_alphanumeric() && !"_-.".contains(c))
        .next()
        .filter(|tag| !tag.is_empty())
}

fn swapped(text: &str, from: [char; 9], to: [char; 9]) -> String {
    text.chars().map(|c| from.iter().position(|one| *one == c).map_or(c, |at| to[at])).collect()
}
