//! What an import makes of commands, subagents, skills, rules and MCP servers.

use taskflow_project::{ImportProgress, Obstacle};

use crate::scratch::{Scratch, warns};
use crate::set_up::{files, json, left};

const SET_UP: [(&str, &str); 7] = [
    (".claude/commands/git/land.md", "---\ndescription: Land\n---\nLand $ARGUMENTS.\n"),
    (".claude/rules/web.md", "---\npaths:\n  - \"*.{ts,tsx}\"\n---\nNo any.\n"),
    (".claude/agents/team/scout.md", "---\nname: finder\ndescription: Finds\n---\nLook.\n"),
    (".claude/skills/pdf/SKILL.md", "---\nname: pdf\ndescription: Reads: PDFs\n---\nRead."),
    (".claude/skills/pdf/forms/README.md", "\u{feff}Forms\r\n"),
    (
        ".claude/settings.json",
        r#"{"model":"x",  "hooks":{"Stop":[{"hooks":[{"type":"command","command":"true"}]}]}}"#,
    ),
    (".mcp.json", r#"{"mcpServers":{"My Docs":{"url":"https://example.com","description":"d"}}}"#),
];

#[test]
fn each_original_gets_one_file_and_outlives_an_uninstall() {
    let scratch = Scratch::with_files(&SET_UP);
    scratch.write(".claude/skills/pdf/logo.png", b"\x89\0\xff");
    let originals = scratch.outer_tree();
    let import = scratch.adopt();
    assert_eq!(
        files(&import),
        [
            "agents/git-land.md",
            "agents/rules/web.md",
            "modules/subagents/scout.md",
            "modules/skills/pdf/SKILL.md",
            "modules/hooks/stop.json",
            "modules/mcp/my-docs.json"
        ]
    );
    assert_eq!(left(&import), []);
    assert_eq!(
        scratch.text(".taskflow/agents/git-land.md"),
        "---\ndescription: Land\nbaseline: false\ncommand:\n  name: git:land\n---\nLand $ARGUMENTS.\n"
    );
    assert_eq!(
        fs_err::read(scratch.path(".taskflow/modules/skills/pdf/logo.png")).unwrap(),
        b"\x89\0\xff"
    );
    assert_eq!(scratch.outer_tree(), originals);

    scratch.uninstall();
    assert_eq!(scratch.outer_tree(), originals);
    assert_eq!(files(&scratch.adopt()), [""; 0], "the definitions are there already");
    scratch.edit(".taskflow/modules/subagents/scout.md", "Look.", "Look twice.");
    scratch.install();
    assert_eq!(scratch.markdown(".claude/agents/team/scout.md").body, "Look twice.\n");
}

#[test]
fn a_later_import_takes_only_what_is_new() {
    let scratch = Scratch::with_files(&SET_UP);
    scratch.adopt();
    scratch.editor().install(&["flow:default"]).unwrap();
    scratch.write(".claude/commands/git-land.md", "Another.\n");
    scratch.edit(".mcp.json", r#""My Docs""#, r#""db":{"command":"db"},"My Docs""#);
    assert_eq!(files(&scratch.adopt()), ["agents/git-land-command.md", "modules/mcp/db.json"]);
}

#[test]
fn awkward_names_keep_their_files() {
    let names =
        ["My Command", "日本語", "🎉", "_x", "a.b", "a/b", "a-b", "task-git", "security", "self"];
    let scratch = Scratch::empty();
    for name in names {
        scratch.write(
            &format!(".claude/commands/{name}.md"),
            format!("---\ndescription: D\n---\n{name}\n"),
        );
    }
    let originals = scratch.outer_tree();
    assert_eq!(scratch.adopt().imported.len(), names.len());
    assert_eq!(scratch.outer_tree(), originals);
}

#[test]
fn namesakes_that_differ_are_both_kept() {
    let (claude, cursor) =
        ("---\nname: x\ndescription: A\n---\nA\n", "---\nname: x\ndescription: B\n---\nB\n");
    let scratch = Scratch::with_files(&[
        (".claude/agents/x.md", claude),
        (".cursor/agents/x.md", cursor),
        (".claude/skills/x/SKILL.md", claude),
        (".cursor/skills/x/SKILL.md", cursor),
        (".mcp.json", r#"{"mcpServers":{"db":{"command":"a"},"same":{"command":"${X}"}}}"#),
        (
            ".cursor/mcp.json",
            r#"{"mcpServers":{"db":{"command":"b"},"same":{"command":"${env:X}"}}}"#,
        ),
    ]);
    let originals = scratch.outer_tree();
    let import = scratch.adopt();
    assert_eq!((import.imported.len(), left(&import)), (7, vec![]));
    assert_eq!(scratch.outer_tree(), originals);
}

#[test]
fn a_server_that_both_harnesses_have_is_one_definition() {
    let text = r#"{"mcpServers": {"db": {"command": "old"}}}"#;
    let scratch = Scratch::with_files(&[(".mcp.json", text), (".cursor/mcp.json", text)]);
    assert_eq!(files(&scratch.adopt()), ["modules/mcp/db.json"]);
    scratch.edit(".taskflow/modules/mcp/db.json", "old", "new");
    scratch.install();
    assert_eq!(scratch.text(".cursor/mcp.json"), text.replace("old", "new"));
}

#[test]
fn a_cursor_rule_applies_when_it_did() {
    for (keys, installed) in [
        ("globs: *.ts, *.{a,b}\nalwaysApply: false\n", "alwaysApply: false\nglobs: *.ts,*.a,*.b\n"),
        ("description:\nglobs:\nalwaysApply: true\n", "alwaysApply: true\n"),
        ("description: On request\n", "description: On request\nalwaysApply: false\n"),
    ] {
        let scratch =
            Scratch::with_files(&[(".cursor/rules/r.mdc", &format!("---\n{keys}---\nR\n"))]);
        scratch.adopt();
        assert_eq!(scratch.text(".cursor/rules/r.mdc"), format!("---\n{installed}---\nR\n"));
        assert!(!scratch.path(".claude").exists());
    }
}

#[test]
fn a_cursor_command_becomes_a_skill_unless_it_has_a_twin() {
    let scratch = Scratch::with_files(&[
        (".claude/commands/a.md", "A\n"),
        (".cursor/commands/a.md", "A too\n"),
        (".cursor/commands/b.md", "B\n"),
    ]);
    assert_eq!(
        left(&scratch.adopt()),
        [
            (".cursor/commands/a.md", Obstacle::Duplicate),
            (".cursor/commands/b.md", Obstacle::NotAdopted)
        ]
    );
    assert_eq!(scratch.markdown(".agents/skills/b/SKILL.md").body, "B\n");
    assert_eq!(scratch.read(".claude/commands/b.md"), None);
}

#[test]
fn a_variable_in_another_syntax_is_announced() {
    let scratch =
        Scratch::with_files(&[(".mcp.json", r#"{"mcpServers":{"s":{"command":"${env:X}"}}}"#)]);
    assert!(warns(&scratch.adopt().outcome, "respelled"));
    assert_eq!(scratch.json(".mcp.json"), json(r#"{"mcpServers":{"s":{"command":"${X}"}}}"#));
}

#[test]
fn progress_goes_through_each_step() {
    let mut steps = Vec::new();
    let scratch = Scratch::with_files(&SET_UP);
    scratch.editor().import_with_progress(|step| steps.push(step)).unwrap();
    assert!(matches!(
        steps[..],
        [
            ..,
            ImportProgress::Reading { files: 5, .. },
            ImportProgress::Checking { definitions: 6, .. },
            ImportProgress::Writing { files: 7, .. }
        ]
    ));
}

#[cfg(unix)]
#[test]
fn a_file_with_two_names_is_imported_once() {
    let scratch = Scratch::with_files(&[
        (".claude/commands/real.md", "R\n"),
        (".agents/skills/s/SKILL.md", "S\n"),
    ]);
    scratch.link(".claude/commands/alias.md", "real.md");
    scratch.link(".claude/skills", "../.agents/skills");
    scratch.link(".cursor/skills", "../.agents/skills");
    scratch.write(".cursor/rules/r.mdc", "R\n");
    let import = scratch.adopt();
    assert_eq!(
        files(&import),
        ["agents/real.md", "modules/skills/s/SKILL.md", "agents/rules/r.md"]
    );
    assert_eq!(
        left(&import),
        [
            (".claude/commands/alias.md", Obstacle::Duplicate),
            (".cursor/skills/s/SKILL.md", Obstacle::Duplicate)
        ]
    );
    assert!(!scratch.path(".claude/skills/real").exists(), "Claude Code would list it twice");

    scratch.edit(".taskflow/agents/real.md", "\nR\n", "\nEdited\n");
    scratch.install();
    assert_eq!(scratch.markdown(".claude/commands/alias.md").body, "Edited\n");
}

#[cfg(unix)]
#[test]
fn a_skills_script_stays_executable() {
    use std::os::unix::fs::PermissionsExt;
    let script = ".claude/skills/s/run.sh";
    let scratch = Scratch::with_files(&[(".claude/skills/s/SKILL.md", "S\n"), (script, "true\n")]);
    fs_err::set_permissions(scratch.path(script), PermissionsExt::from_mode(0o755)).unwrap();
    scratch.adopt();
    scratch.delete(script);
    scratch.install();
    assert_ne!(scratch.path(script).metadata().unwrap().permissions().mode() & 0o100, 0);
}

#[test]
fn what_was_uninstalled_is_not_listed_again_in_silence() {
    let scratch = Scratch::with_files(&[(".claude/commands/ship.md", "Ship.\n")]);
    scratch.adopt();
    scratch.editor().uninstall(&["ship"]).unwrap();
    assert!(crate::scratch::warns(&scratch.editor().import().unwrap().outcome, "listed-again"));
}

#[test]
fn a_command_whose_name_does_not_suit_a_skill_gets_a_warning() {
    for (name, is_odd) in [("Commit_Now", true), ("git/commit-2", false)] {
        let scratch = Scratch::with_files(&[(&format!(".claude/commands/{name}.md"), "Go.\n")]);
        scratch.configure(&["claude", "codex"], &[]);
        scratch.editor().import().unwrap();
        assert_eq!(crate::scratch::warns(&scratch.install(), "ignored-by-harness"), is_odd);
    }
}
