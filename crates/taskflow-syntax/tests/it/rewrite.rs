//! A text is made to mean a new value, and only what differs changes.

use taskflow_schema::Markdown;
use taskflow_syntax::rewrite;

use crate::{source, value};

#[test]
fn json_keeps_comments_order_and_spelling() {
    for (before, new, after) in [
        (r#"{"b": 1.0,  "a": 2}"#, r#"{"a": 3, "b": 1}"#, r#"{"b": 1.0,  "a": 3}"#),
        (r#"{"old": [1,2], "z": 0}"#, r#"{"z": 0, "new": [1, 2]}"#, r#"{"new": [1,2], "z": 0}"#),
        ("[\n  1, // one\n  2 // two\n]", "[2, 1]", "[\n  2, // two\n  1 // one\n]"),
        ("[\n  // first\n  1,\n  2\n]", "[2]", "[\n  // first\n  2\n]"),
        ("[\r\n\t1\r\n]", "[1, 2]", "[\r\n\t1,\r\n\t2\r\n]"),
    ] {
        assert_eq!(rewrite::json(&source(before), &value(new)).unwrap(), after);
    }
}

#[test]
fn frontmatter_keeps_comments_quotes_and_block_styles() {
    for (before, new, after) in [
        ("a: 'x' # why\n", r#"{"a": "it's"}"#, "a: 'it''s' # why\n"),
        ("a: x\n", r#"{"a": "no"}"#, "a: \"no\"\n"),
        ("a: |\n    x\n", r#"{"a": "y\nz\n"}"#, "a: |\n    y\n    z\n"),
        ("a: [x]\n", r#"{"a": ["x", "y, z"]}"#, "a: [x, \"y, z\"]\n"),
        ("a:\n- x\n", r#"{"a": ["x", "z"], "b": 1}"#, "a:\n- x\n- z\nb: 1\n"),
        ("a: &n x\nb: *n\n", r#"{"a": "z", "b": "x"}"#, "a: &n z\nb: x\n"),
    ] {
        let file = |yaml| format!("---\n{yaml}---\nBody\n");
        let new = Markdown { frontmatter: value(new).into_object(), body: "Body\n".into() };
        assert_eq!(rewrite::markdown(&source(&file(before)), &new).unwrap(), file(after));
    }
}

#[test]
fn an_unchanged_line_of_prose_keeps_its_own_line_end() {
    for (before, new, after) in [
        ("a\r\nb\r\n", "a\nx\n", "a\r\nx\r\n"),
        ("a\nb\r\nc\n", "x\nb\nc\n", "x\nb\r\nc\n"),
        ("a\r\nb\nc\n", "b\nx\nc\n", "b\nx\r\nc\n"),
    ] {
        assert_eq!(rewrite::prose(before, new), after);
    }
}

#[test]
fn items_are_matched_with_those_that_they_continue() {
    for (old, new, continued) in [
        ("[1, 2, 3]", "[3, 1]", [Some(2), Some(0)]),
        ("[1]", "[0, 1]", [None, Some(0)]),
        ("[1, 2]", "[1, 9]", [Some(0), Some(1)]),
        (r#"[0, {"id": 1, "x": 1}]"#, r#"[{"id": 1, "x": 2}, 0]"#, [Some(1), Some(0)]),
    ] {
        let (old, new) = (value(old), value(new));
        let found = rewrite::continued_items(old.as_array().unwrap(), new.as_array().unwrap());
        assert_eq!(found, continued, "{old} to {new}");
    }
}
