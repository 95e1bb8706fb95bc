//! Answers that must not mislead, and warnings that a team has accepted.

use crate::sandbox::Sandbox;

/// Two hooks that OpenCode cannot run, with `accept` as given.
fn lossy(accept: &str) -> Sandbox {
    let keys = format!(r#""harnesses": "opencode", "install": ["module:*"], "accept": {accept}"#);
    let sandbox = Sandbox::with_config(&keys);
    let hook = |id| {
        format!(
            r#"{{"id": "custom:{id}", "title": "H", "kind": "hook", "event": "Stop", "command": "{id}"}}"#
        )
    };
    sandbox.write(".taskflow/modules/hooks.json", &format!("[{},\n{}]", hook("a"), hook("b")));
    sandbox.ok("install");
    sandbox
}

fn warnings(sandbox: &Sandbox) -> Vec<String> {
    let check = sandbox.json("check");
    let all = check["warnings"].as_array().unwrap().iter();
    all.map(|warning| format!("{} {}", warning["code"], warning["id"]).replace('"', "")).collect()
}

#[test]
fn an_accepted_warning_is_neither_shown_nor_counted() {
    let all = lossy(r#"[{"code": "not-expressible", "reason": "We know"}]"#);
    assert_eq!(all.run("install").stderr, "");
    all.ok("check --strict");

    for id in ["custom:a", "a", "module:custom:a"] {
        let one = lossy(&format!(r#"[{{"code": "not-expressible", "id": "{id}"}}]"#));
        assert_eq!(warnings(&one), ["not-expressible module:custom:b"], "{id}");
    }
}

#[test]
fn an_entry_that_accepts_nothing_is_a_warning() {
    let sandbox = lossy(
        r#"[{"code": "not-expressible"}, {"code": "not-expressible", "id": "agent:a"},
            {"code": "unused-accept"}]"#,
    );
    assert_eq!(warnings(&sandbox), ["unused-accept null"; 2]);
}

#[test]
fn an_error_cannot_be_accepted() {
    let sandbox = Sandbox::with_config(r#""accept": [{"code": "syntax"}]"#);
    sandbox.write(".taskflow/modules/bad.json", "{");
    assert_eq!(sandbox.run("check").code, 2);
    assert!(sandbox.run("list").stderr.contains("warning[syntax]"));
}

#[test]
fn a_baseline_that_reaches_no_prompt_is_named() {
    let pack = Sandbox::repository();
    pack.write("modules/licences.md", "No copyleft.\n");
    pack.write("pack.json", r#"{"name": "acme", "baseline": ["custom:licences"]}"#);
    pack.commit();
    let sandbox = Sandbox::empty();
    sandbox.write(".claude/commands/ship.md", "Ship it.\n");
    sandbox.ok("import");
    let added = sandbox.run(&format!("pack add {}", pack.quoted()));
    assert!(added.stderr.contains("warning[unused-baseline]"), "{added}");
    assert_eq!(warnings(&sandbox), ["unused-baseline module:custom:licences"]);

    sandbox.ok("install flow:default");
    assert_eq!(warnings(&sandbox), [""; 0]);
}

#[test]
fn a_module_in_a_bundle_is_used_by_the_agent_too() {
    let sandbox = Sandbox::with_config(r#""extend": {"task-git": ["testing"]}"#);
    let shown = sandbox.json("show testing/rules");
    assert_eq!(shown["usedBy"], serde_json::json!(["module:testing", "agent:task-git"]));
}

#[test]
fn aliases_that_expand_too_far_are_a_limit() {
    let sandbox = Sandbox::with_config(r#""install": []"#);
    let levels = (1..10).map(|level| {
        format!("x-{level}: &a{level} [{}]\n", vec![format!("*a{}", level - 1); 9].join(","))
    });
    let text = format!("---\nx-0: &a0 [a]\n{}---\nText.\n", levels.collect::<String>());
    sandbox.write(".taskflow/modules/bomb.md", &text);
    let error = &sandbox.json("check")["errors"][0];
    assert_eq!(error["code"], "limit");
    assert!(error["help"].as_str().unwrap().contains("aliases"));
}

#[test]
fn a_title_can_neither_flood_nor_reorder_the_terminal() {
    let sandbox = Sandbox::with_config(r#""install": []"#);
    let title = format!("safe\u{202e}txet {}", "x".repeat(100_000));
    sandbox.ok(&format!("task new '{title}' --id long"));
    for line in ["task list", "task show long"] {
        let text = sandbox.ok(line);
        assert!(text.len() < 1000 && text.contains("safe\u{fffd}txet") && text.contains('…'));
    }
    assert_eq!(sandbox.json("task show long")["title"], title);
}

#[test]
fn a_board_of_damaged_tasks_is_not_called_empty() {
    let sandbox = Sandbox::with_config(r#""install": []"#);
    sandbox.write(".taskflow/tasks/only/task.json", "{");
    assert!(sandbox.ok("task list").starts_with("No task can be read"));
}

#[test]
fn a_deep_trail_of_bundles_is_cut_short_and_says_so() {
    let bundle = |depth: usize| {
        let member =
            if depth == 0 { "custom:text".into() } else { format!("custom:b{}", depth - 1) };
        let id = format!("custom:b{depth}");
        serde_json::json!({"id": id, "title": "B", "kind": "bundle", "modules": [member]})
    };
    let sandbox = Sandbox::with_config(r#""extend": {"task-git": ["custom:b19"]}"#);
    sandbox.write(".taskflow/modules/text.md", "Deep.\n");
    let bundles: serde_json::Value = (0..20).map(bundle).collect();
    sandbox.write(".taskflow/modules/bundles.json", &bundles.to_string());
    let explained = sandbox.run("explain task-git").stdout;
    assert!(explained.contains("through 4 more > custom:b15 > custom:b14"), "{explained}");
}

// Only here can such files be made.
#[cfg(target_os = "linux")]
#[test]
fn a_source_that_another_system_cannot_check_out_is_named() {
    let sandbox = Sandbox::with_config(r#""install": []"#);
    let names = ["aux.md", "caf\u{e9}.md", "cafe\u{301}.md", "Docs/a.md", "docs/a.md", "fine.md"];
    for (index, name) in names.iter().enumerate() {
        let text = format!("---\nid: custom:m{index}\n---\nText.\n");
        sandbox.write(&format!(".taskflow/modules/{name}"), &text);
    }
    sandbox.ok("install");
    let warned = sandbox.run("check").stderr;
    assert_eq!(warned.matches("warning[unportable-name]").count(), 3, "{warned}");
    assert!(warned.contains("Windows cannot check out `.taskflow/modules/aux.md`"), "{warned}");
    assert!(warned.contains("`.taskflow/modules/docs` and `.taskflow/modules/Docs`"), "{warned}");
}
