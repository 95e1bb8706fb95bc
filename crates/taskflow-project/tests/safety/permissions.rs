//! Permissions stand beside the user's own rules, in six harnesses' files.

use taskflow_project::Project;

use crate::scratch::{IGNORE, SETTINGS, Scratch, TOML, warns};
use crate::things::define_permissions;

const OPENCODE: &str = "opencode.json";

/// The user's own rules, in each file that taskflow shares for permissions.
const USERS: [(&str, &str); 9] = [
    (SETTINGS, r#"{"permissions": {"deny": ["Read(mine)"], "defaultMode": "plan"}}"#),
    (IGNORE, "mine"),
    (
        ".cursor/hooks.json",
        r#"{"version": 1, "hooks": {"beforeShellExecution": [{"command": "mine"}]}}"#,
    ),
    (TOML, "# Mine.\nmodel = 'a'\n\n[permissions.mine]\nextends = ':read-only'\n"),
    (".geminiignore", "\u{feff}mine\r\n"),
    (".gemini/settings.json", r#"{"policyPaths": ["mine.toml"]}"#),
    (
        ".github/hooks/taskflow.json",
        r#"{"version": 1, "hooks": {"PreToolUse": [{"bash": "mine"}]}}"#,
    ),
    (".ignore", "mine/\n\n"),
    (OPENCODE, r#"{"permission": {"bash": {"mine *": "deny"}}}"#),
];

fn project() -> Scratch {
    let scratch =
        Scratch::with_harnesses(&["claude", "cursor", "codex", "gemini", "copilot", "opencode"]);
    define_permissions(&scratch, "first");
    scratch
}

fn installed() -> Scratch {
    let scratch = project();
    scratch.install();
    scratch
}

#[test]
fn the_users_rules_outlive_an_install_an_update_and_an_uninstall() {
    let scratch = project();
    USERS.iter().for_each(|(path, text)| scratch.write(path, text));
    let before = scratch.outer_tree();
    scratch.install();
    define_permissions(&scratch, "second");
    scratch.install();
    for (path, text) in USERS {
        let now = scratch.text(path);
        assert!(now != text && now.contains("mine") && !now.contains("first"), "{path}: {now}");
    }
    assert!(scratch.untouched(|| scratch.install()).changes.is_empty());
    scratch.uninstall();
    assert_eq!(scratch.outer_tree(), before);
}

#[test]
fn a_rule_that_the_user_had_already_stays_after_an_uninstall() {
    let (scratch, users) = (project(), r#"{"permissions": {"deny": ["Read(/first)"]}}"#);
    scratch.write(SETTINGS, users);
    scratch.install();
    assert_eq!(scratch.text(SETTINGS).matches("Read(/first)").count(), 1);
    scratch.uninstall();
    assert_eq!(scratch.text(SETTINGS), users);
}

#[test]
fn a_rule_that_was_weakened_in_claude_codes_list_is_drift_and_comes_back() {
    let scratch = installed();
    scratch.edit(SETTINGS, "Read(/first)", "Read(/mine)");
    assert!(!scratch.is_clean());
    scratch.install();
    assert!(["Read(/first)", "Read(/mine)"].iter().all(|it| scratch.text(SETTINGS).contains(it)));
}

#[test]
fn a_hand_edit_is_a_conflict_and_outlives_an_uninstall() {
    for (path, from) in [
        (IGNORE, "first"),
        (".cursor/hooks.json", "deny"),
        (TOML, "first"),
        (TOML, "taskflow"),
        (".codex/rules/taskflow-rules.rules", "first"),
        (".gemini/policies/taskflow-rules.toml", "first"),
        (".github/hooks/taskflow.json", "first"),
        (OPENCODE, "first"),
    ] {
        println!("{path} {from}");
        let scratch = installed();
        scratch.edit(path, from, "edited");
        assert!(!scratch.is_clean());
        let forced = scratch.copy();
        let message = scratch.refused();
        assert!(message.contains("edited by hand") && message.contains("rules.json"), "{message}");
        assert!(warns(&scratch.uninstall(), "released"));
        assert!(scratch.text(path).contains("edited"));

        forced.force();
        let [backup] = &forced.files_with("edited")[..] else { panic!() };
        assert!(backup.contains("backups") && forced.is_clean());
    }
}

#[test]
fn the_users_own_profile_in_codex_is_a_conflict_and_is_put_back() {
    let (scratch, users) = (project(), "a = 1\ndefault_permissions = 'mine' # Why.\n[b]\n");
    scratch.write(TOML, users);
    assert!(scratch.refused().contains("default_permissions"));
    scratch.force();
    assert!(scratch.is_clean());
    scratch.uninstall();
    assert_eq!(scratch.text(TOML), users);
}

#[test]
fn an_ignore_file_that_has_lost_a_marker_is_refused() {
    let scratch = installed();
    scratch.edit(IGNORE, "# taskflow:end custom:rules", "");
    let message = scratch.refused();
    assert!(
        message.contains(".cursorignore:1:1") && message.contains("`# taskflow:end"),
        "{message}"
    );
}

#[test]
fn a_later_rule_of_the_users_that_lifts_a_denial_in_opencode_is_named() {
    let scratch = installed();
    let is_outranked = || {
        let warnings = Project::open(scratch.root()).unwrap().check().unwrap().warnings;
        warnings.iter().any(|warning| warning.code == "outranked-rule")
    };
    assert!(!is_outranked());
    scratch.edit(OPENCODE, "\n  }\n}", ",\n\"bash\": {\"other *\": \"allow\"}\n  }\n}");
    assert!(!is_outranked());
    scratch.edit(OPENCODE, "other *", "*");
    assert!(is_outranked());
}

#[test]
fn an_ask_never_lifts_a_denial_of_the_users_in_opencode() {
    let scratch = Scratch::with_harnesses(&["opencode"]);
    let users = r#"{"permission": {"bash": {"git push *": "deny"}}}"#;
    scratch.write(OPENCODE, users);
    scratch.module("rules", r#""kind": "permissions", "ask": ["Bash(git *)"]"#);
    assert!(scratch.install().warnings.is_empty());
    // In that file the last rule wins, so the plugin puts the question before the user's rules.
    assert_eq!(scratch.text(OPENCODE), users);
    assert!(scratch.text(".opencode/taskflow.json").contains("git *"));
}
