//! What is installed means in each harness what it means in Claude Code, or a warning says so.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

/// Writes `files`, and installs `modules` and any `AGENT`. Gives the project and its warnings.
fn install(harnesses: &[&str], files: &[(&str, &str)], modules: Value) -> (Sandbox, String) {
    let project = Sandbox::with_config(&format!(r#""harnesses": {}"#, json!(harnesses)));
    for (path, text) in files {
        project.write(path, text);
    }
    if !modules.is_null() {
        project.write(".taskflow/modules/all.json", &modules.to_string());
        project.ok("install module:*");
    }
    if project.path(AGENT).exists() {
        project.ok("install agent:custom:a");
    }
    // `check` fails if a second install would change anything.
    let warnings = project.json("check").to_string();
    project.ok("check");
    (project, warnings)
}

const AGENT: &str = ".taskflow/agents/a.md";
const RULE: (&str, &str) = (AGENT, "---\ncommand: {as: rule}\n---\nAsk @alice, not `x @bob y`.");
const SCOPED: (&str, &str) = (AGENT, "---\ncommand: {as: rule, globs: ['*.{ts,tsx}']}\n---\nBe.");

fn module(kind: &str, name: &str, mut keys: Value) -> Value {
    for (key, value) in [("id", "custom:m"), ("title", "M"), ("kind", kind), ("name", name)] {
        keys[key] = value.into();
    }
    keys
}

fn skill(keys: &str) -> Value {
    module("skill", "a", json!({"content": format!("---\nname: a\n{keys}\n---\nDo.\n")}))
}

#[track_caller]
fn has(text: &str, part: &str) {
    assert!(text.contains(part), "no `{part}` in:\n{text}");
}

#[test]
fn subagents_gain_no_permission_and_are_not_dropped() {
    let keys = json!({"content": "Do.", "tools": ["Bash", "mcp__my_db"], "model": "sonnet"});
    let harnesses = ["claude", "cursor", "opencode", "gemini"];
    let (project, warnings) = install(&harnesses, &[], module("subagent", "s", keys));
    let opencode = project.read(".opencode/agents/s.md");
    has(&opencode, "deny");
    assert!(!opencode.contains("allow") && !opencode.contains("bash"), "{opencode}");
    has(&warnings, "may use them all");
    has(&warnings, "`my_db` cannot be granted whole");
    assert!(!project.read(".gemini/agents/s.md").contains("my_db"));
    assert!(!project.read(".cursor/agents/s.md").contains("sonnet"));
}

#[test]
fn a_skill_is_read_as_claude_code_reads_it() {
    let keys = "description: Use when: asked\nargument-hint: [a]";
    let (project, _) = install(&["copilot"], &[], skill(keys));
    has(&project.read(".agents/skills/a/SKILL.md"), "\"Use when: asked\"");
    has(&project.read(".agents/skills/a/SKILL.md"), "\"[a]\"");
    let keys = format!("description: {}\ndisable-model-invocation: true # why", "é".repeat(1025));
    let (_, warnings) = install(&["gemini"], &[], skill(&keys));
    has(&warnings, "cut to 1024");
    has(&warnings, "`disable-model-invocation` is ignored");
}

#[test]
fn names_that_cannot_work_are_named() {
    has(&install(&["claude"], &[(AGENT, "Do.")], skill("description: D")).1, "is hidden in");
    let server = module("mcp-server", "workspace", json!({"config": {"command": "x"}}));
    has(&install(&["claude"], &[], server).1, "reserves");
    let (project, warnings) =
        install(&["claude"], &[(AGENT, "---\ncommand: {name: aux}\n---\nDo.")], Value::Null);
    has(&warnings, "unportable-name");
    project.ok("uninstall --all");
    project.write(AGENT, "---\ncommand: {name: caf\u{e9}}\n---\nDo.");
    project.write(".taskflow/agents/b.md", "---\ncommand: {name: cafe\u{301}}\n---\nDo.");
    let output = project.command("install agent:custom:a agent:custom:b").output().unwrap();
    has(&String::from_utf8_lossy(&output.stderr), "Unicode");
}

#[test]
fn a_commands_placeholders_work_or_are_named() {
    let (project, warnings) = install(
        &["claude", "gemini", "codex"],
        &[(AGENT, "See !`git status` and $1.")],
        Value::Null,
    );
    has(&project.read(".gemini/commands/a.toml"), "See !{git status} and");
    has(&warnings, "Gemini CLI: `$1`");
    has(&warnings, "Codex: the command `git status`");
    assert!(!project.read(".claude/commands/a.md").contains("@AGENT_SECURITY.md"));
}

#[test]
fn a_rule_arrives_and_hides_nothing() {
    let files = [RULE, ("CLAUDE.md", "Ours."), ("opencode.jsonc", "// Ours.\n{}\n")];
    let (project, _) = install(&["opencode", "gemini"], &files, Value::Null);
    has(&project.read("opencode.jsonc"), "CLAUDE.md");
    assert!(!project.path("opencode.json").exists());
    has(&project.read("GEMINI.md"), "Ask `@alice`, not `x @bob y`.");
    project.ok("uninstall --all");
    assert_eq!(project.read("opencode.jsonc"), "// Ours.\n{}\n");

    has(&install(&["codex"], &[RULE, ("AGENTS.override.md", "x")], Value::Null).1, "in place of");
    let long = "x".repeat(32 * 1024);
    has(&install(&["codex"], &[RULE, ("AGENTS.md", &long)], Value::Null).1, "over 32 KiB");
    let (project, _) = install(&["claude", "copilot"], &[RULE], Value::Null);
    assert!(project.path(".claude/rules/a.md").exists() && !project.path("AGENTS.md").exists());
}

#[test]
fn globs_keep_their_meaning_or_the_loss_is_named() {
    let (project, _) = install(&["cursor"], &[SCOPED], Value::Null);
    has(&project.read(".cursor/rules/a.mdc"), "globs: *.ts,*.tsx\n");
    has(&install(&["cursor", "codex"], &[SCOPED], Value::Null).1, "its `globs` in Cursor");
}

#[test]
fn a_server_goes_where_and_how_its_harness_reads_it() {
    let config = json!({"type": "http", "url": "https://a.example", "oauth": {"clientId": "me"}});
    let server = module("mcp-server", "wiki", json!({"config": config}));
    let (project, _) = install(&["copilot", "cursor"], &[(".mcp.json", "{}")], server);
    has(&project.read(".mcp.json"), "wiki");
    has(&project.read(".cursor/mcp.json"), "CLIENT_ID");
}

#[test]
fn a_handover_to_a_printed_prompt_names_its_flow_and_harness() {
    let project = Sandbox::with_config(r#""harnesses": ["codex"]"#);
    project.ok("eject task-git");
    let path = ".taskflow/agents/task-git.md";
    project
        .write(path, &project.read(path).replacen("---\n", "---\ncommand: {install: false}\n", 1));
    let prompt = project.ok("compose task-implement --flow default --harness codex");
    has(&prompt, "`taskflow compose task-git --flow default --harness codex`");
}

#[test]
fn a_plugin_keeps_its_matchers_and_names_what_it_cannot_carry() {
    let keys = json!({"content": "Do.", "extra": {"permissionMode": "plan"}});
    let hook = json!({
        "id": "custom:h", "title": "H", "kind": "hook", "event": "SubagentStop", "matcher": "s",
        "command": "true",
    });
    let (project, _) = install(&["claude"], &[], json!([module("subagent", "s", keys), hook]));
    has(&project.json("export plugin kit").to_string(), "has `permissionMode`");
    has(&project.read("kit/hooks/hooks.json"), "^(kit:s)$");
    let output = project.command("export plugin agent-skills").output().unwrap();
    has(&String::from_utf8_lossy(&output.stderr), "reserves the name");
}
