//! How a definition was saved makes no difference to what is installed.

use taskflow_project::schema::{Markdown, Source, Value};

use crate::scratch::{MANIFEST, SETTINGS, Scratch};

const RULES: &str = "---\nheading: '## Règles'\n---\nOne.\nTwo.\n";
const AGENT: &str =
    "{\n\"id\": \"custom:a\",\n\"title\": \"A\",\n\"modules\": [\"custom:house-rules\"]\n}\n";

#[test]
fn every_way_of_saving_installs_the_same_bytes() {
    let installed = |name: &str, save: fn(&str) -> Vec<u8>| {
        let scratch = Scratch::new();
        scratch.write(&format!(".taskflow/modules/{name}"), save(RULES));
        scratch.write(".taskflow/agents/a.json", save(AGENT));
        scratch.install();
        assert!(scratch.text(".claude/commands/a.md").ends_with("## Règles\n\nOne.\nTwo.\n"));
        (scratch.outer_tree(), scratch.text(MANIFEST))
    };
    let clean = installed("house-rules.md", |text| text.into());
    let ways: [fn(&str) -> Vec<u8>; 6] = [
        |text| format!("\u{feff}{text}").into(),
        |text| text.replace('\n', "\r\n").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
        |text| text.trim_end().into(),
        |text| text.replace("\"]\n", "\",], // why\n").into(),
    ];
    for save in ways {
        assert_eq!(installed("team/House Rules.MD", save), clean);
    }
}

#[test]
fn a_users_text_stays_text() {
    for text in ["a\n---\ntools: Bash", "\"}], \"x\": [{\"", "$(a) `b` \\ 'c' # d: e", "true", "*a"]
    {
        let (scratch, quoted) = (Scratch::new(), Value::from(text));
        let subagent = r#""kind": "subagent", "name": "s", "content": "S""#;
        scratch.module("s", &format!(r#"{subagent}, "description": {quoted}"#));
        scratch.module("h", &format!(r#""kind": "hook", "event": "Stop", "command": {quoted}"#));
        scratch.install();

        let file = Markdown::parse(&Source::new("s", scratch.text(".claude/agents/s.md"))).unwrap();
        let expected = Value::object([("name", "s".into()), ("description", quoted.clone())]);
        assert_eq!(Value::Object(file.frontmatter), expected);
        let handler = format!(r#"{{"type": "command", "command": {quoted}}}"#);
        let expected = format!(r#"{{"hooks": {{"Stop": [{{"hooks": [{handler}]}}]}}}}"#);
        let json = |text| Source::new("s", text).json().unwrap();
        assert_eq!(json(scratch.text(SETTINGS)), json(expected));
    }
}
