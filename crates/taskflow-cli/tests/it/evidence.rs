//! Moves that need proof, and `auto` handovers that stop at a limit.

#![cfg(unix)]

use serde_json::json;

use crate::sandbox::Sandbox;

const IMPLEMENT: &str = "advance a --agent task-implement";

/// A task at `ready`, whose next status needs the check `test`, which runs `command`.
fn ready(sandbox: Sandbox, command: &str) -> Sandbox {
    let config = json!({
        "version": 1, "harnesses": "claude", "install": ["flow:default"],
        "checks": {"test": command}, "evidence": {"implemented": {"checks": ["test"]}},
    });
    sandbox.write(".taskflow/config.json", &config.to_string());
    sandbox.write(".gitignore", "build/\n");
    sandbox.write("code", "bad\n");
    sandbox.ok("task new a");
    sandbox.ok("task set a ready");
    sandbox
}

/// Whether the move is allowed now. It leaves the task at `ready`.
fn may_advance(project: &Sandbox) -> bool {
    let run = project.run(IMPLEMENT);
    assert!(
        run.code == 0 || (run.code == 1 && run.stderr.contains("taskflow verify a test")),
        "{run}"
    );
    project.ok("task set a ready");
    run.code == 0
}

#[test]
fn a_result_holds_for_the_content_that_it_saw() {
    let project = ready(Sandbox::repository(), "echo checking; grep -q good code");
    project.commit();
    assert!(!may_advance(&project));
    let failed = project.run("verify a");
    assert!(failed.code == 1 && failed.stdout.starts_with("checking\ntest: failed\n"), "{failed}");
    assert!(!may_advance(&project));

    project.write("code", "good\n");
    project.write("new file", "1\n");
    assert_eq!(
        project.json("verify a")["checks"],
        json!([{"check": "test", "passed": true, "output": "checking\n"}])
    );
    assert!(may_advance(&project));
    project.git_ok("add code");
    project.write("build/output", "1\n");
    assert!(may_advance(&project));
    project.commit();
    assert!(may_advance(&project));

    project.write("code", "GOOD\n");
    assert!(!may_advance(&project));
    project.commit();
    assert!(!may_advance(&project));
    project.write("code", "good\n");
    assert!(may_advance(&project));
}

#[test]
fn every_kind_of_change_makes_a_result_stale() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let project = ready(Sandbox::repository(), "true");
    project.commit();
    let inner = Sandbox::repository();
    inner.write("file", "1\n");
    inner.commit();
    project
        .git_ok(&format!("-c protocol.file.allow=always submodule add {} inner", inner.quoted()));
    let changes: [&dyn Fn(); 6] = [
        &|| project.write("untracked", ""),
        &|| {
            fs_err::set_permissions(project.path("code"), PermissionsExt::from_mode(0o755)).unwrap()
        },
        &|| fs_err::remove_file(project.path("code")).unwrap(),
        &|| project.write("code/inside", ""),
        &|| symlink("nowhere", project.path("link")).unwrap(),
        &|| project.write("inner/file", "2\n"),
    ];
    for (index, change) in changes.iter().enumerate() {
        project.ok("verify a");
        assert!(may_advance(&project), "{index}");
        change();
        assert!(!may_advance(&project), "{index}");
    }
}

#[test]
fn an_edit_while_the_check_runs_spoils_its_result() {
    let project = ready(Sandbox::repository(), "echo edited > code");
    let run = project.run("verify a");
    assert!(run.code == 1 && run.stderr.contains("changed-during-check"), "{run}");
    assert!(!may_advance(&project));
    project.write("code", "bad\n");
    assert!(!may_advance(&project));
}

#[test]
fn verify_leaves_the_index_alone_and_needs_no_repository() {
    let project = ready(Sandbox::repository(), "true");
    let before = project.git_ok("count-objects");
    project.ok("verify a");
    assert_eq!(
        (project.git_ok("ls-files"), project.git_ok("count-objects")),
        (String::new(), before)
    );

    let plain = ready(Sandbox::empty(), "true");
    plain.ok("verify a");
    assert!(may_advance(&plain));
    plain.write("folder/file", "");
    assert!(!may_advance(&plain));
}

#[test]
fn advance_runs_no_check_and_the_prompt_names_the_evidence() {
    let project = ready(Sandbox::repository(), "touch ran");
    assert!(!may_advance(&project) && !project.path("ran").exists());
    let prompt = project.ok("compose task-implement --flow default");
    assert!(prompt.contains("--to implemented`, once `taskflow verify TASK test` has passed\n"));
    assert_eq!(project.refusal("verify a tset", 2), "unknown-check");
}

#[test]
fn misspelt_evidence_is_never_taken_for_none() {
    let codes = |keys: &str| {
        let check = Sandbox::with_config(keys).json("check");
        json!([check["errors"][0]["code"], check["warnings"][0]["code"]])
    };
    assert_eq!(
        codes(r#""evidence": {"ready": {"checks": ["test"]}}"#),
        json!(["unknown-check", null])
    );
    assert_eq!(
        codes(r#""evidence": {"redy": {"docs": ["spec"]}}"#),
        json!([null, "unknown-status"])
    );
    assert_eq!(codes(r#""checks": {"test": " "}"#), json!(["invalid-value", null]));

    let project = Sandbox::with_config(r#""install": ["flow:f"]"#);
    project.write(".taskflow/agents/x.md", "Work.\n");
    let end =
        json!({"id": "end", "title": "E", "terminal": true, "evidence": {"checks": ["test"]}});
    let flow = json!({
        "id": "custom:f", "title": "F", "agents": ["custom:x"],
        "statuses": [{"id": "open", "title": "O"}, end], "flow": [{"from": "custom:x", "to": "end"}],
    });
    project.write(".taskflow/flows/f.json", &flow.to_string());
    assert_eq!(project.json("install")["warnings"][0]["code"], "unknown-check");
    project.ok("task new a");
    assert_eq!(project.refusal("advance a --agent x", 2), "unknown-check");
}

/// An autopilot task that has just been implemented.
fn in_review() -> Sandbox {
    let project = Sandbox::with_config(r#""install": ["flow/autopilot"], "enforceGates": false"#);
    project.ok("task new a");
    project.store_doc("a", "spec", "Do it.\n");
    project.ok("advance a --agent autopilot/spec");
    project.ok("approve a");
    project.ok("advance a --agent autopilot/implement");
    project
}

fn ask_for_fixes(project: &Sandbox) -> serde_json::Value {
    project.store_doc("a", "review", "Fix it.\n");
    project.json("advance a --agent autopilot/review --to fix-needed")
}

#[test]
fn parallel_reviews_join_and_count_only_since_the_last_move() {
    let project = in_review();
    let approve = "advance a --agent autopilot/review --to approved";
    project.store_doc("a", "review-security", "Fine.\n");
    ask_for_fixes(&project);
    project.ok("advance a --agent autopilot/fix");
    project.store_doc("a", "review", "Fine.\n");
    project.write(".taskflow/tasks/a/review-correctness.md", "Fine.\n");

    let refused = project.run(approve);
    let commands = "again:\n       taskflow task doc a review-security --set FILE\n\n";
    assert!(refused.code == 1 && refused.stderr.ends_with(commands), "{refused}");
    project.store_doc("a", "review-security", "Fine.\n");
    project.ok(approve);
}

#[test]
fn a_limit_binds_without_enforced_gates_until_a_person_acts() {
    let project = in_review();
    for _ in 0..2 {
        for _ in 0..3 {
            assert_eq!(ask_for_fixes(&project)["next"][0]["mode"], "auto");
            project.ok("advance a --agent autopilot/fix");
        }
        let stopped = ask_for_fixes(&project);
        assert_eq!(json!([stopped["next"][0]["mode"], stopped["waiting"]]), json!(["gated", true]));
        for line in
            ["advance a --agent autopilot/fix", "advance a --agent autopilot/spec", "task start a"]
        {
            assert_eq!(project.refusal(line, 1), "gate-closed");
        }
        project.ok("approve a");
        project.ok("advance a --agent autopilot/fix");
    }
}

#[test]
fn a_loop_is_an_auto_cycle_only_without_a_limit() {
    let project = in_review();
    project.ok("install");
    project.ok("check --strict");
    project.ok("eject flow/autopilot");
    let (file, limited) = (".taskflow/flows/flow-autopilot.json", r#""limit": 3"#);
    let flow = project.read(file);
    project.write(file, &flow.replace(limited, r#""x-limit": 3"#));
    assert_eq!(project.json("check")["warnings"][0]["code"], "auto-cycle");
    for faulty in [flow.replace(limited, r#""limit": 0"#), flow.replace("\"auto\"", "\"gated\"")] {
        project.write(file, &faulty);
        assert_eq!(project.run("check").code, 2);
    }
}

#[test]
fn an_edit_counts_though_git_is_told_to_overlook_its_file() {
    for mark in ["--assume-unchanged", "--skip-worktree"] {
        let project = ready(Sandbox::repository(), "true");
        project.commit();
        project.ok("verify a");
        project.git_ok(&format!("update-index {mark} code"));
        assert!(may_advance(&project), "{mark}");
        project.write("code", "edited\n");
        assert!(!may_advance(&project), "{mark}");
    }
}

#[test]
fn a_move_that_needs_all_checks_says_when_there_is_none() {
    let project = Sandbox::with_config(r#""install": ["flow:flow/quick"]"#);
    project.ok("task new a");
    assert_eq!(project.json("advance a --agent quick/change")["warnings"][0]["code"], "no-checks");
}
