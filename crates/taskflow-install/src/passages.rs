//! Which definition wrote which part of a prompt, so that a difference can be traced to it.

use std::ops::Range;

use taskflow_schema::edits::{DiffTag, edits};
use taskflow_schema::{DefinitionId, Origin};

/// One block of a prompt, with one of its authors.
#[derive(Debug, Clone)]
pub(crate) struct Passage {
    pub(crate) author: DefinitionId,
    pub(crate) origin: Origin,
    text: Text,
}

/// A passage's text, without the line ends around it.
#[derive(Debug, Clone)]
enum Text {
    /// This many bytes at the end of its origin's file, which spares a copy of each Markdown body.
    Ending(usize),
    Own(Box<str>),
}

impl Passage {
    pub(crate) fn new(author: DefinitionId, origin: Origin, text: &str) -> Self {
        let text = text.trim_matches('\n');
        let is_ending = whole(&origin).ends_with(text);
        let text = if is_ending { Text::Ending(text.len()) } else { Text::Own(text.into()) };
        Self { author, origin, text }
    }

    pub(crate) fn text(&self) -> &str {
        let whole = whole(&self.origin);
        match &self.text {
            Text::Ending(length) => &whole[whole.len() - length..],
            Text::Own(text) => text,
        }
    }
}

fn whole(origin: &Origin) -> &str {
    origin.source().map_or("", |source| source.text().trim_end_matches('\n'))
}

/// Those of `passages` in `wanted` at which `found` differs from it.
pub(crate) fn differing<'a>(
    passages: &'a [Passage],
    found: &str,
    wanted: &str,
) -> Vec<&'a Passage> {
    let [old, new] = [found, wanted].map(|text| Vec::from_iter(text.split_inclusive('\n')));
    let mut starts = vec![0];
    new.iter().for_each(|line| starts.push(starts[starts.len() - 1] + line.len()));
    let ops = edits(&old, &new);
    let spots = ops.iter().filter(|op| op.tag() != DiffTag::Equal).map(|op| {
        let spot = starts[op.new_range().start]..starts[op.new_range().end];
        if !spot.is_empty() {
            return spot;
        }
        // Lines that only `found` has belong to the text before them, unless they open a paragraph.
        let before = &wanted[..spot.start];
        let opens = before.ends_with("\n\n") && !old[op.old_range().end - 1].trim().is_empty();
        let at = if opens { spot.start } else { before.trim_end().len().saturating_sub(1) };
        at..at + 1
    });
    let spots: Vec<_> = spots.collect();
    let differs = |place: Range<usize>| {
        spots.iter().any(|spot| spot.start < place.end && place.start < spot.end)
    };
    passages.iter().filter(|passage| places(passage.text(), wanted).any(&differs)).collect()
}

/// Where `text` stands in `whole`, on lines of its own.
fn places<'a>(text: &'a str, whole: &'a str) -> impl Iterator<Item = Range<usize>> {
    let places = whole.match_indices(text).map(|(at, text)| at..at + text.len());
    places.filter(|place| {
        (place.start == 0 || whole[..place.start].ends_with('\n'))
            && whole[place.end..].chars().next().is_none_or(|next| next == '\n')
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_body_of_a_file_is_not_copied() {
        let origin = taskflow_schema::Source::new("one.md", "---\n---\nä\nb\n\n").origin();
        let [body, other] = ["ä\nb\n", "\nä\n"]
            .map(|text| Passage::new("module:one".parse().expect("an id"), origin.clone(), text));
        assert!(matches!(body.text, Text::Ending(_)));
        assert_eq!([body.text(), other.text()], ["ä\nb", "ä"]);
    }

    #[test]
    fn a_difference_is_traced_to_the_passage_that_has_it() {
        let passages = [("one", "a\nb"), ("two", "c\nd")].map(|(id, text)| {
            Passage::new(format!("module:{id}").parse().expect("an id"), Origin::default(), text)
        });
        for (found, authors) in [
            ("top\n\na\nb\n\nc\nd\n", ""),
            ("TOP\n\na\nb\n\nc\nd\n", ""),
            ("top\n\na\nB\n\nc\nd\n", "one"),
            ("top\n\na\nb\n\nc\n", "two"),
            ("top\n\na\nb\nnew\n\nc\nd\n", "one"),
            ("top\n\na\nb\n\nnew\n\nc\nd\n", "one"),
            ("top\n\na\nb\n\nnew\nc\nd\n", "two"),
            ("top\n\na\nb\n\nc\nd\nnew\n", "two"),
            ("", "one two"),
        ] {
            let traced = differing(&passages, found, "top\n\na\nb\n\nc\nd\n");
            let traced: Vec<_> = traced.iter().map(|passage| passage.author.as_str()).collect();
            assert_eq!(traced.join(" "), authors, "{found:?}");
        }
    }
}
