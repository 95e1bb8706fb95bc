//! Joins edits of lines that are next to each other, which a merge by lines takes for a conflict.

use taskflow_schema::edits::{DiffTag, edits};

/// `base` with the edits of both sides, unless they change the same line, add at the same place or
/// write the same line.
pub(super) fn join_neighbours(base: &[&str], mine: &[&str], theirs: &[&str]) -> Option<String> {
    let [own, other] = [mine, theirs].map(|side| {
        let ops = edits(base, side).into_iter();
        let edits = ops.filter(|op| op.tag() != DiffTag::Equal);
        Vec::from_iter(edits.map(|op| (op.old_range(), &side[op.new_range()])))
    });
    let mut written = own.iter().flat_map(|(_, lines)| *lines).filter(|it| !it.trim().is_empty());
    if written.any(|line| other.iter().any(|(_, lines)| lines.contains(line))) {
        return None;
    }
    let mut edits = [own, other].concat();
    edits.sort_by_key(|(old, _)| (old.start, old.end));
    if edits.windows(2).any(|pair| pair[0].0 == pair[1].0) {
        return None;
    }
    let (mut text, mut at) = (String::new(), 0);
    for (old, lines) in edits {
        text.extend(base.get(at..old.start)?.iter().chain(lines).copied());
        at = old.end;
    }
    Some(text + &base[at..].concat())
}
