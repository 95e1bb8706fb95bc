//! Frontmatter as people write it keeps the values that Claude Code reads in it.

use proptest::prelude::*;
use taskflow_project::Obstacle;
use taskflow_project::schema::Value;

use crate::scratch::{Scratch, seeded, warns};
use crate::set_up::{files, json, left};

const COMMAND: &str = ".claude/commands/ship.md";
const SUBAGENT: &str = ".claude/agents/scout.md";

#[track_caller]
fn check(path: &str, yaml: &str, expected: &str) {
    let scratch = Scratch::with_files(&[(path, &format!("---\n{yaml}\n---\nGo.\n"))]);
    assert_eq!(left(&scratch.adopt()), [], "{yaml}");
    let installed = scratch.markdown(path);
    assert_eq!(Value::from(installed.frontmatter), json(expected), "{yaml}");
    assert_eq!(installed.body, "Go.\n");
}

#[test]
fn a_command_keeps_every_key() {
    for (yaml, expected) in [
        ("argument-hint: [a] [b]", r#""argument-hint": "[a] [b]""#),
        ("argument-hint: [file]", r#""argument-hint": "[file]""#),
        ("argument-hint: 007", r#""argument-hint": "007""#),
        ("argument-hint: <a> | --all", r#""argument-hint": "<a> | --all""#),
        (
            "allowed-tools: Bash(git add:*), Bash(a, b)",
            r#""allowed-tools": "Bash(git add:*), Bash(a, b)""#,
        ),
        ("allowed-tools:\n\t- Read\n\t- Grep", r#""allowed-tools": ["Read", "Grep"]"#),
        ("allowed-tools: [Read]\nnote: a: b", r#""allowed-tools": ["Read"], "note": "a: b""#),
        ("note: fix #12\nother: @me", r#""note": "fix #12", "other": "@me""#),
        ("note: fix # a comment", r#""note": "fix""#),
        ("model: opus\nmodel: haiku # the last wins", r#""model": "haiku""#),
        ("id: 7\ntitle: T\nmodules: m", r#""id": 7, "title": "T", "modules": "m""#),
        ("commit: 1e999", r#""commit": "1e999""#),
        ("meta:\n  tags:\n    - a: 1", r#""meta": {"tags": [{"a": 1}]}"#),
    ] {
        check(
            COMMAND,
            &format!("description: D\n{yaml}"),
            &format!(r#"{{"description": "D", {expected}}}"#),
        );
    }
}

#[test]
fn a_subagent_keeps_every_key() {
    for (yaml, expected) in [
        ("tools: *", r#""tools": "*""#),
        ("tools: [Read, Grep]", r#""tools": "Read, Grep""#),
        ("tools: Bash(git add, x), Read", r#""tools": "Bash(git add, x), Read""#),
        ("model: sonnet\ncolor: red\nkind: k", r#""model": "sonnet", "color": "red", "kind": "k""#),
        ("is_background: true", r#""is_background": true"#),
        ("background: \"true\"", r#""background": true, "is_background": true"#),
    ] {
        let expected = format!(r#"{{"name": "Code Scout", "description": "Use: it", {expected}}}"#);
        check(SUBAGENT, &format!("name: Code Scout\ndescription: Use: it\n{yaml}"), &expected);
    }
}

#[test]
fn a_command_without_a_description_shows_what_it_showed() {
    let long = format!("{}...", "x".repeat(97));
    for (body, shown) in [("\n## Ship it\n\n---\n\nNow.", "Ship it"), (&"x".repeat(101), &long)] {
        let scratch = Scratch::with_files(&[(COMMAND, body)]);
        scratch.adopt();
        let installed = scratch.markdown(COMMAND);
        assert_eq!(installed.frontmatter["description"], shown.into());
        assert_eq!(installed.body, format!("{body}\n"));
    }
}

#[test]
fn a_dialogue_goes_back_into_its_description() {
    let description = "Use it: often\nuser: \"a\"\nassistant: \"b\"\nuser: \"c\"";
    let text = format!("---\nname: scout\ndescription: {description}\ntools: Read\n---\nGo.\n");
    let scratch = Scratch::with_files(&[(SUBAGENT, &text)]);
    assert!(warns(&scratch.adopt().outcome, "spilled-description"));
    let keys = scratch.markdown(SUBAGENT).frontmatter;
    assert_eq!((&keys["description"], &keys["tools"]), (&description.into(), &"Read".into()));
}

#[test]
fn what_claude_code_cannot_read_is_repaired_but_not_switched_on() {
    for (path, yaml, key, repaired) in [
        (
            SUBAGENT,
            "name: scout\ndescription: Say:\n<example>\nuser: hi\n</example>",
            "description",
            r#""Say:\n<example>\nuser: hi\n</example>""#,
        ),
        (
            COMMAND,
            "description: >\n  folded\nargument-hint: [a] [b]",
            "description",
            r#""folded\n""#,
        ),
        (COMMAND, "description: \"a\" or \"b\"", "description", r#""\"a\" or \"b\"""#),
        (".claude/rules/rust.md", "paths:\n  - **/*.rs\n  - \"a\"", "paths", r#"["**/*.rs", "a"]"#),
    ] {
        let scratch = Scratch::with_files(&[(path, &format!("---\n{yaml}\n---\nGo.\n"))]);
        let import = scratch.adopt();
        assert_eq!(left(&import), [(path, Obstacle::NotAdopted)], "{yaml}");

        scratch.editor().force(true).install(&[import.imported[0].id.as_str()]).unwrap();
        assert_eq!(scratch.markdown(path).frontmatter[key], json(repaired));
    }
}

#[test]
fn how_a_file_was_saved_makes_no_difference() {
    let text = "---\ndescription: Ship: é\nargument-hint: [a] [b]\n---\nOne.\n\nTwo.\n";
    let definition = |bytes: Vec<u8>| {
        let scratch = Scratch::empty();
        scratch.write(COMMAND, bytes);
        scratch.adopt();
        scratch.text(".taskflow/agents/ship.md")
    };
    let clean = definition(text.into());
    for saved in [
        format!("\u{feff}{text}").into(),
        text.replace('\n', "\r\n").into(),
        text.replace("---\n", "--- \n").into(),
        text.trim_end().into(),
        format!("{text}\n\n").into(),
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ] {
        assert_eq!(definition(saved), clean);
    }
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn any_frontmatter_is_imported_or_listed(
        yaml in "((description|argument-hint|user|a): [ -~]{0,12}\n|[ \t<#-]{0,2}[a-z:\"]{1,6}\n){0,4}",
        body in "[A-Z][ -~\n]{0,20}\\.",
    ) {
        let scratch = Scratch::with_files(&[(COMMAND, &format!("---\n{yaml}---\n{body}"))]);
        let import = scratch.adopt();
        if import.left_alone.is_empty() {
            prop_assert_eq!(files(&import), ["agents/ship.md"]);
            prop_assert_eq!(scratch.markdown(COMMAND).body, format!("{body}\n"));
        }
    }
}

#[test]
fn a_comment_is_not_dropped_in_silence() {
    for (yaml, is_comment) in [
        ("description: Fix bug #12 now", true),
        ("# Why\nmodel: opus", true),
        ("description: 'Fix bug #12 in C#'", false),
    ] {
        let scratch = Scratch::with_files(&[(COMMAND, &format!("---\n{yaml}\n---\n# Go\n"))]);
        assert_eq!(warns(&scratch.adopt().outcome, "dropped-comment"), is_comment, "{yaml}");
    }
}

#[test]
fn dashes_deep_in_a_value_do_not_end_the_frontmatter() {
    let scratch = Scratch::with_files(&[(COMMAND, "---\nsteps:\n  - run: a --- b\n---\nGo.\n")]);
    scratch.adopt();
    assert_eq!(scratch.text(COMMAND).matches("---").count(), 2);
    assert_eq!(scratch.markdown(COMMAND).frontmatter["steps"], json(r#"[{"run": "a --- b"}]"#));
}
