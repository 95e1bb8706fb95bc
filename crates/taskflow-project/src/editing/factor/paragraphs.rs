//! Cuts prompts into paragraphs, and finds the runs of them that repeat.

use std::collections::HashMap;
use std::ops::Range;

use indexmap::IndexMap;

/// A shorter text is easier to read in place than through the line that would include it.
const SHORTEST_CHARS: usize = 40;

/// One place where a repeated text stands.
#[derive(Debug, Clone)]
pub(super) struct Occurrence {
    /// The index of the prompt.
    pub(super) prompt: usize,
    pub(super) range: Range<usize>,
}

/// The runs of lines between blank ones. A fenced code block is never cut.
pub(super) fn paragraphs(text: &str) -> Vec<Range<usize>> {
    let (mut found, mut at) = (Vec::<Range<usize>>::new(), 0);
    let (mut fence, mut is_open): (Option<&str>, _) = (None, false);
    for line in text.split_inclusive('\n') {
        let (content, range) = (line.trim(), at..at + line.trim_end_matches('\n').len());
        at += line.len();
        if content.is_empty() {
            is_open &= fence.is_some();
            continue;
        }
        match found.last_mut().filter(|_| is_open) {
            Some(last) => last.end = range.end,
            None => found.push(range),
        }
        is_open = true;
        let marks = &content[..content.len() - content.trim_start_matches(['`', '~']).len()];
        fence = match fence {
            Some(opening) if content == marks && marks.starts_with(opening) => None,
            None if marks.len() >= 3 && !content[marks.len()..].contains('`') => Some(marks),
            unchanged => unchanged,
        };
    }
    found
}

/// Each text that stands in several places, with those places. Paragraphs that always stand
/// together, such as a heading and what follows it, count as one text.
pub(super) fn repeats<'t>(
    prompts: &[&'t str],
    may_move: impl Fn(usize, &str) -> bool,
) -> Vec<(&'t str, Vec<Occurrence>)> {
    let cut: Vec<_> = prompts.iter().map(|text| paragraphs(text)).collect();
    let mut counts: HashMap<&str, usize> = HashMap::new();
    let mut pairs: HashMap<&str, usize> = HashMap::new();
    for (prompt, (text, ranges)) in prompts.iter().zip(&cut).enumerate() {
        let is_movable = |range: &Range<usize>| may_move(prompt, &text[range.clone()]);
        for range in ranges.iter().filter(|range| is_movable(range)) {
            *counts.entry(&text[range.clone()]).or_default() += 1;
        }
        for pair in ranges.windows(2).filter(|pair| pair.iter().all(is_movable)) {
            *pairs.entry(&text[pair[0].start..pair[1].end]).or_default() += 1;
        }
    }

    let mut runs: IndexMap<&str, Vec<Occurrence>> = IndexMap::new();
    for (prompt, (text, ranges)) in prompts.iter().zip(&cut).enumerate() {
        let count = |range: &Range<usize>| {
            let paragraph = &text[range.clone()];
            counts.get(paragraph).filter(|_| may_move(prompt, paragraph)).copied().unwrap_or(0)
        };
        let are_inseparable = |one: &Range<usize>, next: &Range<usize>| {
            let together = pairs.get(&text[one.start..next.end]).copied();
            together == Some(count(one)) && together == Some(count(next))
        };
        for run in ranges.chunk_by(are_inseparable).filter(|run| count(&run[0]) > 1) {
            let range = run[0].start..run[run.len() - 1].end;
            runs.entry(&text[range.clone()]).or_default().push(Occurrence { prompt, range });
        }
    }
    runs.into_iter().filter(|(text, places)| places.len() > 1 && is_worth_a_module(text)).collect()
}

pub(super) fn is_worth_a_module(text: &str) -> bool {
    let prose = text.lines().filter(|line| !line.starts_with('#'));
    prose.flat_map(str::chars).nth(SHORTEST_CHARS - 1).is_some()
}
