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

    let stray = (AGENT, "---\ncommand: {as: rule}\n---\nA lone ` and @alice.");
    has(&install(&["gemini"], &[stray], Value::Null).0.read("GEMINI.md"), "and `@alice`.");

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

    project.ok("install flow:default");
    project.ok("task new Login --id t");
    project.ok("task set t implemented");
    let next = project.json("task show t")["next"].to_string();
    has(&next, "`taskflow compose task-git --flow default --harness codex` prints, for t");
}

#[test]
fn a_guard_in_frontmatter_is_not_lost_in_silence() {
    let command = (AGENT, "---\ncommand: {extra: {disallowed-tools: Bash}}\n---\nDo.");
    let (_, warnings) = install(&["claude", "gemini", "codex"], &[command], Value::Null);
    has(&warnings, "in Gemini CLI: `disallowed-tools`");
    has(&warnings, "in Codex: `disallowed-tools`");
    assert!(!warnings.contains("in Claude Code"), "{warnings}");
    let guarded = skill("description: D\nhooks: {Stop: []}");
    has(&install(&["claude", "cursor"], &[], guarded).1, "in Cursor: `hooks`");
    let (_, warnings) = install(&["codex"], &[], skill("description: About hooks"));
    assert!(!warnings.contains("not-expressible"), "{warnings}");
}

#[test]
fn a_skill_that_another_harness_would_misread_is_mended_or_named() {
    let (project, _) = install(&["copilot"], &[], skill("description: 12"));
    has(&project.read(".agents/skills/a/SKILL.md"), "description: \"12\"");
    let with = |content: &str| module("skill", "a", json!({"content": content}));
    let renamed = with("---\nname: b\ndescription: D\n---\nDo.");
    has(&install(&["codex"], &[], renamed).1, "`b` in a folder called `a`");
    has(&install(&["codex"], &[], with("---\rname: a\rdescription: D\r---\rDo.")).1, "CR alone");

    let long = "x".repeat(1025);
    let agent = format!("---\ndescription: {long}\ncommand: {{as: skill}}\n---\nDo.");
    let (project, warnings) = install(&["claude", "codex"], &[(AGENT, &agent)], Value::Null);
    has(&warnings, "cut to 1024");
    has(&project.read(".claude/skills/a/SKILL.md"), &long);
}

#[test]
fn a_file_of_the_users_that_hides_or_is_hidden_is_named() {
    let files = [(AGENT, "Do."), (".claude/skills/a/SKILL.md", "Mine.")];
    has(&install(&["claude"], &files, Value::Null).1, "is hidden by your `.claude/skills/a/");
    let files = [(".claude/commands/a.md", "Mine.")];
    has(&install(&["claude"], &files, skill("description: D")).1, "hides your `.claude/commands");

    let server = module("mcp-server", "wiki", json!({"config": {"command": "x"}}));
    let files = [(".github/mcp.json", r#"{"mcpServers": {"mine": {"command": "y"}}}"#)];
    has(&install(&["claude", "copilot"], &files, server.clone()).1, "and so your `mine`");
    let (_, warnings) = install(&["claude", "copilot"], &[], server);
    assert!(!warnings.contains("ignored-by-harness"), "{warnings}");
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
