//! A module of permissions, as the commands show it.

use serde_json::json;

use crate::sandbox::Sandbox;

const MODULE: &str = ".taskflow/modules/rules.md";

fn project(keys: &str, frontmatter: &str) -> Sandbox {
    let project = Sandbox::with_config(&format!(r#""install": ["module:*"], {keys}"#));
    project.write(MODULE, &format!("---\nkind: permissions\n{frontmatter}\n---\n"));
    project
}

#[test]
fn show_explain_and_the_page_know_the_rules() {
    let project = project(r#""harnesses": ["claude", "gemini"]"#, "deny: ['Bash(shred *)']");
    project.ok("install");
    assert!(project.ok("show rules").contains("Bash(shred *)"));
    assert!(project.ok("list modules").contains("permissions"));
    for path in [".claude/settings.json", ".gemini/policies/taskflow-rules.toml"] {
        assert!(project.ok(&format!("explain {path}")).contains(&format!("edit {MODULE}")));
    }
    project.ok("view");
    assert!(project.read(".taskflow/local/view.html").contains("Bash(shred *)"));
}

#[test]
fn a_loss_fails_a_strict_check_until_it_is_accepted() {
    let (harnesses, rules) = (r#""harnesses": ["copilot"]"#, "deny: ['Read(./.env)']");
    let warned = project(harnesses, rules);
    assert!(warned.run("install").stderr.contains("GitHub Copilot: the `deny` of `Read(./.env)`"));
    assert_eq!(warned.run("check --strict").code, 1);

    let accept = json!([{"code": "not-expressible", "id": "custom:rules", "reason": "No secret."}]);
    let accepted = project(&format!(r#"{harnesses}, "accept": {accept}"#), rules);
    accepted.ok("install");
    accepted.ok("check --strict");
}

#[test]
fn a_template_is_rendered_for_each_harness() {
    let project = project(
        r#""harnesses": ["claude", "opencode"], "vars": {"branch": "a \"b\""}"#,
        "template: true\ndeny: ['Bash(git push {{ vars.branch }})', 'Bash({{ harness }} *)']",
    );
    project.ok("install");
    project.ok("check --strict");
    let read = |path| project.read(path).parse::<serde_json::Value>().unwrap();
    assert_eq!(
        read(".claude/settings.json")["permissions"]["deny"],
        json!(["Bash(claude *)", "Bash(git push a \"b\")"])
    );
    let rules = &read("opencode.json")["permission"]["bash *"];
    assert_eq!([&rules["git push a \"b\""], &rules["opencode *"]], ["deny", "deny"]);
}

#[test]
fn a_variable_that_leaves_a_rule_matching_nothing_is_one_error() {
    for vars in [json!({"path": ""}), json!({"path": "a\nb"}), json!({})] {
        let project = project(
            &format!(r#""harnesses": ["claude", "gemini"], "vars": {vars}"#),
            "template: true\ndeny: ['Read({{ vars.path }})']",
        );
        let run = project.run("install");
        assert_eq!((run.code, project.names()), (2, vec![".taskflow".to_owned()]), "{run}");
        assert_eq!(run.stderr.matches(&format!("{MODULE}:4:")).count(), 1, "{run}");
    }
}
