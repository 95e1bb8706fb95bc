//! The lines of a diff, masked. The real texts are compared, so that no mask can hide a change.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use super::masked_text::{MASK, MaskedText, with_marks, with_masks, words_before};

const CHANGED: &str = "***(changed)";

/// Two versions of a text. Lines are counted from 0, and are given with their ends.
#[derive(Debug)]
pub struct Comparison {
    old: Side,
    new: Side,
    /// The start of each secret of the new version that has taken the place of another.
    changed: HashSet<usize>,
}

#[derive(Debug)]
struct Side {
    text: MaskedText,
    lines: Vec<Range<usize>>,
}

impl Comparison {
    /// That of `old` and `new`.
    pub fn new(old: MaskedText, new: MaskedText) -> Self {
        let [before, after] = [&old, &new].map(|text| BTreeSet::from_iter(named_secrets(text)));
        let lost: HashSet<_> = before.difference(&after).map(|(name, _)| name).collect();
        let changed = named_secrets(&new).zip(&new.spans);
        let changed =
            changed.filter(|(secret, _)| lost.contains(&secret.0) && !before.contains(secret));
        let changed = changed.map(|(_, span)| span.start).collect();
        Self { old: Side::of(old), new: Side::of(new), changed }
    }

    /// The real lines of the old and of the new version, to be compared.
    pub fn real_lines(&self) -> [Vec<&str>; 2] {
        [&self.old, &self.new].map(|side| side.text.real.split_inclusive('\n').collect())
    }

    /// A line as it is shown, by its number in each version that has it.
    pub fn shown_line(&self, old: Option<usize>, new: Option<usize>) -> String {
        let line = |side: &Side, at: Option<usize>| side.lines.get(at?).cloned();
        let (before, after) = (&self.old.text, &self.new.text);
        match (line(&self.old, old), line(&self.new, new)) {
            (Some(old), None) => with_masks(&before.real, old, &before.spans),
            (None, Some(new)) => with_marks(&after.real, new, &after.spans, &|span| {
                if self.changed.contains(&span.start) { CHANGED } else { MASK }
            }),
            // A change elsewhere may have moved the line into or out of a secret place.
            (Some(old), Some(new)) => Some(with_masks(&before.real, old.clone(), &before.spans))
                .filter(|shown| *shown != before.real[old])
                .unwrap_or_else(|| with_masks(&after.real, new, &after.spans)),
            (None, None) => String::new(),
        }
    }
}

impl Side {
    fn of(text: MaskedText) -> Self {
        let lines = text.real.split_inclusive('\n').scan(0, |at, line| {
            *at += line.len();
            Some(*at - line.len()..*at)
        });
        Self { lines: lines.collect(), text }
    }
}

/// Each secret, after the word before it.
fn named_secrets(text: &MaskedText) -> impl Iterator<Item = (Option<&str>, &str)> {
    text.spans.iter().map(|span| words_before(&text.real, span.start).next()).zip(text.secrets())
}
