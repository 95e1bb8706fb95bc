//! Any text can be masked and parsed, and what parses is read the same after it is written.

#![no_main]

use taskflow_schema::{Markdown, Source, Value, secrets};

libfuzzer_sys::fuzz_target!(|text: &str| {
    secrets::mask(text);
    if let Some((_, body)) = Markdown::split(text) {
        assert!(text.ends_with(body));
    }
    match Markdown::parse(&Source::new("a.md", text)) {
        Ok(parsed) => {
            let again = Markdown::parse(&Source::new("a.md", parsed.to_string())).unwrap();
            assert_eq!(again.body, parsed.body.replace("\r\n", "\n"));
            assert_eq!(Value::Object(again.frontmatter), Value::Object(parsed.frontmatter));
        }
        Err(error) => assert!(error.to_string().contains("a.md")),
    }
});
