//! What gets no definition, and the reason that is given.

use taskflow_import::Obstacle::{self, Invalid, Local, Unreadable, Unrelated};

use crate::importing::{Files, import};

/// A file, the entry that is left alone, the obstacle, and some words of the reason.
const CASES: &[(Files, Option<&str>, Obstacle, &str)] = &[
    (&[(".claude/commands/README.md", "About these")], None, Unrelated, "README"),
    (&[(".claude/agents/a.md", "No name")], None, Invalid, "does not load it"),
    (&[(".claude/skills/a/notes.md", "Notes")], None, Unrelated, "no `SKILL.md`"),
    (&[(".gemini/commands/a.toml", "prompt = ")], None, Unreadable, "line 1"),
    (&[(".github/instructions/a.instructions.md", "Text")], None, Invalid, "`applyTo`"),
    (&[(".opencode/agents/plan.md", "Plan")], None, Unrelated, "built-in"),
    (
        &[(".claude/settings.json", r#"{"hooks": {"Stop": 1}}"#)],
        Some("hooks.Stop"),
        Unreadable,
        "list",
    ),
    (&[(".claude/settings.local.json", r#"{"hooks": {}}"#)], Some("hooks"), Local, "one person"),
    (&[("opencode.json", r#"{"agent": {"a": 1}}"#)], Some("agent.a"), Unreadable, "not an object"),
    (
        &[("opencode.json", r#"{"command": {"a": {"template": "{file:a.txt}"}}}"#)],
        Some("command.a"),
        Invalid,
        "only OpenCode fills in",
    ),
    (
        &[(".codex/config.toml", "[mcp_servers.a]\ncommand = '${TOOL}'")],
        Some("mcp_servers.a"),
        Invalid,
        "as text",
    ),
];

#[test]
fn nothing_is_passed_over_in_silence() {
    for &(files, entry, obstacle, words) in CASES {
        let conversion = import(files);
        assert!(conversion.imported.is_empty(), "{files:?}");
        let [left] = &conversion.left_alone[..] else { panic!("{:?}", conversion.left_alone) };
        assert_eq!(
            (left.path.as_str(), left.entry.as_deref(), left.obstacle),
            (files[0].0, entry, obstacle)
        );
        assert!(left.reason.contains(words), "{left:?}");
    }
}
