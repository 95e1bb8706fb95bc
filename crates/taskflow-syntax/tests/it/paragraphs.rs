//! Runs of whole lines.

use taskflow_syntax::paragraphs::{Paragraphs, whole_lines};

#[test]
fn removing_what_was_appended_restores_the_text() {
    for (before, after) in [
        ("", "new\n"),
        ("a", "a\n\nnew"),
        ("a\n", "a\n\nnew\n"),
        ("a\n\n", "a\n\n\nnew\n"),
        ("a\r\n", "a\r\n\r\nnew\r\n"),
        ("a\r", "a\r\r\n\nnew"),
    ] {
        let mut text = Paragraphs::new(before);
        text.append("new");
        assert_eq!(text.to_string(), after);
        let inside = after.find("ew").unwrap();
        text.replace(vec![(whole_lines(after, inside..inside), None)]);
        assert_eq!(text.to_string(), before);
    }
}
