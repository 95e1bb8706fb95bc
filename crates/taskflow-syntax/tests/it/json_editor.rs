//! Entries are added in a file's own style, and removed without a trace.

use taskflow_schema::Code;
use taskflow_syntax::JsonEditor;

use crate::{source, value};

#[test]
fn a_new_member_follows_the_style_and_its_removal_restores_the_text() {
    for (before, after) in [
        ("{}", "{\n  \"k\": 2\n}"),
        (r#"{"a": 1}"#, r#"{"a": 1, "k": 2}"#),
        (r#"{"a": 1 /* , */ ,}"#, r#"{"a": 1 /* , */ , "k": 2,}"#),
        ("{\r\n\t\"a\": 1\r\n}\r\n", "{\r\n\t\"a\": 1,\r\n\t\"k\": 2\r\n}\r\n"),
        ("// top\n{\n  \"a\": 1 // why\n}", "// top\n{\n  \"a\": 1, // why\n  \"k\": 2\n}"),
        (r#"{"\u0061" : [1.0, {}]}"#, r#"{"\u0061" : [1.0, {}], "k": 2}"#),
    ] {
        let mut editor = JsonEditor::parse(&source(before)).unwrap();
        editor.set(&[], "k", &value("2")).unwrap();
        assert_eq!(editor.to_string(), after);
        let mut editor = JsonEditor::parse(&source(after)).unwrap();
        editor.remove(&[], "k");
        assert_eq!(editor.to_string(), before);
    }
}

#[test]
fn inserted_lines_are_sorted_and_change_no_other_line() {
    let file =
        |items: &str| format!("{{\n  \"l\": [\n    {}\n  ]\n}}", items.replace(' ', "\n    "));
    for (before, new, after) in [
        (r#""b", "d""#, "c a", r#""a", "b", "c", "d""#),
        // After the last item, it would give that item's line a comma.
        (r#""b""#, "z", r#""z", "b""#),
    ] {
        let mut editor = JsonEditor::parse(&source(&file(before))).unwrap();
        editor.insert_lines(&["l"], new.split(' ').map(String::from).collect()).unwrap();
        assert_eq!(editor.to_string(), file(after));
    }
}

#[test]
fn a_file_of_another_shape_is_refused_without_being_quoted() {
    for (text, code, message) in [
        (r#"["hush"]"#, Code::InvalidValue, "the file must hold one JSON object"),
        (r#""hush""#, Code::InvalidValue, "the file must hold one JSON object"),
        (r#"{"a": "hush", "a": 2}"#, Code::DuplicateKey, "`a` is given twice"),
        (r#"{"a": ["hush"]}"#, Code::InvalidValue, "`a` must be an object"),
        (r#"{"a": {"b": "hush"}}"#, Code::InvalidValue, "`a.b` must be a list"),
    ] {
        let parsed = JsonEditor::parse(&source(text));
        let error = parsed.and_then(|mut it| it.push(&["a", "b"], &value("1"))).unwrap_err();
        assert_eq!((error.code, error.message.as_str()), (code, message));
        assert!(!error.to_string().contains("hush"), "{error}");
    }
}
