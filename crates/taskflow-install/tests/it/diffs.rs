//! Unified diffs, against those of `similar`'s own text interface.

use proptest::prelude::*;
use taskflow_install::unified_diff;

/// Few distinct lines, so that many alignments are equally short.
fn lines(most: usize) -> impl Strategy<Value = String> {
    let line = prop::sample::select(&["a\n", "b\n", "c\n", "\n", "  d\n", "e\r\n", "g"]);
    prop::collection::vec(line, 0..most).prop_map(|lines| lines.concat())
}

proptest! {
    #[test]
    fn a_diff_is_the_usual_one(
        shared in [lines(80), lines(12), lines(80)],
        edits in prop_oneof![[lines(4), lines(4), lines(4)], [lines(200), lines(200), lines(9)]],
    ) {
        let ([start, middle, end], [old, new, added]) = (shared, edits);
        let before = format!("{start}{old}{middle}{end}");
        let after = format!("{start}{new}{middle}{added}{end}");
        let usual = similar::TextDiff::from_lines(&before, &after);
        let usual = usual.unified_diff().header("old", "new").to_string();
        prop_assert_eq!(unified_diff(&before, &after, ["old", "new"]), usual);
    }
}
