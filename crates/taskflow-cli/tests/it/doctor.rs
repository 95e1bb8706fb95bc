//! `taskflow doctor`, with scripts that stand in for the harnesses.

use std::os::unix::fs::{PermissionsExt, symlink};

use serde_json::{Value, json};

use crate::sandbox::{Run, Sandbox};

/// A folder for the `PATH`, in which each program prints its answer.
fn programs(answers: &[(&str, &str)]) -> Sandbox {
    let folder = Sandbox::empty();
    for (name, answer) in answers {
        folder.write(name, &format!("#!/bin/sh\necho '{answer}'\n"));
        fs_err::set_permissions(folder.path(name), PermissionsExt::from_mode(0o755)).unwrap();
    }
    folder
}

fn doctor(project: &Sandbox, path: &Sandbox, line: &str) -> Run {
    Run::of(project.command(line).env("PATH", path.root()), "")
}

#[test]
fn each_cause_is_named_until_it_is_fixed() {
    let project = Sandbox::with_config(
        r#""harnesses": ["claude", "gemini"], "install": ["default", "db"], "enforceGates": true"#,
    );
    let server = json!({
        "id": "custom:db", "title": "Database", "kind": "mcp-server", "name": "db",
        "config": { "command": "db", "env": { "KEY": "${DB_KEY}" } },
    });
    project.write(".taskflow/modules/db.json", &server.to_string());
    for line in ["install", "new skill notes", "new section tone"] {
        project.ok(line);
    }
    fs_err::remove_file(project.path(".claude/commands/task-git.md")).unwrap();
    let path = programs(&[
        ("claude", "2.1.358 (Claude Code)"),
        ("codex", "codex-cli 0.177.3"),
        ("opencode", "Node 18.0 is required'; exit '1"),
    ]);
    let before = project.files();

    let run = doctor(&project, &path, "doctor");
    assert_eq!(run.code, 1);
    insta::assert_snapshot!(run.stdout.replace(path.root().to_str().unwrap(), "BIN"));
    let report: Value =
        serde_json::from_str(&doctor(&project, &path, "doctor --json").stdout).unwrap();
    assert_eq!(report["harnesses"][0]["program"]["version"], "2.1.358");
    assert_eq!(
        [&report["unsetInputs"], &report["notInstalled"]],
        [&json!(["DB_KEY"]), &json!(["module:custom:notes"])]
    );
    assert_eq!(project.files(), before);

    project.ok("install");
    symlink(env!("CARGO_BIN_EXE_taskflow"), path.path("taskflow")).unwrap();
    assert_eq!(doctor(&project, &path, "doctor").code, 1);
    let run =
        Run::of(project.command("doctor").env("PATH", path.root()).env("DB_KEY", "SECRET"), "");
    assert!(run.code == 0 && !run.stdout.contains("SECRET"), "{run}");
}

#[test]
fn a_broken_definition_is_a_finding() {
    let project = Sandbox::with_config(r#""install": []"#);
    project.write(".taskflow/modules/half.json", "{");
    let run = doctor(&project, &programs(&[]), "doctor");
    assert!(run.code == 1 && run.stderr.contains("half.json:1"), "{run}");
}

#[test]
fn an_empty_install_list_is_a_finding() {
    let run = doctor(&Sandbox::with_config(r#""install": []"#), &programs(&[]), "doctor");
    assert!(run.code == 1 && run.stdout.contains("The config installs nothing"), "{run}");
}

#[test]
fn the_base_and_the_sync_are_looked_at() {
    let project = Sandbox::empty();
    project.git("init -b main");
    project.ok("init --harness codex --sync origin");
    let says = |parts: &[&str]| {
        let run = project.run("doctor");
        assert!(parts.iter().all(|part| run.stdout.contains(part)), "{run}");
    };
    says(&["fix   there is no base", "fix   this clone has no remote", "session of Codex"]);

    let remote = Sandbox::empty();
    remote.git("init --bare -b main");
    project.git(&format!("remote add origin {}", remote.root().display()));
    for line in ["add -A", "commit -m Start", "push origin main"] {
        project.git(line);
    }
    says(&["from `main`, and land there by a pull request", "never synced", "No check runs"]);
    project.ok("task new One");
    project.ok("task sync");
    says(&["ok    Tasks sync through `origin`"]);
    project.ok("--offline task new Two");
    says(&["`origin` lacks news of 1 task"]);
}
