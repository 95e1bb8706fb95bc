//! Two versions of a text as the rows of a diff, with the changed words marked.

use serde::Serialize;
use taskflow_schema::edits::{DiffTag, edits};
use taskflow_schema::secrets::Comparison;

use super::text::sign_for;

const CONTEXT_LINES: usize = 3;

/// The words of a longer run of changed lines are not compared.
const MAX_WORDS: usize = 2000;

/// A row of a diff. Lines are counted from 1.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Row {
    /// A line, which is added if it has no `old` number, and removed if it has no `new` one.
    Line {
        /// Its number in the old version.
        old: Option<usize>,
        /// Its number in the new version.
        new: Option<usize>,
        /// Its text.
        pieces: Vec<Piece>,
    },
    /// Unchanged lines that are left out.
    Gap {
        /// The first of them, in the new version.
        first: usize,
        /// The last.
        last: usize,
    },
}

/// A part of a line.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Piece {
    /// Its text.
    pub text: String,
    /// Whether it is what differs from the line that this one replaces, or is replaced by.
    pub is_changed: bool,
    /// Whether the text names something that cannot be seen, such as `CR`.
    pub is_sign: bool,
}

/// The changed lines with some around them. `opened` are more lines of the new version to show, and
/// `hide` has the last word on each line's text.
pub(super) fn rows(
    comparison: &Comparison,
    opened: &[[usize; 2]],
    hide: &dyn Fn(String) -> String,
) -> Vec<Row> {
    let [old, new] = comparison.real_lines();
    let mut ended = old.iter().chain(&new).filter(|line| line.ends_with('\n'));
    // Where every line had and has CRLF, a sign on each would say nothing.
    let is_all_crlf = !old.is_empty() && ended.all(|line| line.ends_with("\r\n"));
    let text = |old, new| {
        let line = hide(comparison.shown_line(old, new));
        match line.strip_suffix("\r\n").filter(|_| is_all_crlf || old.and(new).is_some()) {
            Some(start) => format!("{start}\n"),
            None => line,
        }
    };
    let line = |old: Option<usize>, new: Option<usize>, pieces| Row::Line {
        old: old.map(|at| at + 1),
        new: new.map(|at| at + 1),
        pieces,
    };
    let (edits, mut rows) = (edits(&old, &new), Vec::new());
    for (index, edit) in edits.iter().enumerate() {
        let (tag, before, after) = edit.as_tag_tuple();
        if tag != DiffTag::Equal {
            let removed: Vec<_> = before.clone().map(|at| text(Some(at), None)).collect();
            let added: Vec<_> = after.clone().map(|at| text(None, Some(at))).collect();
            let [removed, added] = marked(&removed, &added);
            rows.extend(before.zip(removed).map(|(at, pieces)| line(Some(at), None, pieces)));
            rows.extend(after.zip(added).map(|(at, pieces)| line(None, Some(at), pieces)));
            continue;
        }
        let is_shown = |at: usize| {
            index > 0 && at < after.start + CONTEXT_LINES
                || index + 1 < edits.len() && at + CONTEXT_LINES >= after.end
                || opened.iter().any(|[first, last]| (*first..=*last).contains(&(at + 1)))
        };
        for (old, new) in before.zip(after.clone()) {
            if is_shown(new) {
                let text = text(Some(old), Some(new));
                rows.push(line(Some(old), Some(new), pieces([(text.as_str(), false)])));
            } else if let Some(Row::Gap { last, .. }) = rows.last_mut() {
                *last = new + 1;
            } else {
                rows.push(Row::Gap { first: new + 1, last: new + 1 });
            }
        }
    }
    rows
}

/// The pieces of each line of a run that replaces another.
fn marked(removed: &[String], added: &[String]) -> [Vec<Vec<Piece>>; 2] {
    let sides = [removed, added].map(|lines| lines.iter().map(|it| words(it)).collect::<Vec<_>>());
    let [old, new] = sides.each_ref().map(|lines| lines.concat());
    let mut marks = [vec![false; old.len()], vec![false; new.len()]];
    if old.len().min(new.len()) > 0 && old.len().max(new.len()) <= MAX_WORDS {
        let weight = |words: &[&str]| words.iter().map(|word| word.trim().len()).sum::<usize>();
        let mut kept = 0;
        for (tag, before, after) in edits(&old, &new).iter().map(|edit| edit.as_tag_tuple()) {
            if tag == DiffTag::Equal {
                kept += weight(&old[before]);
            } else {
                marks[0][before].fill(true);
                marks[1][after].fill(true);
            }
        }
        // In lines that have little in common, marks would only be noise.
        if kept * 3 < weight(&old).min(weight(&new)) {
            marks.iter_mut().for_each(|marks| marks.fill(false));
        }
    }
    [0, 1].map(|side| {
        let mut marks = marks[side].iter().copied();
        sides[side].iter().map(|line| pieces(line.iter().copied().zip(&mut marks))).collect()
    })
}

/// Each run of letters and digits, and each other character.
fn words(mut line: &str) -> Vec<&str> {
    let is_letter = |character: char| character.is_alphanumeric() || character == '_';
    let mut words = Vec::new();
    while let Some(first) = line.chars().next() {
        let end = line.find(|it| !is_letter(it)).unwrap_or(line.len()).max(first.len_utf8());
        words.push(&line[..end]);
        line = &line[end..];
    }
    words
}

/// Joins the words of a line, each of which says whether it has changed.
fn pieces<'a>(words: impl IntoIterator<Item = (&'a str, bool)>) -> Vec<Piece> {
    let mut pieces: Vec<Piece> = Vec::new();
    for (word, is_changed) in words {
        for character in word.chars() {
            match (sign_for(character), pieces.last_mut()) {
                _ if character == '\n' => return pieces,
                (Some(text), _) => pieces.push(Piece { text, is_changed, is_sign: true }),
                (None, Some(last)) if !last.is_sign && last.is_changed == is_changed => {
                    last.text.push(character);
                }
                (None, _) => {
                    pieces.push(Piece { text: character.into(), is_changed, is_sign: false })
                }
            }
        }
    }
    pieces.push(Piece { text: "no final newline".to_owned(), is_changed: false, is_sign: true });
    pieces
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};
    use taskflow_schema::secrets::FileKind;

    use super::super::text::decode;
    use super::*;

    /// A changed piece is in `[]`, and a sign in `<>`.
    fn drawn(path: &str, old: &[u8], new: &[u8], opened: &[[usize; 2]]) -> String {
        let [old, new] = [old, new].map(|bytes| FileKind::of(path).read(&decode(bytes)));
        let rows = rows(&Comparison::new(old, new), opened, &|line| line);
        let piece = |Piece { text, is_changed, is_sign }: &Piece| {
            let text = if *is_sign { format!("<{text}>") } else { text.clone() };
            if *is_changed { format!("[{text}]") } else { text }
        };
        let rows = rows.iter().map(|row| match row {
            Row::Gap { first, last } => format!("{first}..{last}"),
            Row::Line { old, new, pieces } => {
                let sign = old.map_or("+", |_| new.map_or("-", |_| "="));
                format!(
                    "{sign}{} {}",
                    new.or(*old).unwrap(),
                    String::from_iter(pieces.iter().map(piece))
                )
            }
        });
        rows.collect::<Vec<_>>().join("|")
    }

    #[test]
    fn each_kind_of_change_can_be_seen() {
        let cases: [(&[u8], &[u8], &str); 10] = [
            (b"let a = one();\n", b"let a = two();\n", "-1 let a = [one]();|+1 let a = [two]();"),
            (b"first\n", b"quite other\n", "-1 first|+1 quite other"),
            (b"a\n", b"a \n", "-1 a|+1 a[ ]"),
            (b"\ta\n", b" a\n", "-1 [\t]a|+1 [ ]a"),
            (b"a\n", b"a\r\n", "-1 a|+1 a[<CR>]"),
            (b"a b\r\n", b"a c\r\n", "-1 a [b]|+1 a [c]"),
            (b"a\n", b"a", "-1 a|+1 a<no final newline>"),
            (b"caf\xE9\n", b"caf\xE8\n", "-1 caf[<0xE9>]|+1 caf[<0xE8>]"),
            (b"a\n", "\u{feff}a\u{202e}\n".as_bytes(), "-1 a|+1 [<BOM>]a[<U+202E>]"),
            (b"", b"a\n\n", "+1 a|+2 "),
        ];
        for (old, new, expected) in cases {
            assert_eq!(drawn("a.txt", old, new, &[]), expected);
        }
    }

    #[test]
    fn far_lines_are_left_out_until_they_are_opened() {
        let (old, new) = (b"a\nb\nc\nd\ne\nf\n", b"a\nb\nc\nd\ne\nf\ng\n");
        assert_eq!(drawn("a", old, new, &[]), "1..3|=4 d|=5 e|=6 f|+7 g");
        assert_eq!(drawn("a", old, new, &[[2, 2]]), "1..1|=2 b|3..3|=4 d|=5 e|=6 f|+7 g");
    }

    #[test]
    fn a_secret_that_has_changed_shows_as_changed_and_stays_masked() {
        let rows = drawn(".env", b"A=one\nB=two\n", b"A=one\nB=three\n", &[]);
        assert_eq!(rows, "=1 A=***|-2 B=***|+2 B=***[(changed)]");
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(25), failure_persistence: None, ..Config::default() })]

        #[test]
        fn the_rows_hold_both_versions(old in "([ab ]{0,4}\n){0,9}", new in "([ab ]{0,4}\n){0,9}") {
            let [before, after] = [&old, &new].map(|text| FileKind::PROSE.read(text));
            let mut found = [String::new(), String::new()];
            for row in rows(&Comparison::new(before, after), &[[1, 9]], &|line| line) {
                let Row::Line { old, new, pieces } = row else { panic!("every line is opened") };
                for (text, number) in found.iter_mut().zip([old, new]).filter(|it| it.1.is_some()) {
                    text.extend(pieces.iter().map(|piece| piece.text.as_str()).chain(["\n"]));
                    prop_assert_eq!(Some(text.lines().count()), number);
                }
            }
            prop_assert_eq!(found, [old, new]);
        }
    }
}
