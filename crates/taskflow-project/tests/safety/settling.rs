//! One install is enough: whatever is defined, and for whom, a second one finds nothing to do.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use taskflow_project::schema::Value;

use crate::scratch::{Scratch, seeded};

const EVERY_HARNESS: [&str; 6] = ["claude", "cursor", "codex", "gemini", "copilot", "opencode"];
const ITEMS: [&str; 2] = ["module:*", "agent:*"];

/// A folder and a definition, in which `NAME` stands for a name and `TEXT` for a JSON string.
const DEFINITIONS: [(&str, &str); 10] = [
    ("modules", r#""kind": "subagent", "name": "NAME", "description": TEXT, "content": TEXT"#),
    ("modules", r#""kind": "skill", "name": "NAME", "content": TEXT"#),
    ("modules", r#""kind": "include", "ref": "docs/NAME.md", "content": TEXT"#),
    ("modules", r#""kind": "hook", "event": "PreToolUse", "matcher": "Bash", "command": TEXT"#),
    ("modules", r#""kind": "hook", "event": "Stop", "script": {"name": "NAME", "content": TEXT}"#),
    (
        "modules",
        r#""kind": "mcp-server", "name": "NAME",
           "config": {"command": "a", "args": [TEXT], "env": {"A": "${A}", "b.c": TEXT}}"#,
    ),
    (
        "modules",
        r#""kind": "mcp-server", "name": "NAME", "config": {"type": "http", "timeout": 1.0,
           "url": "https://example.com", "headers": {"X-A": TEXT}, "none": null}"#,
    ),
    ("agents", r#""modules": ["custom:NAME-text"]"#),
    ("agents", r#""modules": ["custom:NAME-text"], "command": {"as": "rule"}"#),
    ("agents", r#""modules": ["custom:NAME-text"], "command": {"as": "rule", "globs": ["*.rs"]}"#),
];

/// Pieces of text that mean something in one of the formats that are written.
const PIECES: [&str; 16] = [
    "word", " ", "\n", "\r\n", "\r", "\t", "\"", "'''", "\\", "é", "\u{7f}", "\u{feff}", "\n---\n",
    "\n```\n", "<!-- ", "\n[a]\n",
];

type Definition = ((&'static str, &'static str), String);

fn definitions() -> impl Strategy<Value = Vec<Definition>> {
    let text = (vec(select(&PIECES[..]), 0..3), vec(select(&PIECES[..]), 0..3))
        .prop_map(|(before, after)| format!("{}word{}", before.concat(), after.concat()));
    vec((select(&DEFINITIONS[..]), text), 1..8)
}

fn harnesses() -> impl Strategy<Value = Vec<&'static str>> {
    subsequence(&EVERY_HARNESS[..], 1..=6)
}

fn project(definitions: &[Definition], harnesses: &[&str]) -> Scratch {
    let scratch = Scratch::with_harnesses(harnesses);
    for (number, ((folder, keys), text)) in definitions.iter().enumerate() {
        let (name, text) = (format!("d{number}"), Value::from(text.as_str()).to_string());
        let keys = keys.replace("NAME", &name).replace("TEXT", &text);
        let definition = format!(r#"{{"id": "custom:{name}", "title": "T", {keys}}}"#);
        scratch.write(&format!(".taskflow/{folder}/{name}.json"), definition);
        scratch.module(&format!("{name}-text"), &format!(r#""kind": "section", "body": {text}"#));
    }
    scratch
}

#[track_caller]
fn assert_settles(scratch: &Scratch) {
    scratch.install();
    assert!(scratch.untouched(|| scratch.install()).changes.is_empty());
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn a_second_install_changes_no_byte_and_no_time(
        definitions in definitions(),
        harnesses in harnesses(),
    ) {
        let scratch = project(&definitions, &harnesses);
        assert_settles(&scratch);
        scratch.uninstall();
        assert_eq!(scratch.outer_tree(), [].into());
    }

    #[test]
    fn changing_the_harnesses_ends_as_a_fresh_install_would(
        definitions in definitions(),
        [before, after] in [harnesses(), harnesses()],
    ) {
        let [changed, fresh] = [&before, &after].map(|harnesses| {
            let scratch = project(&definitions, harnesses);
            for folder in [".claude", ".cursor", ".codex", ".gemini", ".github", ".opencode"] {
                scratch.write(&format!("{folder}/mine"), "Mine.");
            }
            scratch.install();
            scratch
        });
        changed.configure(&after, &ITEMS);
        changed.install();
        assert_eq!(changed.outer_tree(), fresh.outer_tree());
    }
}
