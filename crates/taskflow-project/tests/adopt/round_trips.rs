//! Nothing that the user had is lost on the way through an import, an install and an uninstall.

use taskflow_project::schema::Level;

use crate::other_harnesses::SKILL;
use crate::scratch::{SETTINGS, Scratch, warns};

const RULE: (&str, &str) = (
    ".github/instructions/db.instructions.md",
    "---\ndescription: Tables\napplyTo: db/**\n---\nName them well.\n",
);

#[test]
fn a_skill_stays_where_any_file_names_it() {
    let path = ".gemini/skills/card/SKILL.md";
    for (file, text, in_git) in [
        ("GEMINI.md", "Follow @.gemini/skills/card/SKILL.md.", false),
        ("opencode.json", r#"{"instructions": [".gemini/skills/card/SKILL.md"]}"#, false),
        (".gemini/styleguide.md", "See [it](./skills/card/SKILL.md).", false),
        ("tools/Makefile", "card:\n\tsh ../.gemini/skills/card/make.sh\n", true),
    ] {
        let scratch = Scratch::with_files(&[(path, SKILL), (file, text)]);
        if in_git {
            scratch.run_git("init --template=");
        }
        scratch.editor().import().unwrap();
        scratch.install();
        assert_eq!(scratch.read(path).as_deref(), Some(SKILL), "{file}");
    }
}

#[test]
fn a_rule_that_gave_way_to_shared_files_comes_back_in_any_clone() {
    for harnesses in [&["copilot", "codex", "gemini"][..], &["copilot", "claude"]] {
        let scratch = Scratch::with_files(&[RULE]);
        let before = scratch.outer_tree();
        scratch.adopt();
        scratch.configure(harnesses, &["agent:*"]);
        scratch.install();
        assert!(scratch.read(RULE.0).is_none() && scratch.is_clean());

        fs_err::remove_dir_all(scratch.path(".taskflow/local")).unwrap();
        fs_err::remove_dir_all(scratch.path(".github")).unwrap();
        assert!(scratch.is_clean());
        assert!(warns(&scratch.uninstall(), "original-kept"));
        assert_eq!(scratch.outer_tree(), before, "{harnesses:?}");
    }
}

#[test]
fn a_rule_that_gave_way_follows_its_definition() {
    let scratch = Scratch::with_files(&[RULE]);
    scratch.adopt();
    let install_for = |harnesses| {
        scratch.configure(harnesses, &["agent:*"]);
        scratch.install();
    };
    install_for(&["copilot", "codex"]);
    install_for(&["copilot"]);
    assert_eq!((&*scratch.text(RULE.0), scratch.read("AGENTS.md")), (RULE.1, None));

    install_for(&["copilot", "codex"]);
    scratch.delete(".taskflow/agents/rules/db.md");
    scratch.install();
    assert!(scratch.read(RULE.0).is_none() && scratch.read("AGENTS.md").is_none());
}

#[test]
fn a_hook_comes_back_as_it_was_written() {
    for handler in [
        r#"{ "type": "command", "command": "echo caf\u00e9 a\/b" }"#,
        r#"{"command":"guard","timeout":5,"type":"command"}"#,
        "{\n\t\t\"command\" : \"guard\",\n\t\t\"type\" : \"command\"\n\t}",
    ] {
        let text = format!(
            "{{\n  \"hooks\": {{\n    \"PreToolUse\": [{{\"matcher\": \"Bash\", \"hooks\": [{handler}]}}]\n  }}\n}}\n"
        );
        let scratch = Scratch::with_files(&[(SETTINGS, &text)]);
        scratch.configure(&["claude", "cursor", "copilot"], &[]);
        scratch.adopt();
        assert!(scratch.text(SETTINGS).contains("CURSOR_VERSION"));
        scratch.uninstall();
        assert_eq!(scratch.text(SETTINGS), text);
    }
}

#[cfg(unix)]
#[test]
fn a_link_between_the_skills_folders_hides_no_command() {
    for level in [Level::Team, Level::Global] {
        let scratch = Scratch::at(level, &["claude", "codex", "copilot"]);
        scratch.write(".claude/skills/s/SKILL.md", SKILL);
        scratch.link(".agents/skills", "../.claude/skills");
        scratch.write(".taskflow/agents/go.md", "---\nbaseline: false\n---\nMarker.\n");
        scratch.install();
        let mut copies = scratch.files_with("Marker.");
        copies.retain(|path| !path.starts_with(".taskflow/"));
        let copilots = if level == Level::Team { ".github" } else { ".copilot" };
        let copilots = format!("{copilots}/skills/go/SKILL.md");
        assert_eq!(copies, [".claude/commands/go.md", ".codex/skills/go/SKILL.md", &copilots]);
        assert!(scratch.is_clean());

        scratch.uninstall();
        scratch.link(".codex/skills", "../.claude/skills");
        let outcome = scratch.editor().install(&["agent:*"]).unwrap();
        assert!(warns(&outcome, "not-expressible") && !scratch.path(".claude/skills/go").exists());
    }
}
