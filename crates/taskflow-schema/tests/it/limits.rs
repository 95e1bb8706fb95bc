//! Input at a limit is read, and input beyond it is refused by name.

use proptest::prelude::*;
use taskflow_schema::limits::{DEFINITION_BYTES, NESTING};
use taskflow_schema::{Source, Value};

fn codes(file: &str, text: &str) -> Vec<&'static str> {
    crate::problems(&[(file, text)]).iter().map(|problem| problem.code.as_str()).collect()
}

#[test]
fn nesting() {
    for (depth, expected) in [(NESTING, &[][..]), (NESTING + 1, &["limit"]), (100_000, &["limit"])]
    {
        // The definition itself is the first level.
        let lists = "[".repeat(depth - 1) + &"]".repeat(depth - 1);
        let json = format!(r#"{{"id": "custom:a", "title": "A", "body": "B", "x-a": {lists}}}"#);
        assert_eq!(codes("agents/a.json", &json), expected, "JSON at {depth}");
        let markdown = format!("---\nx-a: {lists}\n---\nB\n");
        assert_eq!(codes("agents/a.md", &markdown), expected, "YAML at {depth}");
    }
}

#[test]
fn size() {
    let full = ".".repeat(DEFINITION_BYTES as usize);
    assert_eq!(crate::definitions(&[("modules/a.md", &full)]).len(), 1);
    assert_eq!(codes("modules/a.md", &(full + ".")), ["limit"]);
}

#[test]
fn aliases_cannot_multiply_without_bound() {
    let levels = (1..40).map(|level| format!("x-{level}: &a{level} [*a{0}, *a{0}]\n", level - 1));
    let text = format!("---\nx-0: &a0 [1]\n{}---\nB\n", levels.collect::<String>());
    assert_eq!(codes("modules/a.md", &text), ["limit"]);
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn any_text_gives_a_definition_or_a_placed_error_with_a_next_step(
        text in r#"(---\n)?(id|kind|env|modules|://|---|é|[-:@,{}\[\]"'\\#&* \r\n]){0,30}"#,
        file in "(modules|agents)/a\\.(md|json)",
    ) {
        let loaded = crate::load(&[(&file, &text)]);
        let is_empty_list = Source::new("", &text).json() == Ok(Value::Array(Vec::new()));
        prop_assert!(is_empty_list || !loaded.found.is_empty() || !loaded.problems.is_empty());
        for problem in loaded.problems {
            prop_assert!(problem.location.is_some() && problem.help.is_some(), "{problem}");
        }
    }
}
