//! What a newcomer sees first: `init`, and `taskflow` with no command.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

#[test]
fn no_command_shows_what_waits_who_works_and_what_is_next() {
    let project = Sandbox::empty();
    let outside = project.run("");
    assert!(outside.code == 2 && outside.stderr.contains("Usage: taskflow"), "{outside}");

    project.ok("init");
    assert!(project.ok("").starts_with("No task is open."));
    for line in [
        "task new Gated",
        "advance gated --agent taskmaster",
        "task new Asking --priority 0",
        "task ask asking Which?",
        "task new Taken",
        "task start taken --as agent-1",
        "task new Free",
        "task new Done",
        "task set done merged",
    ] {
        project.ok(line);
    }
    insta::assert_snapshot!(project.ok(""));
    let overview: Value = serde_json::from_str(&project.ok("--json")).unwrap();
    let ids = [&overview["waiting"][0], &overview["working"][0], &overview["next"]];
    assert_eq!(ids.map(|task| task["id"].as_str().unwrap()), ["asking", "taken", "free"]);
    assert_eq!(project.run("--personal").code, 2);
}

#[test]
fn init_takes_checks_and_keeps_those_that_there_are() {
    let project = Sandbox::empty();
    assert!(project.ok("init").contains("--check"));
    assert!(!project.ok("init --check true --check false").contains("--check"));
    project.ok("init --check ./lint --check true");
    let config: Value = serde_json::from_str(&project.read(".taskflow/config.json")).unwrap();
    assert_eq!(config["checks"], json!({"test": "true", "test-2": "false", "test-3": "./lint"}));
    assert_eq!(project.run("init --check=").code, 2);
    assert_eq!(project.run("--personal init --check true").code, 2);
}

#[test]
fn a_project_that_import_has_started_keeps_its_tasks_from_git_too() {
    let project = Sandbox::empty();
    project.write(".claude/commands/greet.md", "Say hello.\n");
    project.ok("import");
    assert_eq!(project.read(".taskflow/.gitignore"), "/tasks/\n");
}
