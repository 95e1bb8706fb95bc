//! `Project::plan` agrees with `check` and with `install`, personal definitions included.

use taskflow_project::install::Change;
use taskflow_project::schema::Level;
use taskflow_project::{Editor, Project};

use crate::scratch::Scratch;

const COMMAND: &str = ".claude/commands/mine.md";

/// Applies the plan of the project at `level`, which must be all that `check` asks for.
fn apply_plan(scratch: &Scratch, level: Level) {
    let root = if level == Level::Personal { scratch.open().personal() } else { scratch.open() };
    let project = Project::try_from(root.clone()).unwrap();
    let lines = |changes: &[Change]| Vec::from_iter(changes.iter().map(Change::to_string));
    let plan = project.plan().unwrap();
    assert!(!plan.is_empty());
    assert_eq!(lines(plan.changes()), lines(&project.check().unwrap().drift));
    let dry_run = Editor::from(root).dry_run(true).install(&[]).unwrap();
    assert_eq!(lines(plan.changes()), lines(&dry_run.changes));
    plan.apply().unwrap();
    assert!(project.check().unwrap().is_clean());
}

#[test]
fn a_plan_covers_the_personal_layer_and_keeps_it_from_git() {
    for level in [Level::Team, Level::Personal] {
        let scratch = Scratch::with_harnesses(&["claude"]);
        scratch.run_git("init --template=");
        let status = || scratch.run_git("status --porcelain --untracked-files=all");
        scratch.install();
        scratch.write(Level::Personal.config(), r#"{"version": 1, "install": ["agent:*"]}"#);
        scratch.write(".taskflow/personal/agents/mine.md", "Mine.\n");
        apply_plan(&scratch, level);
        assert!(scratch.text(COMMAND).contains("Mine."));
        assert!(!status().contains("mine") && !status().contains("personal"));

        scratch.delete(".taskflow/personal/agents/mine.md");
        scratch.write(".taskflow/agents/mine.md", "Ours.\n");
        apply_plan(&scratch, Level::Team);
        assert!(scratch.text(COMMAND).contains("Ours."));
        assert!(status().contains(COMMAND));
    }
}
