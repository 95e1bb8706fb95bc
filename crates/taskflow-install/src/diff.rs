//! Unified diffs. They do not use `similar::TextDiff`, because that picks its algorithm at run time
//! and so compiles each of them many times over.

use similar::algorithms::{Capture, Compact, IdentifyDistinct, Replace, myers};
use similar::udiff::UnifiedHunkHeader;
use similar::{DiffableStr, group_diff_ops};
use taskflow_schema::secrets;

const CONTEXT_LINES: usize = 3;

/// A unified diff of two texts under their `labels`, with secrets masked.
pub fn unified_diff(before: &str, after: &str, labels: [&str; 2]) -> String {
    let [before, after] = [before, after].map(secrets::mask);
    let (before, after) = (before.tokenize_lines(), after.tokenize_lines());
    let ids = IdentifyDistinct::<u32>::new(&before, 0..before.len(), &after, 0..after.len());
    let (old, new) = (ids.old_lookup(), ids.new_lookup());
    let mut edits = Compact::new(Replace::new(Capture::new()), old, new);
    let Ok(()) = myers::diff(&mut edits, old, ids.old_range(), new, ids.new_range());

    let mut text = String::new();
    for hunk in group_diff_ops(edits.into_inner().into_inner().into_ops(), CONTEXT_LINES) {
        text += &format!("{}\n", UnifiedHunkHeader::new(&hunk));
        for line in hunk.iter().flat_map(|edit| edit.iter_changes(&before, &after)) {
            let is_ended = line.value().ends_with_newline();
            let end = if is_ended { "" } else { "\n\\ No newline at end of file\n" };
            text += &format!("{}{}{end}", line.tag(), line.value());
        }
    }
    if text.is_empty() { text } else { format!("--- {}\n+++ {}\n{text}", labels[0], labels[1]) }
}
