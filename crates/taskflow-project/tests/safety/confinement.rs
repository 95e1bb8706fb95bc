//! Nothing outside the project, or inside `.git`, is read into an output, written or removed.

use std::os::unix::fs::symlink;

use taskflow_project::install::Digest;

use crate::scratch::{MANIFEST, MARKDOWN, Node, SETTINGS, Scratch};
use crate::things::{BLOCK, HARNESSES, THINGS};

const PRIVATE: &str = "private text\n";
const SKILL: &str = "---\nname: s\ndescription: S\n---\nS\n";

fn link(scratch: &Scratch, path: &str, target: impl AsRef<std::path::Path>) {
    fs_err::create_dir_all(scratch.path(path).parent().unwrap()).unwrap();
    symlink(target, scratch.path(path)).unwrap();
}

/// Runs `test` with each way to name a folder that is out of bounds and holds `file`.
fn for_each_forbidden_folder(test: impl Fn(&Scratch, &str)) {
    let outside = Scratch::empty();
    outside.write("file", PRIVATE);
    let sibling = format!("../{}", outside.root().file_name().unwrap());
    for folder in [outside.root().as_str(), &sibling, ".git", "sub/.git", "to-git"] {
        println!("{folder}");
        let scratch = Scratch::with_harnesses(HARNESSES);
        THINGS.iter().for_each(|thing| thing.define(&scratch, "first"));
        scratch.write(".git/file", PRIVATE);
        scratch.write("sub/.git/file", PRIVATE);
        link(&scratch, "to-git", ".git");
        outside.untouched(|| test(&scratch, folder));
    }
}

#[test]
fn no_link_carries_a_write_out() {
    for (path, below) in [
        (".claude", ""),
        (".claude/agents", "absent"),
        (".claude/agents/whole.md", "file"),
        (".claude/agents/whole.md", "absent"),
        (SETTINGS, "absent"),
        (".codex", ""),
        (MARKDOWN, "file"),
        (MANIFEST, "absent"),
        (".taskflow/local", ""),
        (".taskflow/local/lock", "absent"),
        (".taskflow/local/journal.json", "absent"),
    ] {
        for_each_forbidden_folder(|scratch, folder| {
            link(scratch, path, scratch.path(folder).join(below));
            assert!(scratch.refused().contains("outside-project"));
        });
    }
}

#[test]
fn no_link_carries_a_read_in() {
    for path in ["notes.md", ".taskflow/modules/linked.md", ".taskflow/modules/s/data.txt"] {
        for_each_forbidden_folder(|scratch, folder| {
            scratch.write(".taskflow/modules/s/SKILL.md", SKILL);
            scratch.module("notes", r#""kind": "include", "ref": "notes.md""#);
            link(scratch, path, scratch.path(folder).join("file"));
            let message = scratch.refused();
            assert!(message.contains("outside-project") && !message.contains(PRIVATE.trim()));
        });
    }
}

#[test]
fn no_definition_names_its_way_out() {
    for module in [
        r#""kind": "include", "ref": "@/file""#,
        r#""kind": "include", "ref": "@/new", "content": "x""#,
        r#""kind": "skill", "name": "../../@", "content": "x""#,
        r#""kind": "subagent", "name": "../../@/new", "content": "x""#,
        r#""kind": "hook", "event": "Stop", "script": {"name": "../../@/new", "content": "x"}"#,
        r#""kind": "hook", "event": "Stop", "script": {"name": "a", "file": "../../@/file"}"#,
    ] {
        for_each_forbidden_folder(|scratch, folder| {
            scratch.module("bad", &module.replace('@', folder));
            assert!(!scratch.refused().contains(PRIVATE.trim()));
        });
    }
}

#[test]
fn no_manifest_removes_anything_outside() {
    for_each_forbidden_folder(|scratch, folder| {
        let hash = Digest::of_file(PRIVATE.as_bytes());
        let record =
            format!(r#"{{"path": "{folder}/file", "origin": "created", "sha256": "{hash}"}}"#);
        let manifest =
            format!(r#"{{"version": 1, "taskflow": "0", "owns": [{record}], "made": []}}"#);
        scratch.write(MANIFEST, manifest);
        assert!(scratch.refused().contains(folder));
    });
}

#[test]
fn a_path_with_endless_folders_is_refused() {
    let scratch = Scratch::new();
    scratch.module("deep", &format!(r#""kind": "include", "ref": "{}a""#, "a/".repeat(10_000)));
    assert!(scratch.refused().contains("deep.json"));
}

#[test]
fn links_inside_the_project_are_followed_and_kept() {
    let scratch = THINGS[2].project("first");
    scratch.write(".taskflow/modules/s/SKILL.md", SKILL);
    scratch.write("shared/settings.json", "{ }");
    link(&scratch, SETTINGS, "../shared/settings.json");
    link(&scratch, ".claude/skills", "../.agents/skills");
    let before = scratch.outer_tree();

    scratch.install();
    assert_eq!(scratch.text(".agents/skills/s/SKILL.md"), SKILL);
    assert!(scratch.text("shared/settings.json").contains("first") && scratch.is_clean());
    assert!(matches!(scratch.tree()[SETTINGS], Node::Link(_)));
    scratch.uninstall();
    assert_eq!(scratch.outer_tree(), before);
}

#[test]
fn two_names_for_one_instructions_file_get_one_block() {
    let scratch = Scratch::empty();
    scratch.write(".taskflow/agents/rule.md", "---\ncommand: {as: rule}\n---\nOnce.\n");
    scratch.write(MARKDOWN, "Mine.\n");
    link(&scratch, "GEMINI.md", MARKDOWN);
    let before = scratch.outer_tree();
    for harnesses in [&["gemini"][..], &["codex", "gemini"], &["gemini"], &["codex"]] {
        scratch.configure(harnesses, &["agent:*"]);
        scratch.install();
        assert!(scratch.text(MARKDOWN).matches("Once.").count() == 1 && scratch.is_clean());
    }
    scratch.uninstall();
    assert_eq!(scratch.outer_tree(), before);
}

#[test]
fn an_output_cannot_be_included_through_a_link() {
    let scratch = BLOCK.project("first");
    scratch.write(MARKDOWN, "Mine.\n");
    link(&scratch, "CLAUDE.md", MARKDOWN);
    scratch.module("notes", r#""kind": "include", "ref": "CLAUDE.md""#);
    scratch.write(".taskflow/agents/a.md", "---\nmodules: [custom:notes]\n---\nA\n");
    let message = scratch.refused();
    assert!(message.contains("include-of-output") && message.contains("notes.json"), "{message}");
}

#[test]
fn a_link_between_files_of_two_syntaxes_is_refused() {
    let scratch = Scratch::with_harnesses(HARNESSES);
    THINGS.iter().for_each(|thing| thing.define(&scratch, "first"));
    link(&scratch, MARKDOWN, ".mcp.json");
    assert!(scratch.refused().contains("collision"));
}

#[test]
fn a_link_in_a_circle_or_into_the_definitions_is_refused() {
    for (target, code) in [(".claude", "broken-link"), (".taskflow/modules", "in-the-way")] {
        let scratch = THINGS[0].project("first");
        link(&scratch, ".claude", target);
        assert!(scratch.refused().contains(code));
    }
}
