//! The entries that a hook gets in each harness's file, and the warnings for what it loses.

use std::process::Command;

use serde_json::{Value, json};

use crate::hook_adapter::{ADAPTER, entry, installed};
use crate::sandbox::{Run, Sandbox};

fn guard(matcher: &str) -> Value {
    json!({"event": "PreToolUse", "matcher": matcher, "command": "echo guard"})
}

#[test]
fn claude_code_alone_gets_the_command_as_written_and_no_adapter() {
    let project = installed(&["claude"], guard("Bash"));
    assert_eq!(entry(&project, "claude").1, json!({"type": "command", "command": "echo guard"}));
    assert_eq!(project.names(), [".claude", ".taskflow"]);
}

#[test]
fn the_adapter_goes_with_the_last_hook_that_needs_it() {
    let project = installed(&["codex", "gemini"], guard("Bash"));
    let second =
        json!({"id": "custom:z", "title": "Z", "kind": "hook", "event": "Stop", "command": "z"});
    project.write(".taskflow/modules/z.json", &second.to_string());
    project.ok("install");
    for (file, is_left) in [("guard", true), ("z", false)] {
        fs_err::remove_file(project.path(&format!(".taskflow/modules/{file}.json"))).unwrap();
        project.ok("install");
        assert_eq!(project.path(ADAPTER).exists(), is_left);
    }
    assert_eq!(project.names(), [".taskflow"]);
}

#[test]
fn a_hook_for_one_harness_alone_runs_without_the_adapter() {
    let mut hook = guard("Bash");
    hook["target"] = "codex".into();
    let project = installed(&["claude", "codex"], hook);
    assert_eq!(entry(&project, "codex").1["command"], "echo guard");
    assert!(!project.path(ADAPTER).exists());
}

#[test]
fn matchers_are_in_each_harnesss_words() {
    for (harness, matcher, theirs) in [
        ("codex", "mcp__my-db__run-query", "mcp__my_db__run_query"),
        ("codex", "mcp__.*", "mcp__.*"),
        ("codex", "Bash|PowerShell", "Bash"),
        ("gemini", "^(Edit|Write)$", "^(replace|write_file)$"),
        ("gemini", "mcp__db__.*", "^(mcp_db_.*)$"),
        ("copilot", "Skill|mcp__db__query", "skill|db[-/]query"),
        ("cursor", "WebFetch", "WebFetch"),
    ] {
        let project = installed(&[harness], guard(matcher));
        assert_eq!(entry(&project, harness).0, theirs);
        project.ok("check --strict");
    }
}

#[test]
fn a_guard_gets_as_long_as_in_claude_code() {
    let project = installed(&["gemini", "copilot"], guard("Bash"));
    assert_eq!(entry(&project, "gemini").1["timeout"], 600_000);
    assert_eq!(entry(&project, "copilot").1["timeoutSec"], 600);
}

#[test]
fn only_cursor_skips_claude_codes_entry() {
    let project = installed(&["claude", "cursor"], guard("Bash"));
    let handler = entry(&project, "claude").1;
    for (variables, printed) in [
        (&["CLAUDECODE"][..], "guard\n"),
        (&["CLAUDECODE", "CURSOR_VERSION"], "guard\n"),
        (&[], "guard\n"),
        (&["CURSOR_VERSION"], "{}\n"),
    ] {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", handler["command"].as_str().unwrap()]).env_clear();
        shell.envs(variables.iter().map(|name| (name, "1")));
        assert_eq!(Run::of(&mut shell, "").stdout, printed, "{variables:?}");
    }
    assert_eq!(entry(&project, "cursor").0, "Shell");
}

#[test]
fn an_imported_hook_stays_one_entry_when_its_readers_are_enabled() {
    let original = json!({"type": "command", "command": "echo mine"});
    let settings = json!({"hooks": {"PreToolUse": [{"hooks": [original]}]}}).to_string();
    let (all, alone) = (r#"["claude","cursor","copilot"]"#, r#"["claude"]"#);
    for harnesses in [[all, alone, all], [alone, all, alone]] {
        let project = Sandbox::with_config(&format!(r#""harnesses": {}"#, harnesses[0]));
        project.write(".claude/settings.json", &settings);
        project.ok("import");
        for enabled in harnesses {
            let mut config: Value = project.read(".taskflow/config.json").parse().unwrap();
            config["harnesses"] = enabled.parse().unwrap();
            project.write(".taskflow/config.json", &config.to_string());
            project.ok("install");
            project.ok("check --strict");
            assert_eq!(project.read(".claude/settings.json").matches("echo mine").count(), 1);
            assert_eq!(entry(&project, "claude").1 == original, enabled == alone);
        }
        // It is the user's again, so Cursor and Copilot must not skip it.
        project.ok("uninstall --all");
        assert_eq!(entry(&project, "claude").1, original);
    }
}

#[test]
fn cursor_has_prompt_hooks() {
    let judge = json!({"type": "prompt", "prompt": "Is it done?"});
    let project = installed(&["cursor"], json!({"event": "Stop", "extra": judge}));
    assert_eq!(entry(&project, "cursor").1, judge);
    project.ok("check --strict");
}

#[test]
fn what_the_adapter_cannot_mend_is_a_warning() {
    let rejects = "Copilot rejects every hook";
    let for_claude = |extra| json!({"event": "Stop", "target": "claude", "extra": extra});
    let running = |keys: Value| {
        let mut keys = keys;
        keys["command"] = "true".into();
        keys
    };
    for (harness, hook, warning) in [
        ("copilot", for_claude(json!({"type": "agent", "prompt": "Check."})), rejects),
        ("copilot", for_claude(json!({"type": "mcp_tool", "server": "a", "tool": "b"})), rejects),
        ("copilot", for_claude(json!({"type": "http", "url": "http://example.test"})), rejects),
        ("copilot", running(json!({"event": "SessionStart", "matcher": "compact"})), "`compact`"),
        ("gemini", running(json!({"event": "SessionStart", "matcher": "compact"})), "`compact`"),
        ("codex", running(json!({"event": "Stop", "extra": {"async": true}})), "`async`"),
        ("cursor", running(json!({"event": "Stop", "extra": {"args": []}})), "`args`"),
    ] {
        let run = installed(&["claude", harness], hook).run("check --strict");
        assert!(run.code == 1 && run.to_string().contains(warning), "{harness}: {run}");
    }
}

#[test]
fn the_gates_and_preapprove_cover_powershell() {
    let keys = r#""install": ["flow:default"], "enforceGates": true, "preapprove": true"#;
    let project = Sandbox::with_config(keys);
    project.ok("install");
    let settings: Value = project.read(".claude/settings.json").parse().unwrap();
    let groups = settings["hooks"]["PreToolUse"].as_array().unwrap();
    assert!(groups.iter().any(|group| group["matcher"].is_null()));
    let rules = settings["permissions"]["allow"].as_array().unwrap();
    assert!(rules.contains(&"PowerShell(taskflow advance:*)".into()));

    for (command, asks) in [
        ("taskflow approve x", true),
        (r"taskflow -C 'C:\my app' reject x --note 'It''s slow'", true),
        ("Start-Process taskflow -ArgumentList 'approve','x'", false),
        ("taskflow task show x; Write-Output approve", false),
    ] {
        let event = json!({"hook_event_name": "PreToolUse", "tool_name": "PowerShell", "tool_input": {"command": command}});
        let run = Run::of(&mut project.command("gate"), &event.to_string());
        assert_eq!(run.stdout.contains(r#""ask""#), asks, "{command}");
    }
}
