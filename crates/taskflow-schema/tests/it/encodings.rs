//! A file as people really save it gives the same definition, or a message that names the cause.

use crate::{definitions, problems};

const MARKDOWN: &str = "---\nheading: '## Café'\ndescription: |\n  One\n  Two\n---\nA 🙂\n\nB\n";
const JSON: &str = "// Note\n[{\n\"id\": \"custom:a\", \"title\": \"Café 🙂\",\n\
                    \"kind\": \"section\", \"body\": \"A\\nB\",\n},]\n";

fn utf16(text: &str, order: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(order).collect()
}

fn savings(text: &str) -> [Vec<u8>; 5] {
    let (marked, crlf) = (format!("\u{feff}{text}"), text.replace('\n', "\r\n"));
    [
        utf16(&marked, u16::to_be_bytes),
        utf16(&format!("\u{feff}{crlf}"), u16::to_le_bytes),
        format!("\u{feff}{crlf}").into(),
        marked.into(),
        crlf.into(),
    ]
}

#[test]
fn marks_line_ends_and_letter_case_change_nothing() {
    for (names, text) in
        [(["modules/a.md", "modules/a.MD"], MARKDOWN), (["modules/a.json", "modules/a.Json"], JSON)]
    {
        let clean = definitions(&[(names[0], text)]);
        assert_eq!(clean.len(), 1);
        for name in names {
            for bytes in savings(text) {
                assert_eq!(definitions(&[(name, &bytes)]), clean, "{name}: {bytes:?}");
            }
        }
    }
}

#[test]
fn a_fault_keeps_its_place() {
    for bytes in savings("---\ntitle: é\ntarget: [é, claude]\nkynd: section\n---\nText\n") {
        assert_eq!(
            crate::places(&[("modules/a.md", bytes)]),
            ["invalid-value modules/a.md:3:9", "unknown-key modules/a.md:4:1"]
        );
    }
}

#[test]
fn other_savings_are_refused_by_their_cause() {
    for (bytes, cause) in [
        (b"Caf\xe9\n".to_vec(), "not UTF-8"),
        (utf16("Text\n", u16::to_le_bytes), "byte order mark"),
        (MARKDOWN.replace('\n', "\r").into(), "carriage return"),
    ] {
        let [problem] = &problems(&[("modules/a.md", bytes)])[..] else { panic!("{cause}") };
        assert!(problem.message.contains(cause), "{problem}");
    }
}
