//! Whatever an import does not take is listed, stays as it is, and holds nothing else up.

use taskflow_project::Obstacle::{self, *};

use crate::scratch::{SETTINGS, Scratch};
use crate::set_up::{files, left};

fn with_a_skill() -> Scratch {
    Scratch::with_files(&[(".claude/skills/good/SKILL.md", "Good.\n")])
}

#[track_caller]
fn check(scratch: &Scratch, path: &str, obstacle: Obstacle, reason: &str) {
    let import = scratch.adopt();
    assert_eq!(left(&import), [(path, obstacle)]);
    assert!(import.left_alone[0].reason.contains(reason), "{:?}", import.left_alone);
    assert_eq!(files(&import), ["modules/skills/good/SKILL.md"], "{path}");
}

#[test]
fn each_is_listed_with_its_reason() {
    let slow =
        br#"{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"a","timeout":1.5}]}]}}"#;
    for (path, bytes, obstacle, reason) in [
        (".claude/agents/README.md", &b"# Agents\n"[..], Unrelated, "README"),
        (".claude/agents/a.md", b"---\nname: a\n---\nA\n", Invalid, "`description`"),
        (".claude/agents/a.md", b"---\nname: a/b\ndescription: d\n---\nA\n", Invalid, "`a/b`"),
        (".claude/commands/a.md", b"caf\xe9\n", Unreadable, "UTF-8"),
        (".claude/commands/a.md", b"---\nA title\n---\nA\n", Unreadable, "`key: value`"),
        (".claude/commands/a.md", b"", Invalid, "no text"),
        (".claude/commands/a.txt", b"A\n", Unrelated, "`*.md`"),
        (".claude/commands/a/SKILL.md", b"A\n", Invalid, "`skills/`"),
        (".claude/skills/rules.json", b"{}", Unrelated, "skill's folder"),
        (".claude/skills/a/notes.md", b"A\n", Unrelated, "`SKILL.md`"),
        (".claude/skills/good/.env", b"KEY=1\n", Local, "this machine"),
        (".claude/hooks/unused.sh", b"true\n", Unrelated, "names it"),
        (".claude/statusline.sh", b"true\n", Unrelated, "no kind of definition"),
        (".claude/settings.local.json", br#"{"hooks": {}}"#, Local, "one person"),
        (SETTINGS, b"{\n  \"hooks\" {}}", Unreadable, "line 2"),
        (SETTINGS, br#"{"hooks": []}"#, Unreadable, "object"),
        (SETTINGS, br#"{"hooks": {"Stop": [{"command": "a"}]}}"#, Unreadable, "`hooks`"),
        (SETTINGS, slow, Invalid, "`timeout`"),
        (".mcp.json", br#"{"db": {"command": "db"}}"#, Unrelated, "`mcpServers`"),
        (".cursor/rules/a.md", b"A\n", Unrelated, "`*.mdc`"),
        (".cursor/skills/good/SKILL.md", b"Good.\n", Duplicate, "a copy"),
        ("insightFlow/agents/notes.txt", b"A\n", Unrelated, "`.json`"),
    ] {
        let scratch = with_a_skill();
        scratch.write(path, bytes);
        check(&scratch, path, obstacle, reason);
    }
}

#[test]
fn a_cache_is_listed_once() {
    let scratch = with_a_skill();
    scratch.write(".claude/skills/good/node_modules/a/index.js", "a");
    scratch.write(".claude/skills/good/node_modules/b/node_modules/c.js", "c");
    check(&scratch, ".claude/skills/good/node_modules", Local, "this machine");
}

#[test]
fn a_secret_is_never_copied() {
    for config in [
        r#""env": {"API_KEY": "hunter2"}"#,
        r#""headers": {"Authorization": "Basic hunter2"}"#,
        r#""args": ["--password", "hunter2"]"#,
        r#""args": ["--token=hunter2"]"#,
        r#""args": ["postgres://app:hunter2@db.internal/app"]"#,
    ] {
        let scratch = with_a_skill();
        scratch.write(
            ".mcp.json",
            format!(r#"{{"mcpServers": {{"s": {{"command": "s", {config}}}}}}}"#),
        );
        check(&scratch, ".mcp.json", Secret, "`${NAME}`");
        assert_eq!(scratch.files_with("hunter2"), [".mcp.json"]);
    }
}

#[test]
fn what_only_sounds_secret_is_imported() {
    let env = r#"{"A_KEY": "${A}", "B_KEY": "<yours>", "C_KEY": "~/.ssh/id", "USE_TOKEN": "true", "D_KEY": ""}"#;
    let text = format!(r#"{{"mcpServers": {{"s": {{"command": "s", "env": {env}}}}}}}"#);
    assert_eq!(
        files(&Scratch::with_files(&[(".mcp.json", &text)]).adopt()),
        ["modules/mcp/s.json"]
    );
}

#[cfg(unix)]
#[test]
fn a_link_that_leads_nowhere_or_outside_is_not_followed() {
    let outside = Scratch::with_files(&[("a.md", "OUTSIDE\n")]);
    for (path, target, reason) in [
        (".claude/commands/a.md", "gone.md".into(), "does not exist"),
        (".claude/skills/a", "gone".into(), "does not exist"),
        (".claude/skills/good/up", "..".into(), "back to itself"),
        (".claude/commands/a.md", outside.path("a.md"), "outside the project"),
        (".claude/commands", outside.root().to_owned(), "outside the project"),
        (".claude/skills/good/a.md", outside.path("a.md"), "outside the project"),
    ] {
        let scratch = with_a_skill();
        scratch.link(path, target);
        let import = scratch.editor().import().unwrap();
        assert_eq!(left(&import), [(path, Unreadable)]);
        assert!(import.left_alone[0].reason.contains(reason), "{:?}", import.left_alone);
        assert_eq!(scratch.files_with("OUTSIDE"), [""; 0]);
        scratch.install();
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_name_that_other_systems_would_confuse_is_left() {
    for path in [".claude/commands/a.md", ".claude/commands/a:b.md"] {
        let scratch =
            Scratch::with_files(&[(".claude/commands/A.md", "Upper\n"), (path, "Other\n")]);
        assert_eq!(left(&scratch.adopt()), [(path, Invalid)]);
    }
}
