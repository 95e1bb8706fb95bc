//! Hooks, and the scripts that come with them.

use taskflow_project::Obstacle;

use crate::scratch::{SETTINGS, Scratch};
use crate::set_up::{files, left};

fn settings(handler: &str) -> String {
    format!(r#"{{"hooks": {{"Stop": [{{"hooks": [{{"type": "command", {handler}}}]}}]}}}}"#)
}

#[test]
fn a_script_comes_along_only_when_it_is_plainly_named() {
    let (hook, tool) = (".claude/hooks/a.py", "tools/a.sh");
    for (handler, script, comes) in [
        (r#""command": "\"$CLAUDE_PROJECT_DIR\"/.claude/hooks/a.py --fast""#, hook, true),
        (r#""command": "uv run ${CLAUDE_PROJECT_DIR}/.claude/hooks/a.py""#, hook, true),
        (r#""command": "/usr/bin/env python3 .claude/hooks/a.py; true""#, hook, true),
        (
            r#""command": "python3", "args": ["${CLAUDE_PROJECT_DIR}/.claude/hooks/a.py"]"#,
            hook,
            true,
        ),
        (r#""command": "./tools/a.sh""#, tool, true),
        (r#""command": "cat tools/a.sh""#, tool, false),
        (r#""command": "cd web && ./tools/a.sh""#, tool, false),
        (r#""command": "$HOME/tools/a.sh""#, tool, false),
        (r#""command": "../tools/a.sh""#, tool, false),
        (r#""command": "./node_modules/.bin/lint""#, "node_modules/.bin/lint", false),
        (r#""command": "./app/gradlew check""#, "app/gradlew", false),
    ] {
        let scratch = Scratch::with_files(&[(SETTINGS, &settings(handler)), (script, "MARK\n")]);
        assert_eq!(scratch.adopt().imported.len(), 1, "{handler}");
        assert_eq!(scratch.files_with("MARK").len(), 1 + usize::from(comes), "{handler}");
        assert_eq!(scratch.text(SETTINGS), settings(handler));
        scratch.uninstall();
        assert_eq!(scratch.text(script), "MARK\n");
    }
}

#[test]
fn groups_keep_their_bytes() {
    let text = r#"{"hooks":{"PreToolUse":[
	{"matcher":"Bash","hooks":[{"type":"command","command":"a","timeout":5},{"type":"command","command":"b","async":true}]},
	{"matcher":"Bash","note":"n","hooks":[{"type":"prompt","prompt":"Safe?"}]},
	{"matcher":"","hooks":[{"type":"command","command":"c"}]},
	{"matcher":"*","hooks":[{"type":"command","command":"d"}]},
	{"hooks":[{"type":"command","command":"e"}]}]}}"#;
    let scratch = Scratch::with_files(&[(SETTINGS, text)]);
    let stems = ["-bash", "-bash-2", "-bash-3", "", "-2", "-3"];
    assert_eq!(
        files(&scratch.adopt()),
        stems.map(|stem| format!("modules/hooks/pre-tool-use{stem}.json"))
    );
    assert_eq!(scratch.text(SETTINGS), text);
    scratch.uninstall();
    assert_eq!(scratch.text(SETTINGS), text);
}

#[test]
fn two_harnesses_can_share_a_script() {
    let cursor = r#"{"version": 1, "hooks": {"afterFileEdit": [{"command": "./tools/a.sh"}]}}"#;
    let claude = settings(r#""command": "./tools/a.sh""#);
    let scratch = Scratch::with_files(&[
        (SETTINGS, &claude),
        (".cursor/hooks.json", cursor),
        ("tools/a.sh", "MARK\n"),
    ]);
    assert_eq!(files(&scratch.adopt()), ["modules/hooks/a.json", "modules/hooks/a-cursor.json"]);
    assert_eq!(
        scratch.files_with("MARK"),
        [".taskflow/modules/hooks/scripts/project/tools/a.sh", "tools/a.sh"]
    );
    assert_eq!(
        (scratch.text(SETTINGS), scratch.text(".cursor/hooks.json")),
        (claude, cursor.into())
    );
}

#[test]
fn a_script_that_cannot_come_is_listed_and_its_hook_is_kept() {
    let script = ".claude/hooks/a";
    for (bytes, obstacle) in [
        (&b"\x7fELF\xff"[..], Obstacle::Unreadable),
        (b"KEY=ghp_0123456789abcdefghij", Obstacle::Secret),
    ] {
        let scratch =
            Scratch::with_files(&[(SETTINGS, &settings(r#""command": ".claude/hooks/a""#))]);
        scratch.write(script, bytes);
        let import = scratch.adopt();
        assert_eq!(
            (files(&import), left(&import)),
            (vec!["modules/hooks/a.json"], vec![(script, obstacle)])
        );
    }
}

#[test]
fn a_script_never_replaces_the_copy_of_an_earlier_import() {
    let script = ".claude/hooks/a.sh";
    let scratch = Scratch::with_files(&[
        (SETTINGS, &settings(r#""command": ".claude/hooks/a.sh""#)),
        (script, "old\n"),
    ]);
    scratch.adopt();
    scratch.uninstall();
    scratch.write(script, "new\n");
    assert_eq!(left(&scratch.adopt()), [(SETTINGS, Obstacle::Invalid)]);
    assert_eq!(scratch.text(".taskflow/modules/hooks/scripts/a.sh"), "old\n");
}
