//! One install is enough: whatever is defined, and for whom, a second one finds nothing to do.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use taskflow_project::schema::Value;

use crate::scratch::{Node, Scratch, Tree, seeded};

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
           "config": {"command": "a", "args": [TEXT], "env": {"A": "${A}", "b.c": TEXT},
           "startup_timeout_sec": 1.0, "tool_timeout_sec": 1e300}"#,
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

/// A new entry goes last in its file, so the order of the lines depends on the history.
fn unordered(scratch: &Scratch) -> Tree {
    let mut tree = scratch.outer_tree();
    for node in tree.values_mut() {
        if let Node::File { text, .. } = node {
            let mut lines: Vec<_> = text.lines().map(|line| line.trim_end_matches(',')).collect();
            lines.sort_unstable();
            *text = lines.join("\n");
        }
    }
    tree
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn a_second_install_changes_no_byte_and_no_time(
        definitions in definitions(),
        harnesses in harnesses(),
    ) {
        let scratch = project(&definitions, &harnesses);
        scratch.install();
        assert!(scratch.untouched(|| scratch.install()).changes.is_empty());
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
        assert_eq!(unordered(&changed), unordered(&fresh));
    }
}

#[test]
fn what_could_not_be_read_back_is_not_written() {
    // Within the limit in the definition, and past it inside `hooks.Stop[].hooks[]`.
    let scratch = Scratch::new();
    let extra = format!(r#""extra": {{"a": {}{}}}"#, "[".repeat(61), "]".repeat(61));
    scratch.module("deep", &format!(r#""kind": "hook", "event": "Stop", "command": "a", {extra}"#));
    let message = scratch.refused();
    assert!(message.contains(".claude/settings.json") && message.contains("64"), "{message}");
}

#[test]
fn a_file_too_large_to_be_read_again_is_not_written() {
    let scratch = Scratch::new();
    scratch.write("notes.md", "a".repeat(4 << 20));
    let ids: Vec<_> = (0..17).map(|number| format!("custom:n{number}")).collect();
    for id in &ids {
        scratch.module(&id["custom:".len()..], r#""kind": "include", "ref": "notes.md""#);
    }
    scratch.module(
        "s",
        &format!(r#""kind": "subagent", "name": "s", "content": "S", "modules": {ids:?}"#),
    );
    let message = scratch.refused();
    assert!(message.contains(".claude/agents/s.md") && message.contains("64 MiB"), "{message}");
}

#[test]
fn a_file_that_becomes_a_folder_is_installed_once_the_old_one_is_deleted() {
    let scratch = Scratch::new();
    scratch.write(".taskflow/modules/s/SKILL.md", "S\n");
    scratch.write(".taskflow/modules/s/notes", "One\n");
    scratch.install();
    scratch.delete(".taskflow/modules/s/notes");
    scratch.write(".taskflow/modules/s/notes/a.md", "Two\n");
    assert!(scratch.refused().contains("`.claude/skills/s/notes` is not a folder"));
    scratch.delete(".claude/skills/s/notes");
    scratch.install();
    assert!(scratch.is_clean());
    assert_eq!(scratch.text(".claude/skills/s/notes/a.md"), "Two\n");
}
