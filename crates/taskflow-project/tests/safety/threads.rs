//! Threads change how soon a result comes, and nothing else.

use std::num::NonZeroUsize;

use camino::Utf8Path;
use taskflow_project::fs::Root;
use taskflow_project::schema::Value;
use taskflow_project::{Editor, Project};

/// Enough files of each kind for every stage to be spread over threads.
const COUNT: usize = 150;

#[test]
fn any_number_of_threads_gives_the_same_report() {
    let folder = tempfile::tempdir().unwrap();
    let root = Root::open(Utf8Path::from_path(folder.path()).unwrap()).unwrap();
    let write = |path: &str, text: &str| {
        let path = root.path().join(path);
        fs_err::create_dir_all(path.parent().unwrap()).unwrap();
        fs_err::write(path, text).unwrap();
    };
    let report = || {
        let [one, many] = [1, 5].map(|count| {
            let root = root.clone().with_threads(NonZeroUsize::new(count).unwrap());
            match Project::open_and_check(&root) {
                Ok(check) => Value::of(&check).to_string(),
                Err(error) => Value::of(&error).to_string(),
            }
        });
        assert_eq!(one, many);
        one
    };

    write(".taskflow/config.json", r#"{"version": 1, "install": ["agent:*", "module:*"]}"#);
    for n in 0..COUNT {
        write(&format!(".taskflow/agents/a{n}.md"), "Work.\n");
        let skill = format!("---\nname: s{n}\ndescription: Helps\n---\n");
        write(&format!(".taskflow/modules/s{n}/SKILL.md"), &skill);
    }
    Editor::from(root.clone()).install(&[]).unwrap();
    assert!(report().contains(r#""drift": []"#));

    for n in (0..COUNT).step_by(10) {
        write(&format!(".claude/commands/a{n}.md"), "Edited.\n");
    }
    assert_eq!(report().matches(r#""action": "conflict""#).count(), COUNT / 10);

    for n in 0..COUNT {
        write(&format!(".taskflow/agents/a{n}.md"), "---\nid: custom:same\n---\nWork.\n");
    }
    assert_eq!(report().matches("duplicate-id").count(), COUNT - 1);
}
