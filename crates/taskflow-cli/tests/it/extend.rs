//! `extend` for every agent, and for subagents.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

fn project(extend: &Value) -> Sandbox {
    let project = Sandbox::with_config(&format!(
        r#""harnesses": ["claude", "codex"], "extend": {extend},
        "install": ["flow:default", "agent:*", "module:custom:scout"]"#
    ));
    for (path, text) in [
        ("modules/tone.md", "Be brief."),
        ("modules/sign.md", "Sign it."),
        ("modules/scout.md", "---\nkind: subagent\nname: scout\n---\nLook."),
        ("modules/ding.md", "---\nkind: hook\nevent: Stop\ncommand: ding\n---\n"),
        ("agents/ship.md", "Ship."),
        ("agents/bare.md", "---\nbaseline: false\n---\nBare."),
        ("agents/rule.md", "---\ncommand: {as: rule}\n---\nRule."),
    ] {
        project.write(&format!(".taskflow/{path}"), text);
    }
    project
}

#[test]
fn a_star_reaches_each_agent_that_has_the_baseline_once() {
    let extend = json!({"custom:ship": ["custom:sign", "custom:tone"], "*": ["custom:tone"]});
    let project = project(&extend);
    project.ok("install");
    project.ok("check --strict");
    let ship = project.read(".claude/commands/ship.md");
    assert!(ship.ends_with("Ship.\n\nBe brief.\n\nSign it.\n"), "{ship}");
    assert!(project.read(".agents/skills/task-git/SKILL.md").contains("Be brief."));
    for other in ["commands/bare", "rules/rule", "agents/scout"] {
        assert!(!project.read(&format!(".claude/{other}.md")).contains("Be brief."), "{other}");
    }
    assert!(project.ok("explain task-git").contains("custom:tone: added by `extend`"));
    let shown = project.ok("show custom:tone");
    assert!(shown.contains("agent:task-git") && !shown.contains("custom:bare"), "{shown}");
}

#[test]
fn a_subagent_is_extended_by_its_id() {
    let extend = json!({"custom:scout": ["custom:tone"], "review/security": ["custom:sign"]});
    let project = project(&extend);
    project.ok("install");
    assert!(project.read(".claude/agents/scout.md").ends_with("Look.\n\nBe brief.\n"));
    assert!(project.read(".codex/agents/scout.toml").contains("Be brief."));
    assert!(project.ok("explain review/security").contains("custom:sign: added by `extend`"));
    assert!(project.ok("show custom:tone").contains("module:custom:scout"));
}

#[test]
fn what_cannot_be_extended_so_is_refused_at_the_config() {
    for (extend, words) in [
        (json!({"custom:scuot": []}), "`custom:scout`"),
        (json!({"custom:tone": []}), "which is a section"),
        (json!({"custom:scout": ["custom:ding"]}), "wrong-kind"),
        (json!({"*": ["custom:absent"]}), "unknown module"),
        (json!({"task-*": []}), "agent id"),
        (json!({"*": ["custom:move"]}), "belongs to `custom:ship`"),
    ] {
        let project = project(&extend);
        let keys = "kind: status-transition\nagent: custom:ship\nfrom: [ready]\nsets: implemented";
        project.write(".taskflow/modules/move.md", &format!("---\n{keys}\n---\n"));
        let run = project.run("install");
        assert!(run.code == 2 && run.stderr.contains(words), "{extend}: {run}");
        assert_eq!(run.stderr.matches("error[").count(), 1, "{extend}: {run}");
        assert!(run.stderr.contains(".taskflow/config.json:1:"), "{extend}: {run}");
    }
}
