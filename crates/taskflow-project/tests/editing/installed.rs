//! How edits reach the installed files, and what is said of those that have not.

use taskflow_project::{Edit, Error};

use crate::{Scratch, json};

#[test]
fn a_paragraph_extends_a_built_in_agent_and_does_not_copy_it() {
    let project = Scratch::with(&[]);
    let extend = || json(&project.read("config.json")).get("extend").cloned().unwrap();
    let edits = ["One.", "Two."].map(|text| Edit::add_paragraph("agent:task-review", text));
    project.editor().edit(&edits).unwrap();
    let ids = ["custom:task-review-notes", "custom:task-review-notes-2"];
    assert_eq!(extend(), json(&format!(r#"{{"task-review": {ids:?}}}"#)));
    assert_eq!(project.read("modules/task-review-notes-2.md"), "Two.\n");
    let prompt = project.workspace().to_project().unwrap().compose("task-review").unwrap();
    assert!(prompt.text().contains("\n\nOne.\n\nTwo.\n"));
    assert!(!project.root().join(".taskflow/agents").exists());

    project.editor().edit(&ids.map(|id| Edit::retract("task-review", id))).unwrap();
    assert_eq!(extend(), json("{}"));
}

fn installed() -> Scratch {
    let project = Scratch::with(&[
        ("config.json", r#"{"version": 1, "harnesses": ["claude"]}"#),
        ("modules/tone.md", "Be brief.\n"),
        ("modules/terms.md", "Say task.\n"),
        ("agents/w.md", "---\nmodules: [custom:tone, custom:terms]\n---\nWrite it.\n"),
    ]);
    project.editor().install(&["agent:custom:w"]).unwrap();
    project
}

#[test]
fn a_saved_module_is_outdated_until_it_is_installed() {
    let project = installed();
    let outdated = || {
        let ids = project.workspace().health().outdated.unwrap();
        Vec::from_iter(ids.iter().map(|id| id.as_str().to_owned())).join(" ")
    };
    project.write("modules/tone.md", "Be kind.\n");
    assert_eq!(outdated(), "custom:tone custom:w");
    project.editor().install(&[]).unwrap();
    assert_eq!(outdated(), "");
}

#[test]
fn a_conflict_names_the_file_that_has_the_edited_text() {
    let project = installed();
    let path = project.root().join(".claude/commands/w.md");
    let text = fs_err::read_to_string(&path).unwrap();
    for (old, place) in [
        ("Be brief.", "in `.taskflow/modules/tone.md` and undo"),
        ("Write it.", "in `.taskflow/agents/w.md` and undo"),
        ("Report what you saw", "eject module:"),
    ] {
        fs_err::write(&path, text.replace(old, "By hand.")).unwrap();
        let error: Error = project.editor().install(&[]).unwrap_err();
        let help = error.diagnostics()[0].help.as_ref().unwrap().to_string();
        assert!(help.contains(place), "{help}");
    }
}
