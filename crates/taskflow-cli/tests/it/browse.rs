//! `list`, `show`, `eject` and `inputs`.

use insta::assert_snapshot;

use crate::sandbox::{Run, Sandbox};

#[test]
fn list_and_show_say_who_uses_what() {
    let project = Sandbox::with_config("\"install\": [\"agent:task-implement\"]");
    project.write("src/deep/file", "");
    assert_snapshot!(project.run("-C src/deep list agents"));
    assert_snapshot!(project.run("show minimal-diff"));
    assert_snapshot!(project.run("show minimal-dif"));
}

#[test]
fn ejecting_everything_changes_no_installed_file() {
    let project = Sandbox::with_config("\"install\": [\"default\", \"testing\"]");
    project.ok("install");
    for definition in project.json("list")["definitions"].as_array().unwrap() {
        let run = project.run(&format!("eject {}", definition["id"]));
        assert_eq!(run.code, if definition["locked"] == true { 2 } else { 0 }, "{run}");
    }
    project.ok("check --strict");

    let path = ".taskflow/modules/scope-guard.md";
    project.write(path, &project.read(path).replace("Stay in scope", "Scope"));
    assert_snapshot!(project.run("eject scope-guard --diff"));
}

#[test]
fn inputs_never_show_a_secret() {
    let project = Sandbox::with_config(
        r#""install": ["db"], "inputs": {"HOST": "db.test", "TOKEN": "hunter2"}"#,
    );
    project.write(
        ".taskflow/modules/db.json",
        r#"{"id": "custom:db", "title": "Db", "kind": "mcp-server", "name": "db",
            "config": {"command": "db", "args": ["${HOST}", "${TOKEN}", "${PORT}", "${CLAUDE_PROJECT_DIR}"]},
            "inputs": [{"name": "HOST", "secret": false}, {"name": "TOKEN", "title": "API token"}]}"#,
    );
    assert_snapshot!(Run::of(project.command("inputs").env("TOKEN", "hunter3"), ""));
    assert_snapshot!(project.run("install"));
    assert!(project.read(".mcp.json").contains("\"db.test\",\n        \"${TOKEN}\""));
}
