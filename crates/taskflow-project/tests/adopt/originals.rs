//! After an import the definition is the source, and it means what its original meant.

use taskflow_project::Obstacle;

use crate::scratch::{SETTINGS, Scratch, warns};
use crate::set_up::{files, left};

const HOOK: &str = r#"{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"echo one"}]}]}}"#;
const PROMPT: &str = "---\nname: one\ndescription: D\n---\nText.\n";

fn adopted(files: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::with_files(files);
    scratch.adopt();
    scratch
}

#[test]
fn a_new_identity_replaces_the_original_and_keeps_a_copy() {
    let server = r#"{"mcpServers":{"one":{"command":"c"}}}"#;
    for (path, text, definition) in [
        (SETTINGS, HOOK, "hooks/stop.json"),
        (".mcp.json", server, "mcp/one.json"),
        (".claude/skills/one/SKILL.md", PROMPT, "skills/one/.taskflow.json"),
    ] {
        let scratch = adopted(&[(path, text)]);
        let definition = format!(".taskflow/modules/{definition}");
        let old = scratch.read(&definition).unwrap_or(r#"{"name": "one"}"#.into());
        scratch
            .write(&definition, old.replace("echo one", "echo two").replace("\"one\"", "\"two\""));
        let backup = scratch.install().changes.into_iter().find_map(|change| change.backup);
        assert_eq!(scratch.text(backup.unwrap().as_str()), text);
        assert!(!scratch.read(path).unwrap_or_default().contains("one"), "{path}");
        assert!(!scratch.path(".claude/skills/one").exists() && scratch.is_clean());

        let replaced = scratch.outer_tree();
        assert!(format!("{replaced:?}").contains("two"));
        scratch.uninstall();
        assert_eq!(scratch.outer_tree(), replaced, "it is still the user's");
    }
}

#[test]
fn a_file_that_a_skill_loses_goes() {
    let notes = ".claude/skills/one/notes.md";
    let scratch = adopted(&[(".claude/skills/one/SKILL.md", PROMPT), (notes, "N\n")]);
    scratch.delete(".taskflow/modules/skills/one/notes.md");
    scratch.install();
    assert_eq!(scratch.read(notes), None);
}

#[test]
fn an_imported_hook_is_registered_once_whatever_else_reads_it() {
    let scratch = Scratch::with_files(&[(SETTINGS, HOOK)]);
    scratch.configure(&["claude", "cursor", "copilot"], &[]);
    scratch.adopt();
    assert_eq!(scratch.text(SETTINGS).matches("\"type\"").count(), 1);
}

#[test]
fn an_original_that_stays_live_is_named() {
    let path = ".claude/agents/one.md";
    let warnings = adopted(&[(path, PROMPT)]).uninstall().warnings;
    assert!(
        warnings.iter().any(|kept| kept.code == "original-kept" && kept.message.contains(path))
    );
}

#[test]
fn a_null_timeout_is_no_difference() {
    let text = HOOK.replace("\"type\"", "\"timeout\":null,\"type\"");
    let scratch = Scratch::with_files(&[(SETTINGS, &text)]);
    assert!(!warns(&scratch.adopt().outcome, "respelled"));
    scratch.uninstall();
    scratch.editor().install(&["stop"]).unwrap();
    assert_eq!(scratch.text(SETTINGS), text);
}

#[test]
fn servers_that_differ_by_a_default_are_one() {
    let scratch = Scratch::with_files(&[
        (".mcp.json", r#"{"mcpServers":{"s":{"type":"http","url":"https://example.com"}}}"#),
        (".cursor/mcp.json", r#"{"mcpServers":{"s":{"url":"https://example.com"}}}"#),
    ]);
    assert_eq!(files(&scratch.adopt()), ["modules/mcp/s.json"]);
}

#[test]
fn what_applied_only_on_request_in_cursor_still_does() {
    let rule = "---\nalwaysApply: false\n---\nR\n";
    let scratch = adopted(&[(".claude/rules/r.md", rule), (".cursor/commands/b.md", "B\n")]);
    assert_eq!(scratch.read(".cursor/rules/r.mdc"), None);
    assert!(scratch.text(".agents/skills/b/SKILL.md").contains("disable-model-invocation: true"));
}

#[test]
fn an_original_that_collides_with_a_definition_is_left_alone() {
    for (ours, theirs) in [("A", "a"), ("a", "A")] {
        let path = format!(".claude/commands/{theirs}.md");
        let scratch = Scratch::with_files(&[(&path, "Theirs\n"), (".claude/commands/z.md", "Z\n")]);
        scratch.configure(&["claude"], &["agent:*"]);
        scratch
            .write(".taskflow/agents/ours.md", format!("---\ncommand: {{name: {ours}}}\n---\nO\n"));
        let import = scratch.editor().import().unwrap();
        assert_eq!(
            (files(&import), left(&import)),
            (vec!["agents/z.md"], vec![(&*path, Obstacle::Invalid)])
        );
    }
}
