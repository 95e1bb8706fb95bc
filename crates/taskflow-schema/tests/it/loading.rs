//! Which files are definitions, what their names default, and the way back to a file.

use proptest::prelude::*;
use serde_json::json;
use taskflow_schema::{Definition, Module, ModuleKind, Section};

use crate::definitions;

#[test]
fn markdown_takes_defaults_from_its_file_name() {
    let found = definitions(&[
        ("modules/team/Café Style.md", "\n  Indented.\n\n"),
        ("modules/scout.md", "---\nkind: subagent\ntools: Read, Bash(a, b)\n---\nLook.\n"),
        ("modules/db.md", "---\nkind: mcp-server\nconfig: {command: no}\n---\n"),
        ("agents/writer.md", "Write {{x}} $1."),
    ]);
    assert_eq!(
        json!(found),
        json!([
            {"id": "custom:cafe-style", "title": "Café Style", "kind": "section",
             "body": "\n  Indented.\n", "continues": false},
            {"id": "custom:scout", "title": "scout", "kind": "subagent", "name": "scout",
             "content": "Look.", "tools": ["Read", "Bash(a, b)"]},
            {"id": "custom:db", "title": "db", "kind": "mcp-server", "name": "db",
             "config": {"command": "no"}},
            {"id": "custom:writer", "title": "writer", "body": "Write {{x}} $1."},
        ])
    );
}

#[test]
fn a_skill_owns_its_whole_folder_and_other_strays_are_skipped() {
    let found = definitions(&[
        ("modules/Readme.MD", &b"Skipped"[..]),
        ("modules/.draft.md", b"Skipped"),
        ("modules/.old/a/SKILL.md", b"Skipped"),
        ("modules/pdf/skill.md", b"Whole\r\n"),
        ("modules/pdf/.taskflow.json", br#"{"title": "PDF"}"#),
        ("modules/pdf/README.md", b"Kept"),
        ("modules/pdf/.data", b"\xff\0"),
        ("modules/pdf/inner/SKILL.md", b"Kept"),
    ]);
    let [Definition::Module(Module { id, title, kind: ModuleKind::Skill(skill), .. })] = &found[..]
    else {
        panic!("{found:?}")
    };
    assert_eq!([id.as_str(), title, &skill.content], ["custom:pdf", "PDF", "Whole\r\n"]);
    let files: Vec<_> = skill.files.iter().map(|file| (file.path.as_str(), &*file.bytes)).collect();
    assert_eq!(
        files,
        [("README.md", &b"Kept"[..]), (".data", b"\xff\0"), ("inner/SKILL.md", b"Kept")]
    );
}

#[test]
fn a_script_is_read_from_beside_its_hook_with_lf() {
    let found = definitions(&[
        ("modules/a/b.md", "---\nkind: hook\nevent: Stop\nscript: {name: b, file: c.sh}\n---\n"),
        ("modules/a/c.sh", "\u{feff}#!/bin/sh\r\ntrue\r\n"),
    ]);
    assert_eq!(json!(found)[0]["script"], json!({"name": "b", "content": "#!/bin/sh\ntrue\n"}));
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_written_definition_reads_back_the_same(
        title in r#"(---|null|1e3|é|\u{85}|\u{2028}|[-a:#"'\\ \t\r\n]){0,6}"#,
        body in r#"(---|é|[a: \r\n]){1,8}"#,
        continues: bool,
    ) {
        let mut section = Section::new(body);
        section.continues = continues;
        let module = Definition::from(Module::new("custom:a".parse()?, title, section));
        let file = module.to_file("a");
        prop_assert_eq!(definitions(&[(&format!("modules/{}", file.name), file.text)]), [module]);
    }
}

#[test]
fn a_key_of_any_length_is_read_as_it_was_written() {
    use taskflow_schema::{Markdown, Source, Value};

    for length in [1022, 1023, 1024, 1025, 3000] {
        let key = "k".repeat(length);
        let keys = Value::of(&json!({ &key: { &key: [{ &key: 1 }] }, "last": true }));
        let written = Markdown { frontmatter: keys.clone().into_object(), body: String::new() };
        let read = Markdown::parse(&Source::new("a.md", written.to_string())).unwrap();
        assert_eq!(Value::from(read.frontmatter), keys);
    }
}
