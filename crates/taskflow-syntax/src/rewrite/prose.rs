//! Text whose unchanged lines keep their own line ends.

use similar::DiffTag;
use similar::algorithms::{Capture, Compact, Replace, patience};

/// Converts the LF line ends of `new`. An unchanged line gets the end that it has in `old`, and any
/// other line gets `newline`.
pub(super) fn with_line_ends_of(old: &str, new: &str, newline: &str) -> String {
    let is_uniform = |end: &str| old.matches('\n').count() == old.matches(end).count();
    if is_uniform(newline) && (newline == "\r\n" || !old.contains("\r\n")) {
        return new.replace('\n', newline);
    }
    let with_lf = old.replace("\r\n", "\n");
    let [raw, before, after] =
        [old, &with_lf, new].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    // `similar::capture_diff_slices` does the same, but compiles all six of its algorithms.
    let mut runs = Compact::new(Replace::new(Capture::new()), &before[..], &after[..]);
    let Ok(()) =
        patience::diff(&mut runs, &before[..], 0..before.len(), &after[..], 0..after.len());
    let runs = runs.into_inner().into_inner().into_ops().into_iter();
    let runs = runs.map(|run| match run.tag() {
        DiffTag::Equal => raw[run.old_range()].concat(),
        _ => after[run.new_range()].concat().replace('\n', newline),
    });
    runs.collect()
}
