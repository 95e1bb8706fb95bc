//! A masked secret is never written as its mask, and never uncovered.

use taskflow_project::Edit;
use taskflow_project::schema::{DefinitionKind, Value};

use crate::{Scratch, code, json};

const SERVER: &str = r#"{
  "id": "custom:s", "title": "Old", "kind": "mcp-server", "name": "s",
  "config": {
    "command": "serve",
    "args": ["--token", "first-hidden", "--api-key", "second-hidden"],
    "env": {
      "ONE": "1", "TWO": "2", "THREE": "3", "FOUR": "4",
      "FIVE": "5",
      "SIX": "6",
      "SEVEN": "7",
      "REGION": "third-hidden"
    }
  }
}"#;

fn patched(operations: &str) -> String {
    let scratch = Scratch::with(&[("modules/s.json", SERVER)]);
    let answer = Value::of(&scratch.patch("s", operations).unwrap()).to_string();
    assert!(!answer.contains("-hidden"), "{answer}");
    scratch.read("modules/s.json")
}

#[test]
fn what_is_sent_back_masked_keeps_its_real_value() {
    let scratch = Scratch::with(&[("modules/s.json", SERVER)]);
    let shown = scratch.workspace().show("s").unwrap().definition.to_string();
    assert!(!shown.contains("-hidden"));
    let whole =
        format!(r#"[{{"op": "replace", "path": "", "value": {}}}]"#, shown.replace("Old", "New"));
    assert_eq!(patched(&whole), SERVER.replace("Old", "New"));

    let renamed =
        patched(r#"[{"op": "move", "from": "/config/env/REGION", "path": "/config/env/ZONE"}]"#);
    assert_eq!(renamed, SERVER.replace("REGION", "ZONE"));
    let longer = patched(
        r#"[{"op": "replace", "path": "/config/args", "value": ["-v", "--token", "***", "--api-key", "***"]}]"#,
    );
    assert_eq!(longer, SERVER.replace(r#"["--token"#, r#"["-v", "--token"#));
}

#[test]
fn a_mask_that_cannot_be_placed_and_a_secret_that_would_show_are_refused() {
    let scratch = Scratch::with(&[("modules/s.json", SERVER)]);
    for operation in [
        r#"{"op": "add", "path": "/config/env/OTHER", "value": "***"}"#,
        r#"{"op": "replace", "path": "/config/env/REGION", "value": "eu-***"}"#,
        r#"{"op": "replace", "path": "/config/args", "value": ["--api-key", "***", "--token", "***"]}"#,
        r#"{"op": "copy", "from": "/config/env/REGION", "path": "/title"}"#,
        r#"{"op": "remove", "path": "/config/args/0"}"#,
    ] {
        assert_eq!(
            code(scratch.patch("s", &format!("[{operation}]"))),
            "masked-value",
            "{operation}"
        );
    }
    assert_eq!(
        code(scratch.patch(
            "s",
            r#"[{"op": "test", "path": "/config/env/REGION", "value": "third-hidden"}]"#
        )),
        "patch-failed"
    );
    assert_eq!(scratch.read("modules/s.json"), SERVER);
}

#[test]
fn a_token_in_a_prompt_survives_an_edit_of_the_text_around_it() {
    let text = format!("A ***bold*** start.\nUse ghp_{} here.\n", "a1B2c3".repeat(6));
    let scratch = Scratch::with(&[("modules/a.md", &text)]);
    let shown = scratch.workspace().show("a").unwrap().definition;
    let body = |from, to| {
        format!(
            r#"[{{"op": "replace", "path": "/body", "value": {}}}]"#,
            shown.get("body").unwrap().to_string().replace(from, to)
        )
    };

    assert_eq!(
        code(scratch.patch("a", &body("***bold*** start.\\nUse", "start.\\nTake"))),
        "masked-value"
    );
    for (from, to) in [("start", "opening"), ("here", "there")] {
        scratch.patch("a", &body(from, to)).unwrap();
        assert_eq!(scratch.read("modules/a.md"), text.replace(from, to));
    }
}

#[test]
fn an_error_quotes_no_secret_that_only_its_place_gives_away() {
    for (path, text) in [
        ("modules/s.json", "{\"args\": [\"--password\",\n  \"hunter2\" oops]}"),
        ("modules/s.json", r#"{"clientSecret": "a\"b, hunter2" oops}"#),
        ("modules/s.json", r#"{"args": ["--token=hunter2", "API_KEY=hunter2"] oops}"#),
        ("modules/s.md", "---\nargs:\n- --password\n- hunter2: oops: x\n---\n"),
    ] {
        let shown = format!("{:?}", Scratch::with(&[(path, text)]).workspace().problems());
        assert!(shown.contains("***") && !shown.contains("hunter2"), "{shown}");
    }
}

#[test]
fn a_changed_secret_shows_as_changed() {
    let scratch = Scratch::with(&[("modules/s.json", SERVER)]);
    let patch = r#"[{"op": "replace", "path": "/config/env/REGION", "value": "new-hidden"}]"#;
    let diff = scratch.patch("s", patch).unwrap().changes[0].diff().unwrap();
    let lines = "-      \"REGION\": \"***\"\n+      \"REGION\": \"***(changed)\"\n";
    assert!(diff.contains(lines), "{diff}");
}

#[test]
fn the_rest_of_a_hook_s_command_can_be_edited() {
    let hook = "---\nkind: hook\nevent: Stop\ncommand: notify --token 4f9c all\n---\n";
    let scratch = Scratch::with(&[("modules/h.md", hook)]);
    let command = |line: &str| {
        scratch
            .patch("h", &format!(r#"[{{"op": "replace", "path": "/command", "value": "{line}"}}]"#))
    };
    for line in ["notify --key *** all", "echo --token; ***", "notify --token *** --token ***"] {
        assert_eq!(code(command(line)), "masked-value", "{line}");
    }
    command("notify -v --token *** ops").unwrap();
    let edited = hook.replace("--token 4f9c all", "-v --token 4f9c ops");
    assert_eq!(scratch.read("modules/h.md"), edited);

    let shown = scratch.workspace().show("h").unwrap().definition.to_string();
    let copy = Edit::create(DefinitionKind::Module, json(&shown.replace("custom:h", "custom:i")));
    assert_eq!(code(scratch.editor().edit(&[copy])), "masked-value");
}

#[test]
fn a_missing_comma_after_a_variable_or_a_secret_can_be_mended() {
    let file = ".taskflow/modules/s.json";
    for (value, shown) in [("${GH_TOKEN}", "${GH_TOKEN}"), ("hunter2", "***")] {
        let whole = SERVER.replace(r#""FIVE": "5","#, &format!(r#""GH_TOKEN": "{value}","#));
        let broken = whole.replace(&format!("{value}\","), &format!("{value}\""));
        let scratch = Scratch::with(&[("modules/s.json", &broken)]);
        let text = scratch.workspace().source_text(file).unwrap().text;
        let line = format!(r#""GH_TOKEN": "{shown}""#);
        assert!(text.contains(&line) && !text.contains("-hidden"), "{text}");
        let mended = text.replace(&line, &format!("{line},"));
        scratch.editor().edit(&[Edit::replace_text(file, mended)]).unwrap();
        assert_eq!(scratch.read("modules/s.json"), whole);
    }
}
