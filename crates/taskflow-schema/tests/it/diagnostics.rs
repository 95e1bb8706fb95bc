//! What a person reads when a file is wrong.

use insta::assert_snapshot;
use taskflow_schema::Diagnostics;

fn check(files: &[(&str, &str)]) -> String {
    Diagnostics::check(crate::problems(files)).unwrap_err().to_string()
}

#[test]
fn misspelt_keys_and_values() {
    assert_snapshot!(check(&[
        ("modules/a.json", r#"{"id": "custom:a", "titel": "A", "kind": "section", "body": "é"}"#),
        ("modules/b.json", r#"{"id": "custom:b", "title": "B", "kind": "bundel"}"#),
        ("modules/c.md", "---\nkind: handover\nto: task-git\nmode: atuo\n---\n"),
        ("modules/d.json", r#"{"id": "custom:d", "title": "é", "kind": "include", "rf": "a.md"}"#),
        ("agents/e.md", "---\ncommand:\n  instal: false\n---\nText\n"),
    ]));
}

#[test]
fn names_that_would_leave_their_folder() {
    assert_snapshot!(check(&[
        ("modules/a.md", "---\nkind: subagent\nname: ../../x\n---\nText\n"),
        ("modules/b.md", "---\nkind: include\nref: .git/config\n---\n"),
        (
            "modules/c.md",
            "---\nkind: hook\nevent: Stop\nscript: {name: /bin/sh, content: x}\n---\n"
        ),
        ("agents/d.md", "---\ncommand: {name: 'ns:..'}\n---\nText\n"),
    ]));
}

#[test]
fn every_fault_of_one_definition_is_reported_once() {
    let flow = r#"{
  "id": "custom:f",
  "title": 7,
  "agents": ["One", "custom:b", "Two"],
  "zones": [],
  "flow": [
    {"from": "custom:b"},
    {"from": "custom:b", "to": "done", "on": "Done", "handover": {"mode": true}}
  ]
}"#;
    assert_snapshot!(check(&[("flows/f.json", flow)]));
}

#[test]
fn broken_syntax() {
    assert_snapshot!(check(&[
        ("modules/a.json", "{\n  \"id\": \"custom:a\"\n  \"title\": \"A\"\n}"),
        ("modules/b.json", "{\n<<<<<<< HEAD\n}"),
        ("modules/c.json", "{\"id\": 1, \"id\": 2}"),
        ("modules/d.json", "// nothing\n"),
        ("modules/e.md", "---\ntitle: a: b\n---\nText\n"),
        ("modules/f.md", "---\ntitle: a\ntitle: b\n---\nText\n"),
        ("modules/g.md", "---\ntitle: a\nText\n"),
        ("modules/h.md", "\n---\ntitle: a\n---\nText\n"),
        ("modules/i.md", "---\nx-size: .inf\n---\nText\n"),
    ]));
}

#[test]
fn files_whose_text_would_be_lost() {
    assert_snapshot!(check(&[
        ("modules/!.md", "Text\n"),
        ("modules/SKILL.md", "Text\n"),
        ("modules/a.md", "---\nheading: ## Style\n---\nText\n"),
        ("modules/b.md", "---\nbody: One\n---\nTwo\n"),
        ("modules/c.md", "---\nkind: bundle\nmodules: [testing]\n---\nText\n"),
        ("modules/d.md", "---\nkind: skill\n---\nText\n"),
        ("modules/e.md", "---\nkind: hook\nevent: Stop\nscript: {name: e.sh, file: e.sh}\n---\n"),
        ("modules/f.yaml", "kind: section\n"),
        ("modules/g/SKILL.md", "Text\n"),
        ("modules/g/.taskflow.json", "[]"),
        ("flows/h.md", "Text\n"),
        ("modules/i.md", "---\nkind: include\nref: C#/style.md\n---\n"),
    ]));
}

#[test]
fn a_list_of_faults_is_cut_short_and_later_keys_are_still_read() {
    let text = format!("---\nmodules: [{}]\nbaseline: 1\n---\n", ["A"; 5_000].join(", "));
    let places = crate::places(&[("agents/a.md", text)]);
    assert_eq!(places.len(), 52);
    assert_eq!(places[51], "invalid-value agents/a.md:3:11");
}

#[test]
fn a_column_counts_characters_however_long_the_line() {
    let text = format!("é\n{}", "aé€".repeat(1000));
    let source = taskflow_schema::Source::new("a.json", text.as_str());
    for (index, (offset, _)) in text.char_indices().skip(2).enumerate() {
        assert_eq!(source.position(offset).column, index + 1);
    }
    assert_eq!(source.position(text.len()).column, 3001);
}
