//! Definitions from insight-flow.

use taskflow_project::{Obstacle, Project};

use crate::scratch::Scratch;
use crate::set_up::files;

const SET_UP: [(&str, &str); 5] = [
    (
        "insightFlow/modules/role.json",
        r#"{"id": "custom:role", "title": "R", "kind": "section", "body": "Cook."}"#,
    ),
    (
        "insightFlow/modules/kit.json",
        r#"{"id": "custom:kit", "title": "K", "kind": "bundle", "modules": ["activity"]}"#,
    ),
    (
        "insightFlow/agents/cook.json",
        r#"{"id": "custom:cook", "title": "C", "modules": ["custom:role", "actions", "custom:kit", "security"]}"#,
    ),
    (
        "insightFlow/agents/taste.json",
        r#"{"id": "custom:taste", "title": "T", "modules": ["custom:role"], "command": {"name": "tasktaste"}}"#,
    ),
    (
        "insightFlow/projects/meal.json",
        r#"{"id": "custom:meal", "title": "M", "agents": ["custom:cook", "custom:taste", "task-incident"],
            "statuses": [{"id": "raw", "title": "R"}, {"id": "hot", "title": "H"}, {"id": "served", "title": "S", "terminal": true}],
            "flow": [{"from": "custom:cook", "to": "custom:taste", "on": "hot", "handover": {"mode": "auto"}},
                     {"from": "custom:cook", "to": "task-incident", "on": "raw"},
                     {"from": "custom:taste", "to": "served", "on": "served"}],
            "layout": {"task-incident": {"x": 0, "y": 0}}}"#,
    ),
];

#[test]
fn commands_keep_their_names_and_unshipped_references_are_reported() {
    let scratch = Scratch::with_files(&SET_UP);
    let import = scratch.adopt();
    assert_eq!(
        files(&import),
        ["modules/role.md", "agents/cook.json", "agents/taste.json", "flows/meal.json"]
    );
    let dropped = import.left_alone.iter().filter(|left| left.obstacle == Obstacle::Unshipped);
    let dropped: Vec<_> = dropped.map(|left| left.entry.as_deref().unwrap()).collect();
    assert_eq!(dropped, ["actions", "custom:kit", "activity", "task-incident"]);

    assert!(scratch.text(".claude/commands/task-cook.md").contains("/tasktaste TASK"));
    assert!(scratch.text(".claude/commands/tasktaste.md").contains("Cook."));
    assert!(Project::open(scratch.root()).unwrap().registry().find_routes("meal").is_ok());
}

#[test]
fn what_it_installed_belongs_to_its_definition() {
    let scratch = Scratch::with_files(&SET_UP);
    scratch.write(".claude/commands/task-cook.md", "What insight-flow composed.\n");
    assert_eq!(scratch.adopt().imported.len(), 4);
    assert!(scratch.text(".claude/commands/task-cook.md").contains("Cook."));
}

#[test]
fn an_invalid_definition_takes_only_its_users_with_it() {
    let scratch = Scratch::with_files(&SET_UP[..4]);
    scratch.edit("insightFlow/agents/cook.json", "actions", "custom:gone");
    let import = scratch.adopt();
    assert_eq!(files(&import), ["modules/role.md", "agents/taste.json"]);
    assert!(import.left_alone.iter().any(|left| left.reason.contains("custom:gone")));
}
