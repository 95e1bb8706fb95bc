//! Runs the examples for embedders, on a project of their own.

use anyhow::{Result, ensure};
use taskflow_project::schema::CONFIG_PATH;

use crate::workspace::{self, Scratch, cargo, write_text};

pub(crate) fn run() -> Result<()> {
    let project = Scratch::new()?;
    let config = r#"{"version": 1, "install": ["flow:default"]}"#;
    write_text(&project.path.join(CONFIG_PATH), config)?;
    let example = |verb: &str, name: &str| {
        cargo(&format!("{verb} --quiet --locked --package taskflow-project --example {name}"))
    };
    let is_current = || {
        let mut test = example("test", "files_are_current");
        anyhow::Ok(test.env("PROJECT_ROOT", &project.path).output()?.status.success())
    };

    let role = workspace::output(&mut example("run", "compose_in_memory"))?;
    ensure!(role.contains("Keep sentences short."), "compose_in_memory printed {role}");
    ensure!(!is_current()?, "files_are_current passed before anything was installed");
    let plan = workspace::output(example("run", "plan_and_apply").arg(&project.path))?;
    ensure!(plan.contains(".claude/commands/task-git.md"), "plan_and_apply printed {plan}");
    ensure!(is_current()?, "files_are_current failed after plan_and_apply");
    let task = workspace::output(example("run", "move_and_approve").arg(&project.path))?;
    let expected = "person: true\nApproved. Next: /task-implement cache-the-prices\n";
    ensure!(task.ends_with(expected), "move_and_approve printed {task}");
    Ok(())
}
