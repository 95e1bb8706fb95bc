//! TOML entries are spliced in, in the form that their place needs.

use taskflow_syntax::toml_tables::{MemberEdit, Tables, read_toml};
use taskflow_syntax::toml_text;

use crate::{source, value};

#[test]
fn an_edit_leaves_the_other_lines_alone() {
    let object = Some(r#"{"x": 2}"#);
    for (before, at, new, after) in [
        ("a=1 # ours\n", "t", object, "a=1 # ours\n\n[t.k]\nx = 2\n"),
        ("a=1\r\n", "t", object, "a=1\r\n\r\n[t.k]\r\nx = 2\r\n"),
        ("[t]\nk = { x = 1 }\nb=2\n", "t", object, "[t]\nk = { x = 2 }\nb=2\n"),
        ("[t]\n", "", Some("true"), "k = true\n\n[t]\n"),
        ("a=1\n\n[t.k]\nx = 1\n\n[u]\n\n[t.k.env]\ny = 1\n", "t", None, "a=1\n\n[u]\n"),
    ] {
        let at: Vec<_> = at.split_terminator('.').map(String::from).collect();
        let new = new.map(value);
        let edit = MemberEdit { at: &at, name: "k", value: new.as_ref(), raw: None };
        assert_eq!(Tables::parse(&source(before)).unwrap().with(&[edit]).unwrap(), after);
    }
}

#[test]
fn a_written_document_reads_back_the_same() {
    for json in [r##""# a\nb\n""##, r#""'''\n""#, r#""\u0001\n""#, r#"[1, 1.5, {"a.b": false}]"#] {
        let text = toml_text::document([("a key", value(json))]);
        let (keys, has_comment) = read_toml(&source(&text)).unwrap();
        assert_eq!((&keys["a key"], has_comment), (&value(json), false), "{text}");
    }
}

#[test]
fn toml_holds_no_null_and_no_integer_over_64_bits() {
    for (json, fits) in
        [("9223372036854775807", true), ("9223372036854775808", false), (r#"[{"a": null}]"#, false)]
    {
        assert_eq!(toml_text::fits(&value(json)), fits, "{json}");
    }
}
