//! Gates bind by default, and an approval or a passed check is true of what the task has now.

use serde_json::json;

use super::each;
use crate::sandbox::Sandbox;

const FLOW: &str = r#"{"id": "custom:f", "title": "F", "agents": ["custom:writer", "custom:shipper"],
  "statuses": [{"id": "open", "title": "O"}, {"id": "written", "title": "W"},
    {"id": "shipped", "title": "S", "terminal": true}],
  "flow": [{"from": "custom:writer", "to": "custom:shipper", "on": "written", "handover": {"mode": "gated"}},
    {"from": "custom:shipper", "to": "shipped"}]}"#;

/// A committed project with `keys` in its config, the flow above, and the task `t` of `flow`.
fn project(flow: &str, keys: &str) -> Sandbox {
    let project = Sandbox::repository();
    let config = format!(r#"{{"version": 1, "install": ["flow:{flow}"]{keys}}}"#);
    project.write(".taskflow/config.json", &config);
    project.write(".taskflow/flows/f.json", FLOW);
    project.write(".taskflow/agents/writer.md", "Write.\n");
    project.write(".taskflow/agents/shipper.md", "Ship.\n");
    project.commit();
    project.ok("task new t");
    project
}

impl Sandbox {
    fn is_stale(&self) -> bool {
        self.json("task show t")["evidence"][0]["stale"].as_bool().unwrap()
    }
}

#[test]
fn a_gate_binds_by_default_and_otherwise_leaves_a_record() {
    let strict = project("flow/autopilot", "");
    strict.store_doc("t", "spec", "One.\n");
    strict.ok("advance t --agent autopilot/spec");
    assert_eq!(strict.refusal("advance t --agent autopilot/implement", 1), "gate-closed");

    let lax = project("f", r#", "enforceGates": false"#);
    lax.ok("advance t --agent writer");
    let moved = lax.json("advance t --agent shipper");
    assert_eq!(each(&moved["warnings"], "code"), ["gate-closed"]);
    assert_eq!(
        (&moved["history"][2]["unapproved"], &moved["history"][2]["actor"]),
        (&json!(true), &json!("person"))
    );
    assert!(lax.ok("task show t").contains("through a gate that nobody approved"));
}

#[test]
fn a_new_version_of_an_approved_spec_closes_the_gate_and_is_shown() {
    let project = project("f", "");
    project.store_doc("t", "spec", "One.\n");
    project.ok("advance t --agent writer");
    assert!(project.ok("approve t").contains("covering `spec`"));
    project.ok("task start t");
    project.store_doc("t", "spec", "Two.\n");
    assert_eq!(project.refusal("advance t --agent shipper", 1), "gate-closed");
    assert_eq!(
        project.json("task list --waiting")["tasks"][0]["warnings"][0]["code"],
        "stale-approval"
    );
    assert!(project.ok("task show t").contains("-One.\n+Two.\n"));
    assert!(project.ok("approve t").contains("-One.\n+Two.\n"));

    project.write(".taskflow/tasks/t/spec.md", "Three.\n");
    assert_eq!(project.refusal("advance t --agent shipper", 1), "gate-closed");
    fs_err::remove_file(project.path(".taskflow/tasks/t/spec.md")).unwrap();
    project.ok("advance t --agent shipper");
}

#[test]
fn approve_takes_several_tasks_and_one_refusal_stops_no_other() {
    let project = project("f", "");
    project.ok("task new u");
    project.ok("task new v");
    project.ok("advance t --agent writer");
    project.ok("advance v --agent writer");
    let run = project.run("--json approve t u v");
    let answer: serde_json::Value = run.stdout.parse().unwrap();
    assert_eq!((run.code, each(&answer["tasks"], "id")), (1, vec!["t", "v"]));
    assert_eq!(each(&answer["errors"], "code"), ["no-gate"]);
    project.ok("advance v --agent shipper");
}

#[test]
fn no_rename_by_hand_opens_a_gate() {
    for (old, shipper) in [("writer", "shipper"), ("shipper", "other")] {
        let project = project("f", "");
        project.ok("advance t --agent writer");
        project.git_ok(&format!("mv .taskflow/agents/{old}.md .taskflow/agents/other.md"));
        let flow = FLOW.replace(&format!("custom:{old}"), "custom:other").replace("gated", "auto");
        project.write(".taskflow/flows/f.json", &flow);
        let advance = format!("advance t --agent {shipper}");
        assert_eq!(project.refusal(&advance, 1), "gate-closed");
        assert_eq!(project.json("task show t")["waiting"], true);
        project.ok("approve t");
        project.ok(&advance);
    }
}

#[test]
fn a_branch_that_is_older_than_a_gate_or_a_check_skips_neither() {
    let project = project("f", "");
    project.write(".taskflow/flows/f.json", &FLOW.replace("gated", "auto"));
    project.commit();
    let old = project.new_worktree("old");
    project.write(".taskflow/flows/f.json", FLOW);
    let keys = r#""checks": {"test": "true"}, "evidence": {"shipped": {"checks": ["test"]}}"#;
    project.write(
        ".taskflow/config.json",
        &format!(r#"{{"version": 1, "install": ["flow:f"], {keys}}}"#),
    );
    project.commit();

    old.ok("advance t --agent writer");
    assert_eq!(old.refusal("advance t --agent shipper", 1), "gate-closed");
    project.ok("approve t");
    assert_eq!(old.refusal("advance t --agent shipper", 1), "missing-evidence");
    assert!(old.run("advance t --agent shipper").stderr.contains("Merge `main`, and try again."));
    old.git_ok("merge main");
    old.ok("verify t");
    old.ok("advance t --agent shipper");
}

#[test]
fn newer_rules_bind_wherever_and_however_the_default_branch_has_them() {
    const CONFIG: &str = ".taskflow/config.json";
    let config = |keys: &str| format!(r#"{{"version": 1, "install": ["flow:f"], {keys}}}"#);
    let check =
        config(r#""checks": {"test": "false"}, "evidence": {"written": {"checks": ["test"]}}"#);
    let is_held = |old: &Sandbox, by: &str| {
        old.ok("task new u --flow f");
        let refusal = old.run("advance u --agent writer");
        assert!(refusal.stderr.contains(&format!("Merge `{by}`,")), "{}", refusal.stderr);
    };
    for (path, text) in [
        (".taskflow/flows/f.json", FLOW.replace("custom:f", "custom:g")),
        (CONFIG, config(r#""requires": ">=99""#)),
    ] {
        let main = project("f", "");
        let old = main.new_worktree("old");
        main.write(path, &text);
        main.commit();
        is_held(&old, "main");
    }

    let main = project("f", "");
    let (old, renamed) = (main.new_worktree("old"), main.new_worktree("renamed"));
    main.write(CONFIG, &check);
    main.commit();
    renamed.ok("rename flow:f g");
    assert!(renamed.run("advance t --agent writer").stderr.contains("Merge `main`,"));
    main.write("app/README.md", "");
    main.git_ok("mv .taskflow app");
    main.commit();
    is_held(&old, "main");

    // A remote that no branch follows may be another project's.
    let alone = project("f", "");
    let other = alone.clone_repository();
    other.write(CONFIG, &check);
    other.commit();
    alone.git_ok(&format!("remote add --fetch other {}", other.quoted()));
    alone.ok("advance t --agent writer");

    // The remote has some news, and the local branch has more.
    let remote = project("f", "");
    let clone = remote.clone_repository();
    let old = clone.new_worktree("old");
    remote.write(CONFIG, &config(r#""enforceGates": true"#));
    remote.commit();
    clone.git_ok("pull");
    clone.write(CONFIG, &check);
    clone.commit();
    is_held(&old, "main");

    let clone = remote.clone_repository();
    clone.git_ok("remote rename origin upstream");
    remote.write(CONFIG, &check);
    remote.commit();
    clone.git_ok("fetch upstream");
    is_held(&clone, "upstream/main");

    // A flow that only this branch has is bound by nothing else.
    clone.write(".taskflow/flows/own.json", &FLOW.replace("custom:f", "custom:own"));
    clone.ok("task new v --flow own");
    clone.ok("advance v --agent writer");
}

#[test]
fn a_rejection_made_apart_from_a_move_wins_and_waits_for_a_person() {
    let (remote, one) = (Sandbox::empty(), project("f", ""));
    remote.git_ok("init --bare");
    let (two, sync) = (one.clone_repository(), format!("task sync {}", remote.quoted()));
    one.ok("advance t --agent writer");
    one.ok("approve t");
    [&one, &two].into_iter().for_each(|clone| drop(clone.ok(&sync)));
    one.ok("reject t --note No");
    two.ok("task note t Deeper");
    two.ok("advance t --agent shipper");
    [&one, &two, &one].into_iter().for_each(|clone| drop(clone.ok(&sync)));
    for clone in [&one, &two] {
        let task = clone.json("task show t");
        assert_eq!((&task["status"], &task["waiting"]), (&json!("open"), &json!(true)));
        assert_eq!(clone.refusal("advance t --agent writer", 1), "diverged");
        assert_eq!(clone.refusal("task next", 1), "no-task");
    }
    assert!(one.run("task set t open").stderr.contains("waits at no gate"));
    one.ok("advance t --agent writer");
}

#[test]
fn a_rejection_of_finished_code_goes_straight_to_the_fixer() {
    let review = ["task-review --to approved", "task-human-review --to approved"];
    for (flow, start, moves, fixer) in [
        ("default", "implemented", &["task-git"][..], "task-review-fix"),
        ("default", "pushed", &review[..1], "task-review-fix"),
        ("default", "approved", &review[1..], "task-review-fix"),
        ("flow/autopilot", "approved", &[], "autopilot/fix"),
    ] {
        let project = project(flow, "");
        project.ok(&format!("task set t {start}"));
        moves.iter().for_each(|step| drop(project.ok(&format!("advance t --agent {step}"))));
        project.ok("reject t --note 'It leaks'");
        let next = project.json("task next");
        assert_eq!((&next["status"], &next["agent"]), (&json!("fix-needed"), &json!(fixer)));
        assert!(project.ok("task show t").contains("said:\n      It leaks"));
        project.ok(&format!("advance t --agent {fixer}"));
    }
}

#[test]
fn reject_to_must_name_another_status() {
    let project = project("f", "");
    for status in ["nowhere", "written"] {
        let flow = FLOW.replace(r#""W""#, &format!(r#""W", "rejectTo": "{status}""#));
        project.write(".taskflow/flows/f.json", &flow);
        assert_eq!(each(&project.json("check")["errors"], "code"), ["invalid-flow"]);
    }
}

const CHECKED: &str = r#", "evidence": {"written": {"checks": ["test"]}},
    "checks": {"test": "test ! -e .git/break || { touch log; false; }"}"#;

#[test]
fn a_stale_result_says_so() {
    let project = project("f", CHECKED);
    let other = project.new_worktree("other");
    other.write("elsewhere", "");
    project.ok("verify t");
    assert!(
        !project.is_stale() && !other.is_stale() && !project.ok("task show t").contains("stale")
    );
    project.write("code", "broken");
    assert!(project.is_stale() && other.is_stale());
    assert_eq!(project.json("task list")["tasks"][0]["evidence"][0]["stale"], true);
    let shown = project.ok("task show t");
    assert!(
        shown.lines().filter(|line| line.contains("passed")).all(|line| line.contains("stale"))
    );
}

#[test]
fn a_later_failure_outranks_a_pass_on_the_same_content() {
    let project = project("f", CHECKED);
    project.ok("verify t");
    project.write(".git/break", "");
    assert_eq!(project.run("verify t").code, 1);
    fs_err::remove_file(project.path("log")).unwrap();
    assert_eq!(project.refusal("advance t --agent writer", 1), "missing-evidence");
}

#[test]
fn a_tracked_file_counts_however_git_is_told_to_overlook_it() {
    for mark in ["assume-unchanged", "skip-worktree"] {
        let project = project("f", CHECKED);
        project.write("settings", "one");
        project.commit();
        project.write(".gitignore", "settings\n");
        project.git_ok(&format!("update-index --{mark} settings"));
        project.ok("verify t");
        assert!(!project.is_stale());
        project.write("settings", "two");
        assert_eq!(project.refusal("advance t --agent writer", 1), "missing-evidence");
    }
}

#[test]
fn a_commit_in_a_submodule_changes_no_content() {
    let (project, library) = (project("f", CHECKED), Sandbox::repository());
    library.write("code", "one");
    library.commit();
    project
        .git_ok(&format!("-c protocol.file.allow=always submodule add {} lib", library.quoted()));
    project.write("lib/code", "two");
    project.ok("verify t");
    project.git_ok("-C lib commit -am Two");
    assert!(!project.is_stale());
    project.write("lib/code", "three");
    assert!(project.is_stale());
}

#[test]
fn json_keeps_the_end_of_a_long_output() {
    let project = project("f", r#", "checks": {"test": "seq 1000000"}"#);
    let answer = project.json("verify t test");
    let output = answer["checks"][0]["output"].as_str().unwrap();
    assert!(
        output.len() < 1_100_000
            && output.starts_with("[The first ")
            && output.ends_with("\n1000000\n")
    );
}
