//! `init`, `install`, `uninstall` and `check`.

use insta::assert_snapshot;

use crate::sandbox::Sandbox;

#[test]
fn an_edit_is_drift_and_uninstall_leaves_nothing() {
    let project = Sandbox::empty();
    project.ok("init");
    assert_snapshot!(project.run("check --strict"));
    assert_eq!(project.ok("init"), "Everything is up to date.\n");

    let path = ".claude/commands/task-git.md";
    let written = project.read(path);
    project.write(path, &written.replace("# Git steward", "# Mine"));
    assert_snapshot!(project.run("check"));
    assert_eq!(project.run("install").code, 1);

    project.write(path, &written);
    project.ok("uninstall --all");
    assert_eq!(project.names(), [".taskflow"]);
}

#[test]
fn a_conflict_at_init_writes_nothing() {
    let project = Sandbox::empty();
    project.write(".claude/commands/task-git.md", "Ours.\n");
    let failure = project.json("init");
    assert_eq!(failure["errors"][0]["code"], "conflict");
    assert_eq!(failure["conflicts"][0]["path"], ".claude/commands/task-git.md");
    assert_eq!(project.names(), [".claude"]);
}

#[test]
fn the_baseline_gets_a_file_only_if_something_refers_to_it() {
    let project = Sandbox::empty();
    project.ok("init");
    assert_eq!(project.names(), [".agents", ".claude", ".cursor", ".taskflow"]);

    project.write(
        ".taskflow/modules/rules.json",
        r#"{"id": "custom:rules", "title": "T", "kind": "include", "ref": "AGENT_SECURITY.md"}"#,
    );
    project.write(".taskflow/agents/a.md", "---\nmodules: [custom:rules]\n---\nA\n");
    project.ok("install custom:a");
    assert!(project.read("AGENT_SECURITY.md").starts_with("# Security"));
}

#[test]
fn items_are_spliced_into_the_config_in_full() {
    let project = Sandbox::with_config("/* ours */ \"harnesses\": [\"claude\"]");
    project.write(".taskflow/agents/note.md", "---\nbaseline: false\n---\nTake a note.\n");
    assert_snapshot!(project.run("install note --dry-run"));
    assert_eq!(project.names(), [".taskflow"]);

    project.ok("install note");
    project.ok("install custom:note");
    assert_eq!(
        project.read(".taskflow/config.json"),
        "{\"version\": 1, /* ours */ \"harnesses\": [\"claude\"], \"install\": [\n  \"agent:custom:note\"\n]}\n",
    );
}

#[test]
fn an_item_whose_definition_is_gone_can_be_uninstalled() {
    let project = Sandbox::with_config("\"install\": [\"agent:custom:note\"]");
    project.write(".taskflow/agents/note.md", "Take a note.\n");
    project.ok("install");
    fs_err::remove_file(project.path(".taskflow/agents/note.md")).unwrap();
    assert_snapshot!(project.run("install"));
    project.ok("uninstall note");
    assert_eq!(project.names(), [".taskflow"]);
}

#[test]
fn a_part_of_a_flow_cannot_be_uninstalled_alone() {
    assert_snapshot!(Sandbox::with_config("\"install\": [\"default\"]").run("uninstall task-git"));
}

#[test]
fn an_edge_adds_a_handover_only_in_its_flow() {
    let project = Sandbox::with_config("\"install\": [\"ship\"]");
    let alone = Sandbox::with_config("\"install\": []").ok("compose task-git");
    project.write(".taskflow/agents/deploy.md", "Deploy.\n");
    project.write(
        ".taskflow/flows/ship.json",
        r#"{"id": "custom:ship", "title": "Ship", "agents": ["task-git", "custom:deploy"], "flow": [
            {"from": "task-git", "to": "custom:deploy", "on": "merged", "handover": {"when": "main is green"}}]}"#,
    );
    project.ok("install");
    assert!(
        project
            .read(".claude/commands/task-git.md")
            .contains("hand over to `custom:deploy` — when main is green: stop")
    );
    assert_eq!(project.ok("compose task-git"), alone);
}

#[test]
fn failures_have_exit_code_two_and_a_json_form() {
    let project = Sandbox::empty();
    for (line, code) in
        [("check", "not-a-project"), ("chekc", "usage"), ("init --harness vim", "usage")]
    {
        assert_eq!(project.run(line).code, 2, "{line}");
        assert_eq!(project.json(line)["errors"][0]["code"], code);
    }
    for (config, code) in [
        (r#"{"version": 2, "new": 1}"#, "newer-format"),
        (r#"{"version": 1, "requires": ">=99"}"#, "wrong-taskflow-version"),
    ] {
        project.write(".taskflow/config.json", config);
        assert_eq!(project.json("install")["errors"][0]["code"], code);
    }
}

#[test]
fn drift_names_another_version() {
    let project = Sandbox::empty();
    project.ok("init");
    let manifest = project.read(".taskflow/managed.json");
    project.write(".taskflow/managed.json", &manifest.replace(env!("CARGO_PKG_VERSION"), "0.0.1"));
    project.ok("check");
    fs_err::remove_file(project.path(".claude/commands/task-git.md")).unwrap();
    assert!(project.run("check").stdout.contains("installed by taskflow 0.0.1"));
}

#[test]
fn uninstalling_a_custom_id_spares_its_built_in_twin() {
    let sandbox = Sandbox::with_config(r#""install": ["agent:task-git"]"#);
    sandbox.write(".taskflow/agents/task-git.md", "Mine.\n");
    sandbox.ok("install");
    let run = sandbox.run("uninstall agent:custom:task-git");
    assert!(run.stderr.contains("was not installed"), "{run}");
    assert!(sandbox.read(".claude/commands/task-git.md").contains("# Git steward"));
}

#[test]
fn a_missing_subcommand_is_named_in_json() {
    assert!(Sandbox::empty().run("--json task").stdout.contains("subcommand is required"));
}
