//! Text without its quotes and escapes, which remembers where it was written.

use std::ops::Range;

#[derive(Debug, Default)]
pub(crate) struct Spelled {
    pub(super) text: String,
    /// Each run's start in `text`, and the place of its spelling.
    runs: Vec<(usize, Range<usize>)>,
}

impl Spelled {
    /// `text`, which is written as it is, from `start` on.
    pub(crate) fn verbatim(text: &str, start: usize) -> Self {
        Self { text: text.to_owned(), runs: vec![(0, start..start + text.len())] }
    }

    /// Adds `text`, which is spelled at `place`.
    pub(super) fn push(&mut self, text: &str, place: Range<usize>) {
        match self.runs.last_mut() {
            Some((start, last))
                if last.end == place.start
                    && last.len() == self.text.len() - *start
                    && place.len() == text.len() =>
            {
                last.end = place.end;
            }
            _ => self.runs.push((self.text.len(), place)),
        }
        self.text += text;
    }

    /// Where each of `parts` of the text is spelled.
    pub(super) fn places(&self, parts: Vec<Range<usize>>) -> impl Iterator<Item = Range<usize>> {
        let parts = parts.into_iter().filter(|part| !part.is_empty());
        parts.map(|part| self.place_of(part.start).start..self.place_of(part.end - 1).end)
    }

    fn place_of(&self, byte: usize) -> Range<usize> {
        let index = self.runs.partition_point(|(start, _)| *start <= byte) - 1;
        let (start, place) = &self.runs[index];
        let end = self.runs.get(index + 1).map_or(self.text.len(), |(next, _)| *next);
        let at = place.start + byte - start;
        if place.len() == end - start { at..at + 1 } else { place.clone() }
    }
}
