//! Unified diffs, with secrets masked.

use std::ops::Range;

use taskflow_schema::edits::{DiffOp, edits, group_diff_ops};
use taskflow_schema::secrets::{Comparison, FileKind, MaskedText};

const CONTEXT_LINES: usize = 3;

/// A unified diff of two texts under their `labels`, with tokens masked.
pub fn unified_diff(before: &str, after: &str, labels: [&str; 2]) -> String {
    masked_diff(FileKind::PROSE.read(before), FileKind::PROSE.read(after), labels)
}

/// A unified diff of two texts under their `labels`, with their secrets masked. A line whose secret
/// has changed is a changed line.
pub fn masked_diff(before: MaskedText, after: MaskedText, labels: [&str; 2]) -> String {
    let comparison = Comparison::new(before, after);
    let [before, after] = comparison.real_lines();
    let mut text = String::new();
    for hunk in group_diff_ops(edits(&before, &after), CONTEXT_LINES) {
        text += &format!(
            "@@ -{} +{} @@\n",
            span(&hunk, DiffOp::old_range),
            span(&hunk, DiffOp::new_range)
        );
        for line in hunk.iter().flat_map(|edit| edit.iter_changes(&before, &after)) {
            let is_ended = line.value().ends_with('\n');
            let end = if is_ended { "" } else { "\n\\ No newline at end of file\n" };
            let shown = comparison.shown_line(line.old_index(), line.new_index());
            text += &format!("{}{shown}{end}", line.tag());
        }
    }
    if text.is_empty() { text } else { format!("--- {}\n+++ {}\n{text}", labels[0], labels[1]) }
}

/// The lines that `hunk` has on one side, as its header gives them.
fn span(hunk: &[DiffOp], side: fn(&DiffOp) -> Range<usize>) -> String {
    let start = hunk.first().map_or(0, |edit| side(edit).start);
    match hunk.iter().map(|edit| side(edit).len()).sum::<usize>() {
        0 => format!("{start},0"),
        1 => format!("{}", start + 1),
        count => format!("{},{count}", start + 1),
    }
}
