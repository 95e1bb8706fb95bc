//! What is refused or warned of, and what is written where no judge reads it.

use serde_json::json;
use taskflow_schema::Harness::{Claude, Codex, Copilot, Cursor, Gemini, OpenCode};

use super::install;
use crate::installed::Installed;

#[test]
fn claude_code_gets_every_rule_as_written_and_no_warning() {
    let lists = json!({
        "allow": ["Bash(echo \"a\\b\" *)"], "ask": ["Agent(model:opus)"], "deny": ["Read(./.env)"],
    });
    let installed = install(Claude, lists.clone());
    assert_eq!(installed.value(".claude/settings.json")["permissions"], lists);
    assert!(installed.warnings.is_empty());
}

#[test]
fn rules_that_differ_by_case_are_two_rules() {
    let lists = json!({"deny": ["Bash(git branch -D *)", "Bash(git branch -d *)"]});
    let installed = install(Claude, lists.clone());
    assert_eq!(installed.value(".claude/settings.json")["permissions"], lists);
}

#[test]
fn a_rule_that_only_claude_code_understands_is_named_at_its_line() {
    for harness in [Cursor, Codex, Gemini, Copilot, OpenCode] {
        for rule in ["CronCreate", "Bash(run_in_background:true)", "Agent(model:opus)", "Read(!a)"]
        {
            for key in ["ask", "deny"] {
                let installed = install(harness, json!({key: [rule]}));
                let [warning] = &installed.warnings[..] else { panic!("{harness} {rule}") };
                let loss =
                    format!("{}: the `{key}` of `{rule}` cannot be enforced", harness.title());
                assert!(warning.message.ends_with(&loss), "{warning}");
                assert_eq!(warning.code, "not-expressible");
                assert!(warning.location.as_ref().unwrap().line > 1);
            }
        }
    }
}

#[test]
fn a_warning_names_each_of_many_rules() {
    let rules: Vec<_> = (0..40).map(|number| format!("Read(./key{number})")).collect();
    let installed = install(Copilot, json!({"deny": rules}));
    assert!(rules.iter().all(|rule| installed.warns(&[&format!("`{rule}`")])));
}

#[test]
fn a_rule_that_would_match_nothing_is_an_error_at_its_line() {
    for (rule, hint) in [
        ("Read(./.env", "`Tool(pattern)`"),
        ("Read (./.env)", "`Tool(pattern)`"),
        ("Read(a)\nRead(b)", "on one line"),
        ("", "`Tool(pattern)`"),
        (".env", "`Tool(pattern)`"),
        ("read(./.env)", "with its capital"),
        ("Raed(./.env)", "Did you mean `Read`?"),
        ("Bash()", "a pattern"),
        ("Bash(:*)", "a command before"),
        ("Read(./secrets:*)", "a path or a glob"),
        ("Read( .env)", "a path or a glob"),
        ("Write(./.env)", "`Edit(path)`"),
        ("Glob(./.env)", "`Read(path)`"),
        ("WebFetch(https://example.com)", "domain:example.com"),
        ("Bash(rm *), Bash(curl *)", "one rule"),
        ("Edit(./a, ./b)", "one path"),
        ("Edit($HOME/.ssh/**)", "`~/`"),
        ("Read(\"./.env\")", "without quotes"),
        ("Read([a)", "a closing `]`"),
        ("Shell(rm *)", "`Bash`"),
        ("mcp__db__", "`mcp__SERVER`"),
        ("mcp__db(drop)", "without parentheses"),
    ] {
        let module = json!({"kind": "permissions", "allow": ["Bash", rule]});
        let text = format!("{module:#}");
        let line = text.lines().position(|line| line.trim() == format!("{rule:?}")).unwrap() + 1;
        let Err(error) = Installed::try_new(&[Claude], module) else { panic!("{rule} passed") };
        assert!(error.contains(hint) && error.contains(&format!("all.json:{line}:5")), "{error}");
    }
}

#[test]
fn codex_hides_a_path_once_a_profile_is_chosen() {
    let deny = ["Read(./.env)", "Read(/keys/**)", "Read(~/.ssh/**)", "Read(//**/.env)"];
    let without = install(Codex, json!({"deny": deny}));
    assert_eq!(without.text(".codex/config.toml"), "");

    let with = install(Codex, json!({"deny": deny, "for": {"codex": {"extends": ":workspace"}}}));
    assert!(with.warnings.is_empty());
    let filesystem = json!({
        "glob_scan_max_depth": 32,
        "~/.ssh": "deny",
        ":workspace_roots": {"**/.env": "deny", "**/.env/**": "deny", "keys": "deny"},
    });
    let profile = json!({"extends": ":workspace", "filesystem": filesystem});
    assert_eq!(
        with.value(".codex/config.toml"),
        json!({"default_permissions": "taskflow", "permissions": {"taskflow": profile}})
    );
}

#[test]
fn one_modules_profile_cannot_lift_anothers_denial() {
    let denying = json!({"kind": "permissions", "deny": ["Read(/keys)"]});
    for filesystem in [json!(null), json!({":workspace_roots": {"keys": "write"}})] {
        let keys = json!({"codex": {"extends": ":workspace", "filesystem": filesystem}});
        let installed =
            Installed::new(&[Codex], json!([denying, {"kind": "permissions", "for": keys}]));
        let profile = &installed.value(".codex/config.toml")["permissions"]["taskflow"];
        assert_eq!(profile["filesystem"][":workspace_roots"]["keys"], "deny");
    }
}

#[test]
fn two_profiles_for_codex_collide() {
    let module = |base: &str| json!({"kind": "permissions", "for": {"codex": {"extends": base}}});
    let both = json!([module(":workspace"), module(":read-only")]);
    assert!(Installed::try_new(&[Codex], both).err().unwrap().contains("another `extends`"));
}

#[test]
fn modules_may_share_a_rule_and_target_keeps_one_from_a_harness() {
    let modules = json!([
        {"kind": "permissions", "deny": ["Bash(rm *)"]},
        {"kind": "permissions", "deny": ["Bash(rm *)"], "ask": ["Bash(mv *)"]},
        {"kind": "permissions", "deny": ["CronCreate"], "target": "claude"},
    ]);
    let installed = Installed::new(&[Claude, Cursor, Gemini, Copilot, OpenCode], modules);
    assert!(installed.warnings.is_empty(), "{:?}", installed.warnings);
    let settings = installed.value(".claude/settings.json");
    assert_eq!(settings["permissions"]["deny"], json!(["Bash(rm *)", "CronCreate"]));
    let config = installed.value("opencode.json");
    assert_eq!(config["permission"]["bash *"]["rm *"], "deny");
    assert!(!config.to_string().contains("ask"), "an `ask` there could lift a denial");
    assert_eq!(installed.value(".opencode/taskflow.json")["ask"]["bash"], json!(["mv *"]));
    assert!(
        installed.text(".agents/policies/taskflow-c.rules").ends_with("\ndeny claude CronCreate\n")
    );
}

#[test]
fn gemini_gets_no_allow_or_ask_that_it_would_take_more_loosely() {
    let lists =
        json!({"allow": ["Bash(find *)", "Bash(sed:*)", "Bash(ls *)"], "ask": ["Bash", "Read"]});
    let policies = install(Gemini, lists).value(".gemini/policies/taskflow-a.toml");
    let [allow, shell, read] = &policies["rule"].as_array().unwrap()[..] else {
        panic!("{policies}")
    };
    assert!(allow["argsPattern"].as_str().unwrap().contains("ls"));
    assert!(shell["argsPattern"].is_string() && !shell["modes"].to_string().contains("plan"));
    assert!(read["modes"].to_string().contains("plan"));
}
