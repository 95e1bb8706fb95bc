//! A text with its secrets: how it is shown, and how an edit of what was shown gets them back.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::ops::Range;

/// What is shown in the place of a secret.
pub const MASK: &str = "***";

/// How many words before a mask are compared, to tell which secret it stands for.
const CONTEXT_WORDS: usize = 32;

/// A text and the places of its secrets. No mask takes the place of a line end.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct MaskedText {
    pub(super) real: String,
    pub(super) spans: Vec<Range<usize>>,
}

/// An edited text, with secrets in the place of its masks.
pub struct Restored(MaskedText);

impl MaskedText {
    pub(crate) fn new(text: &str, spans: Vec<Range<usize>>) -> Self {
        Self { real: text.to_owned(), spans: merged(text, spans.into_iter()) }
    }

    /// The text as it is.
    pub fn real(&self) -> &str {
        &self.real
    }

    /// The text with `***` for each secret.
    pub fn shown(&self) -> String {
        with_masks(&self.real, 0..self.real.len(), &self.spans)
    }

    /// What each mask stands for.
    pub fn secrets(&self) -> impl Iterator<Item = &str> {
        self.spans.iter().map(|span| &self.real[span.clone()])
    }

    /// Puts the secrets back in `edited`, a changed copy of what was shown. A mask is known by the
    /// words before it. Gives `None` if one may stand for a secret, and it is not clear for which.
    pub fn restore(&self, edited: &str) -> Option<Restored> {
        if self.spans.is_empty() {
            return Some(Restored(Self::new(edited, Vec::new())));
        }
        let (shown, mut secrets, mut removed, mut added) = (self.shown(), HashMap::new(), 0, 0);
        for span in &self.spans {
            secrets.insert(span.start + added - removed, &self.real[span.clone()]);
            (removed, added) = (removed + span.len(), added + MASK.len());
        }
        let (old, new) = (Mask::all_in(&shown), Mask::all_in(edited));
        let mut by_last_word: HashMap<_, Vec<_>> = HashMap::new();
        for (index, mask) in old.iter().enumerate() {
            by_last_word.entry(mask.after.first()).or_default().push(index);
        }

        let (mut restored, mut at, mut used) = (Self::default(), 0, HashSet::new());
        let mut has_stray = false;
        for (index, mask) in new.iter().enumerate() {
            let candidates = by_last_word.get(&mask.after.first()).map_or(&[][..], Vec::as_slice);
            let likeness = |from: &usize| old[*from].likeness(mask);
            let best = candidates.iter().map(likeness).max();
            let best =
                Vec::from_iter(candidates.iter().filter(|from| Some(likeness(from)) == best));
            let from = match best[..] {
                [only] => Some(*only),
                _ => Some(index).filter(|index| old.len() == new.len() && best.contains(&index)),
            };
            let Some(from) = from.filter(|from| used.insert(old[*from].at)) else {
                is_markdown(edited, mask.at).then_some(())?;
                has_stray = true;
                continue;
            };
            if let Some(secret) = secrets.get(&old[from].at) {
                restored.real += &edited[at..mask.at];
                restored.spans.push(restored.real.len()..restored.real.len() + secret.len());
                restored.real += secret;
                at = mask.at + MASK.len();
            }
        }
        restored.real += &edited[at..];
        (!has_stray || restored.spans.len() == secrets.len()).then_some(Restored(restored))
    }
}

impl Restored {
    /// The text, with its secrets.
    pub fn text(&self) -> &str {
        &self.0.real
    }

    /// Whether `read`, which is this text as it will be read, masks all that was put back.
    pub fn is_masked_in(&self, read: &MaskedText) -> bool {
        self.0.spans.iter().all(|secret| {
            let first = read.spans.partition_point(|span| span.end < secret.end);
            read.spans.get(first).is_some_and(|span| span.start <= secret.start)
        })
    }
}

impl fmt::Debug for MaskedText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.shown().fmt(f)
    }
}

impl fmt::Debug for Restored {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A `***` in a text.
struct Mask<'a> {
    at: usize,
    /// The words that it follows, the nearest first.
    after: Vec<&'a str>,
}

impl<'a> Mask<'a> {
    fn all_in(text: &'a str) -> Vec<Self> {
        let mask =
            |(at, _)| Self { at, after: words_before(text, at).take(CONTEXT_WORDS).collect() };
        text.match_indices(MASK).map(mask).collect()
    }

    fn likeness(&self, other: &Self) -> (usize, bool) {
        let shared = self.after.iter().zip(&other.after).take_while(|(one, other)| one == other);
        (shared.count(), self.after == other.after)
    }
}

pub(super) fn words_before(text: &str, at: usize) -> impl Iterator<Item = &str> {
    let is_gap = |c: char| !c.is_alphanumeric() && !"_-*".contains(c);
    text[..at].rsplit(is_gap).filter(|word| !word.trim_matches('-').is_empty())
}

/// Whether the `***` at `at` marks emphasis, or is a horizontal rule.
fn is_markdown(text: &str, at: usize) -> bool {
    let (before, after) = (&text[..at], &text[at + MASK.len()..]);
    let is_line = before.ends_with('\n') && after.starts_with(['\r', '\n']);
    let ends_words = before.ends_with(|c: char| c.is_alphanumeric() || ".!?".contains(c));
    is_line || ends_words || after.starts_with(char::is_alphanumeric)
}

/// `spans` of `text` in order, joined where they touch, and split at line ends.
pub(crate) fn merged(text: &str, spans: impl Iterator<Item = Range<usize>>) -> Vec<Range<usize>> {
    let mut all: Vec<_> = spans.collect();
    all.sort_by_key(|span| span.start);
    all.dedup_by(|later, earlier| {
        let overlaps = later.start <= earlier.end;
        if overlaps {
            earlier.end = earlier.end.max(later.end);
        }
        overlaps
    });
    let mut lines = Vec::new();
    for span in all {
        let mut at = text.floor_char_boundary(span.start);
        for line in text[at..text.ceil_char_boundary(span.end)].split_inclusive('\n') {
            let start = at + line.len() - line.trim_start().len();
            lines.extend(Some(start..start + line.trim().len()).filter(|it| !it.is_empty()));
            at += line.len();
        }
    }
    lines
}

/// The part `range` of `text`, with `***` for each of `spans` in it.
pub(crate) fn with_masks(text: &str, range: Range<usize>, spans: &[Range<usize>]) -> String {
    with_marks(text, range, spans, &|_| MASK)
}

/// Like [`with_masks`], with what `mark` gives for each span.
pub(super) fn with_marks(
    text: &str,
    range: Range<usize>,
    spans: &[Range<usize>],
    mark: &dyn Fn(&Range<usize>) -> &'static str,
) -> String {
    let mut out = String::new();
    let mut at = range.start;
    let first = spans.partition_point(|span| span.end <= range.start);
    for span in spans[first..].iter().take_while(|span| span.start < range.end) {
        out.push_str(&text[at..span.start.max(at)]);
        out.push_str(mark(span));
        at = span.end.min(range.end);
    }
    out + &text[at..range.end]
}
