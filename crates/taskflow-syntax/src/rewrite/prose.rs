//! Text whose unchanged lines keep their own line ends.

use similar::{Algorithm, DiffTag};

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
    let runs = similar::capture_diff_slices(Algorithm::Patience, &before, &after).into_iter();
    let runs = runs.map(|run| match run.tag() {
        DiffTag::Equal => raw[run.old_range()].concat(),
        _ => after[run.new_range()].concat().replace('\n', newline),
    });
    runs.collect()
}
