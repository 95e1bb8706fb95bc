//! Hooks have no names, share groups with the user's, and depend on scripts.

use taskflow_project::install::Action;

use crate::scratch::{Node, SETTINGS, Scratch, actions, warns};

const SCRIPT: &str = ".claude/hooks/run.sh";

fn installed(rest: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.module("hook", &format!(r#""kind": "hook", "event": "Stop", {rest}"#));
    scratch.install();
    scratch
}

fn with_script() -> Scratch {
    installed(r#""timeout": 5, "script": {"name": "run.sh", "content": "true"}"#)
}

/// Settings with one group for each list of commands.
fn settings(groups: &[&[&str]]) -> String {
    let handler = |command: &&str| format!(r#"{{"type": "command", "command": "{command}"}}"#);
    let groups = groups.iter().map(|group| {
        format!(r#"{{"hooks": [{}]}}"#, group.iter().map(handler).collect::<Vec<_>>().join(", "))
    });
    format!(r#"{{"hooks": {{"Stop": [{}]}}}}"#, groups.collect::<Vec<_>>().join(", "))
}

#[test]
fn a_users_handler_in_our_group_survives() {
    for group in [["ours", "mine"], ["mine", "ours"]] {
        let scratch = installed(r#""command": "ours""#);
        scratch.write(SETTINGS, settings(&[&group]));
        assert!(scratch.is_clean());
        scratch.uninstall();
        assert_eq!(scratch.text(SETTINGS), settings(&[&["mine"]]));
    }
}

#[test]
fn a_changed_command_is_a_hand_edit() {
    let scratch = installed(r#""command": "ours""#);
    scratch.edit(SETTINGS, "ours", "edited");
    assert!(scratch.refused().contains("edited by hand"));
    assert!(warns(&scratch.uninstall(), "released"));
    assert!(scratch.text(SETTINGS).contains("edited"));
}

#[test]
fn force_overwrites_the_edited_hook_and_not_its_neighbours() {
    let scratch = installed(r#""command": "ours""#);
    scratch.write(SETTINGS, settings(&[&["before"], &["ours"], &["after"]]));
    scratch.module("other", r#""kind": "hook", "event": "SessionStart", "command": "other""#);
    scratch.install();
    scratch.edit(SETTINGS, "ours", "edited");
    scratch.force();
    scratch.uninstall();
    assert_eq!(scratch.text(SETTINGS), settings(&[&["before"], &["after"]]));
}

#[test]
fn a_key_that_the_user_added_to_our_group_survives() {
    let scratch = installed(r#""command": "ours""#);
    scratch.edit(SETTINGS, r#""hooks": ["#, r#""note": "mine", "hooks": ["#);
    scratch.uninstall();
    let text = scratch.text(SETTINGS);
    assert!(text.contains("mine") && !text.contains("ours"), "{text}");
}

#[test]
fn a_comment_between_two_of_our_handlers_survives() {
    let scratch = installed(r#""command": "ours""#);
    scratch.module("other", r#""kind": "hook", "event": "Stop", "command": "other""#);
    scratch.install();
    scratch.write(SETTINGS, settings(&[&["ours", "other"]]).replace("}, {", "}, /* mine */ {"));
    scratch.uninstall();
    assert!(scratch.text(SETTINGS).contains("/* mine */"));
}

#[test]
fn a_released_hook_keeps_its_script() {
    let scratch = with_script();
    scratch.edit(SETTINGS, "5", "50");
    assert_eq!(actions(&scratch.uninstall()), [Action::Remove, Action::Release, Action::Release]);
    assert!(scratch.path(SCRIPT).exists() && scratch.is_clean());
}

#[cfg(unix)]
#[test]
fn a_lost_executable_bit_is_drift_and_other_modes_are_kept() {
    let scratch = with_script();
    for path in [SCRIPT, SETTINGS] {
        let private = std::os::unix::fs::PermissionsExt::from_mode(0o600);
        fs_err::set_permissions(scratch.path(path), private).unwrap();
    }
    assert!(!scratch.is_clean());
    scratch.edit(".taskflow/modules/hook.json", "5", "6");
    scratch.install();
    let tree = scratch.tree();
    assert!(matches!(tree[SCRIPT], Node::File { mode: 0o700, .. }));
    assert!(matches!(tree[SETTINGS], Node::File { mode: 0o600, .. }));
}

#[test]
fn a_script_stays_while_any_hook_names_it() {
    let moved = with_script();
    moved.edit(SETTINGS, "Stop", "SessionEnd");
    let shared = with_script();
    let mine = format!(r#""SessionEnd": [{{"hooks": [{{"command": "sh {SCRIPT}"}}]}}], "Stop""#);
    shared.edit(SETTINGS, r#""Stop""#, &mine);
    for scratch in [moved, shared] {
        assert!(warns(&scratch.uninstall(), "released"));
        assert!(scratch.read(SCRIPT).is_some());
    }

    let namesake = with_script();
    namesake.edit(SETTINGS, r#""Stop""#, &mine.replace("run.sh", "run.sh.old"));
    namesake.uninstall();
    assert_eq!(namesake.read(SCRIPT), None);
}
