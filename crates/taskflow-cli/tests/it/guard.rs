//! `taskflow gate` applies the installed permissions, and `explain --call` shows them.

use serde_json::{Value, json};

use crate::sandbox::{Run, Sandbox};

const RULES: &str = "---
kind: permissions
allow: ['Bash(ls *)']
ask: ['Bash(git push *)', 'Edit(/asked/**)']
deny: ['Bash(git tag *)', 'Read(.env)', 'Edit(/db/**)', 'WebFetch(domain:localhost)', mcp__my-db, 'Agent(x)']
---
";
const SIX: &str = r#""harnesses": ["claude", "cursor", "codex", "gemini", "copilot", "opencode"]"#;

/// Each harness, with its event before a call, a key that only it sends, and its shell tool.
const HARNESSES: [[&str; 4]; 6] = [
    ["claude", "PreToolUse", "prompt_id", "Bash"],
    ["cursor", "preToolUse", "cursor_version", "Shell"],
    ["codex", "PreToolUse", "turn_id", "Bash"],
    ["gemini", "BeforeTool", "timestamp", "run_shell_command"],
    ["copilot", "PreToolUse", "timestamp", "Bash"],
    ["opencode", "tool.execute.before", "none", "bash"],
];

fn guarded() -> Sandbox {
    let project = Sandbox::with_config(&format!(r#""install": ["module:*"], {SIX}"#));
    project.write(".taskflow/modules/rules.md", RULES);
    project.ok("install");
    project
}

fn event(harness: &str, tool: &str, input: &Value) -> Value {
    let [_, name, mark, shell] = HARNESSES.into_iter().find(|row| row[0] == harness).unwrap();
    let tool = if tool == "shell" { shell } else { tool };
    json!({"hook_event_name": name, mark: "1", "tool_input": input, "tool_name": tool})
}

/// The decision in the hook's output, or an empty text.
fn decision(run: &Run) -> String {
    assert_eq!(run.code, 0, "{run}");
    let answer: Value = run.stdout.parse().unwrap_or_default();
    let places = ["/hookSpecificOutput/permissionDecision", "/permission", "/decision"];
    places.iter().find_map(|at| answer.pointer(at)?.as_str()).unwrap_or_default().to_owned()
}

fn gate(project: &Sandbox, event: &Value) -> Run {
    Run::of(&mut project.command("gate"), &event.to_string())
}

fn on_line(project: &Sandbox, harness: &str, line: &str) -> String {
    decision(&gate(project, &event(harness, "shell", &json!({"command": line}))))
}

#[test]
fn each_harness_gets_the_same_verdict_whatever_else_is_broken() {
    let project = guarded();
    project.write(".taskflow/modules/broken.json", "{");
    project.write(".taskflow/config.json", "<<<<<<< ours");
    for [harness, ..] in HARNESSES {
        let lines = ["env git tag", "echo > db/a", "ls", "git status"];
        assert_eq!(
            lines.map(|it| on_line(&project, harness, it)),
            ["deny", "deny", "", ""],
            "{harness}"
        );
    }
}

#[test]
fn the_rules_hold_in_other_worktrees_and_in_a_project_within() {
    let project = guarded();
    project.git_ok("init");
    project.commit();
    project.git_ok("worktree add trees/a");
    assert_eq!(on_line(&project, "codex", "touch trees/a/db/a"), "deny");

    project.write("inner/.taskflow/config.json", r#"{"version": 1}"#);
    let mut inner = event("codex", "shell", &json!({"command": "env git tag"}));
    inner["cwd"] = json!(project.path("inner"));
    assert_eq!(
        decision(&Run::of(
            project.command("gate").current_dir(project.path("inner")),
            &inner.to_string()
        )),
        "deny"
    );
}

#[test]
fn each_harnesss_tools_are_known() {
    let project = guarded();
    let patch = "*** Begin Patch\n*** Update File: a\n*** Move to: db/a\n*** End Patch";
    for (harness, tool, input) in [
        ("codex", "apply_patch", json!({"command": patch})),
        ("codex", "view_image", json!({"path": ".env"})),
        ("codex", "mcp__my_db__drop", json!({})),
        ("codex", "spawn_agent", json!({"agent_type": "x"})),
        ("gemini", "shell", json!({"command": "rm a", "dir_path": "db"})),
        ("gemini", "replace", json!({"file_path": "001.sql", "old_string": "a"})),
        ("gemini", "grep_search", json!({"pattern": "a", "include_pattern": ".env"})),
        ("gemini", "web_fetch", json!({"prompt": "Read (HTTP://LocalHost:1/a), please."})),
        ("copilot", "Edit", patch.into()),
        ("copilot", "Grep", json!({"paths": ["a", ".env"]})),
        ("copilot", "my-db-drop", json!({})),
        ("cursor", "Write", json!({"file_path": "a/../db/a"})),
        ("opencode", "shell", json!({"command": "rm a", "workdir": "db"})),
        ("opencode", "apply_patch", json!({"patchText": patch})),
        ("opencode", "webfetch", json!({"url": "http://LOCALHOST"})),
        ("opencode", "task", json!({"subagent_type": "x"})),
    ] {
        assert_eq!(
            decision(&gate(&project, &event(harness, tool, &input))),
            "deny",
            "{harness} {tool}"
        );
    }
}

#[test]
fn a_question_is_put_by_the_hook_or_the_harness_or_else_the_call_is_refused() {
    let project = guarded();
    for (harness, expected) in [
        ("claude", ["ask"; 4]),
        ("copilot", ["ask"; 4]),
        ("codex", ["", "deny", "deny", "deny"]),
        ("gemini", ["", "", "deny", "deny"]),
        ("opencode", ["", "", "deny", "deny"]),
    ] {
        let lines = ["git push", "git push 2>&1", "env git push", "touch asked/a"];
        assert_eq!(lines.map(|line| on_line(&project, harness, line)), expected, "{harness}");
    }
    let line = json!({"command": "nice git 'push' -f"});
    assert!(gate(&project, &event("codex", "shell", &line)).stdout.contains("runs `git push -f`"));

    assert_eq!(on_line(&project, "cursor", "env git push"), "");
    let later = json!({"hook_event_name": "beforeShellExecution", "command": "env git push"});
    assert_eq!(decision(&gate(&project, &later)), "ask");

    // Gemini CLI has none of the project's own rules there.
    project.write("sub/a", "");
    let mut below = event("gemini", "shell", &json!({"command": "git push"}));
    below["cwd"] = json!(project.path("sub"));
    assert_eq!(decision(&gate(&project, &below)), "deny");
}

#[test]
fn arguments_that_cannot_be_read_are_refused_where_a_rule_is_about_the_tool() {
    let project = guarded();
    for input in [format!(r#"{{"command": "{}"}}"#, "a".repeat(9 << 20)), r#""\ud800""#.into()] {
        for (tool, expected) in [("Bash", "deny"), ("WebSearch", "")] {
            let start = r#""hook_event_name": "PreToolUse", "turn_id": "t""#;
            let text = format!(r#"{{{start}, "tool_name": "{tool}", "tool_input": {input}}}"#);
            assert_eq!(decision(&Run::of(&mut project.command("gate"), &text)), expected);
        }
    }
}

#[test]
fn personal_and_global_rules_hold_and_leave_with_their_module() {
    let (project, home) = (Sandbox::with_config(SIX), Sandbox::empty());
    let at_home = |line: &str, input: &str| {
        Run::of(
            project.command(line).env("HOME", home.root()).env("USERPROFILE", home.root()),
            input,
        )
    };
    let rule = |program| format!("---\nkind: permissions\ndeny: ['Bash({program} *)']\n---\n");
    project.write(".taskflow/personal/modules/mine.md", &rule("mv"));
    project.ok("--personal install module:mine");
    assert_eq!(at_home("--global init --harness codex", "").code, 0);
    home.write(".config/taskflow/.taskflow/modules/all.md", &rule("rm"));
    assert_eq!(at_home("--global install module:all", "").code, 0);

    let decisions = || {
        let events =
            ["env mv a", "env rm a"].map(|it| event("codex", "shell", &json!({"command": it})));
        events.map(|event| decision(&at_home("gate", &event.to_string())))
    };
    assert_eq!(decisions(), ["deny", "deny"]);
    project.ok("--personal uninstall module:mine");
    assert_eq!(at_home("--global uninstall module:all", "").code, 0);
    assert_eq!(decisions(), ["", ""]);
}

#[test]
fn explain_gives_the_verdict_and_its_rule() {
    let project = guarded();
    for (call, code, verdict, rule) in [
        ("Bash(cd a && git -C .. tag)", 1, "deny", json!("Bash(git tag *)")),
        ("Edit(/db/a)", 1, "deny", json!("Edit(/db/**)")),
        ("Bash(git push -f)", 1, "ask", json!("Bash(git push *)")),
        ("Bash(ls -l)", 0, "allow", json!("Bash(ls *)")),
        ("Read(README.md)", 0, "none", Value::Null),
    ] {
        let line = format!("explain --call '{call}'");
        let (run, report) = (project.run(&line), project.json(&line));
        assert!(run.code == code && run.stdout.starts_with(verdict), "{run}");
        assert_eq!((&report["verdict"], &report["rule"]), (&json!(verdict), &rule));
    }
    assert_eq!(project.run("explain --call 'git push'").code, 2);
}

#[test]
fn doctor_says_what_a_teammate_without_taskflow_lacks() {
    let report = &guarded().json("doctor")["guard"];
    let of_codex =
        report["withoutTaskflow"].as_array().unwrap().iter().find(|it| it["harness"] == "codex");
    assert!(of_codex.unwrap()["rules"].to_string().contains("Edit(/db/**)"), "{report}");
    assert_eq!(report["unguardedInSubfolders"], json!(["claude", "gemini"]));
}

#[test]
fn a_codex_profile_does_not_replace_the_users_own_sandbox() {
    let project = Sandbox::with_config(r#""install": ["module:*"], "harnesses": ["codex"]"#);
    let module = "---\nkind: permissions\ndeny: ['Read(.env)']\nfor: {codex: {extends: ':workspace'}}\n---\n";
    project.write(".taskflow/modules/rules.md", module);
    project.write(".codex/config.toml", "sandbox_mode = \"read-only\"\n");
    let run = project.run("install");
    assert!(run.code == 2 && run.stderr.contains(".codex/config.toml:1:1"), "{run}");
    assert_eq!(project.read(".codex/config.toml"), "sandbox_mode = \"read-only\"\n");
}
