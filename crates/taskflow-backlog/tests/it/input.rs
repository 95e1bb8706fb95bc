use taskflow_backlog::Backlog;
use taskflow_schema::Source;

use crate::{beads, check, github, lines, read};

#[test]
fn what_is_no_backlog_says_why() {
    check(&[
        (" \n", &["in:1:1 syntax: the input is empty"]),
        ("4\tOPEN\tDocs", &["in:1:1 syntax: the input is not JSON"]),
        ("---\nid: t-1\n---\n", &["in:1:1 syntax: a Markdown file is not a backlog"]),
        (r#"{"title": "A"}"#, &["in:1:1 syntax: the JSON is not a list, and has no `tasks`"]),
    ]);
}

#[test]
fn encodings_and_line_ends_do_not_matter() {
    for text in [beads::EXPORT, github::ISSUES] {
        let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let utf16 = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [utf16, windows.into_bytes()] {
            let source = Source::decode("in", &bytes).unwrap();
            assert_eq!(lines(Backlog::of_file(&source)), lines(read(text)));
        }
    }
}

#[test]
fn damaged_input_never_panics() {
    for text in [beads::EXPORT, github::ISSUES] {
        for at in 0..text.len() {
            lines(read(&text[..at]));
            lines(read(&format!("{}é{}", &text[..at], &text[at + 1..])));
        }
    }
}

#[test]
fn a_mistake_in_every_row_fills_one_screen() {
    let errors = read(&format!("[{}]", ["{}"; 500].join(","))).unwrap_err();
    assert_eq!(errors.len(), 21);
    assert_eq!(errors[20].message, "more errors start here: 500 in all");
}
