//! A secret reaches no installed file, diff, error or manifest.

use taskflow_project::Project;
use taskflow_project::schema::Value;

use crate::scratch::{MANIFEST, Scratch, TOML, messages, warns};
use crate::things::HARNESSES;

/// It looks like no known token, so only its place gives it away.
const SECRET: &str = "correct horse";

fn project() -> Scratch {
    let scratch = Scratch::with_harnesses(HARNESSES);
    let config = r#""config": {"command": "a", "env": {"KEY": "${KEY}"}}"#;
    scratch.module("server", &format!(r#""kind": "mcp-server", "name": "server", {config}"#));
    scratch
}

/// All that `check` would print, as text and as JSON.
fn reported(scratch: &Scratch) -> String {
    match Project::open(scratch.root()).and_then(|project| project.check()) {
        Err(error) => messages(&error),
        Ok(check) => {
            let diffs = check.drift.iter().filter_map(|change| change.diff());
            let warnings = check.warnings.iter().map(ToString::to_string);
            diffs.chain(warnings).chain([Value::of(&check).to_string()]).collect()
        }
    }
}

#[test]
fn a_secret_in_the_config_is_never_installed() {
    let scratch = project();
    let inputs = format!(r#""inputs": {{"KEY": "{SECRET}"}}, "install""#);
    scratch.edit(".taskflow/config.json", "\"install\"", &inputs);
    assert!(warns(&scratch.install(), "secret-in-config"));
    assert_eq!(scratch.files_with(SECRET), [".taskflow/config.json"]);
    assert!(!reported(&scratch).contains(SECRET));
}

#[test]
fn a_secret_typed_into_an_installed_file_is_in_no_report_and_stays_out_of_git() {
    let scratch = project();
    scratch.install();
    scratch.edit(".mcp.json", "${KEY}", SECRET);
    scratch.edit(".mcp.json", "\"a\"", &format!(r#""b", "headers": {{"X": "{SECRET}"}}"#));
    let report = reported(&scratch) + &scratch.refused();
    assert!(report.contains("***") && !report.contains(SECRET), "{report}");

    scratch.force();
    let copies = scratch.files_with(SECRET);
    assert!(copies.len() == 1 && copies[0].starts_with(".taskflow/local/"));
    assert_eq!(scratch.text(".taskflow/local/.gitignore"), "*\n");
}

#[test]
fn a_syntax_error_does_not_quote_a_secret() {
    let broken = format!(r#"{{"mcpServers": {{"a": {{"env": {{"K": "{SECRET}" "L": 1}}}}}}}}"#);
    for path in [".mcp.json", ".taskflow/modules/broken.json"] {
        let scratch = project();
        scratch.write(path, &broken);
        let message = scratch.refused();
        assert!(message.contains(path) && !message.contains(SECRET), "{message}");
    }
}

#[test]
fn a_secret_typed_into_toml_is_in_no_report() {
    for (typed, sign) in [
        ("env = { KEY = '@' }", "***"),
        ("env.KEY = '@'", "***"),
        ("[mcp_servers.server.http_headers]\nX = '@'", "***"),
        ("env = { KEY = '@ }", "syntax"),
        ("env = { KEY = @ }", "syntax"),
    ] {
        let scratch = project();
        scratch.install();
        scratch.write(TOML, scratch.text(TOML) + &typed.replace('@', SECRET));
        let report = reported(&scratch) + &scratch.refused();
        assert!(report.contains(sign) && !report.contains("horse"), "{report}");
    }
}

#[test]
fn the_manifest_holds_no_value_or_command() {
    let scratch = project();
    scratch.edit(".taskflow/modules/server.json", "${KEY}", SECRET);
    scratch.module("hook", &format!(r#""kind": "hook", "event": "Stop", "command": "{SECRET}""#));
    scratch.install();
    assert!(!scratch.text(MANIFEST).contains(SECRET));
}

#[test]
fn a_dotenv_file_cannot_be_included() {
    let scratch = project();
    scratch.write(".env", SECRET);
    scratch.module("env", r#""kind": "include", "ref": ".env""#);
    assert!(scratch.refused().contains("secret-include"));
}

#[test]
fn no_harness_s_rendering_shows_a_secret_and_each_shows_that_it_changed() {
    let scratch =
        Scratch::with_harnesses(&["claude", "codex", "copilot", "cursor", "gemini", "opencode"]);
    let define = |secret: &str| {
        for (name, keys) in [
            ("plain", r#""config": {"command": "a", "args": ["--token", "§"], "env": {"A": "§"}}"#),
            (
                "wrapped",
                r#""config": {"command": "a", "args": ["${B}", "--key=§"], "env": {"A": "§${B}"}}"#,
            ),
            (
                "remote",
                r#""config": {"type": "http", "url": "https://a.test/?key=§", "headers": {"X": "§"}}"#,
            ),
            ("line", r#""event": "Stop", "command": "A_TOKEN=§ notify --token '§' all""#),
            (
                "list",
                r#""event": "SessionStart", "command": "a", "extra": {"args": ["--token", "§"]}"#,
            ),
            (
                "script",
                r#""event": "Stop", "script": {"name": "a", "folder": "tools", "content": "a --token §\n"}"#,
            ),
        ] {
            let kind = match keys.contains("config") {
                true => format!(r#""kind": "mcp-server", "name": "{name}""#),
                false => r#""kind": "hook""#.to_owned(),
            };
            scratch.module(name, &format!("{kind}, {}", keys.replace('§', secret)));
        }
    };
    let diffs = || {
        let drift = Project::open(scratch.root()).unwrap().check().unwrap().drift;
        drift.iter().filter_map(|change| change.diff()).collect::<Vec<_>>()
    };
    define("horse1");
    let created = diffs().concat();
    assert!(created.contains("taskflow.sh") && created.contains("exec a"), "{created}");
    scratch.install();
    define("horse2");
    let changed = diffs();
    for diff in changed.iter().chain([&created]) {
        assert!(
            !diff.contains("horse"),
            "{}",
            diff.lines().find(|it| it.contains("horse")).unwrap()
        );
    }
    for file in [".mcp.json", TOML, "opencode.json", "tools/a"] {
        let is_marked = |diff: &String| diff.contains(file) && diff.contains("***(changed)");
        assert!(changed.iter().any(is_marked), "{file}: {changed:#?}");
    }
}
