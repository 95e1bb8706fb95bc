//! Times the live page of a large project, and of ten. The browser's part is in `browser-tests/scripts/`.

use anyhow::Result;
use taskflow_project::schema::CONFIG_PATH;

use super::{backlog, content};
use crate::workspace::{self, Binary, Scratch, write_text};

const SIZE: usize = 1000;
const PROJECTS: usize = 10;

const CONFIG: &str = r#"{"version": 1, "enforceGates": true,
    "install": ["flow:default", "agent:*", "module:*"]}"#;

pub(super) fn run(taskflow: &Binary) -> Result<()> {
    let scratch = Scratch::new()?;
    let [project, worktree] = ["main", "worktree"].map(|name| scratch.path.join(name));
    content::for_taskflow(&project, SIZE)?;
    write_text(&project.join(CONFIG_PATH), CONFIG)?;
    taskflow.output(&project, &["install"])?;
    let model = backlog::model_events(taskflow, &scratch.path.join("model"), "draft")?;
    for number in 0..SIZE {
        backlog::copy_task(&model, &project, &format!("task-{number}"))?;
    }
    workspace::commit_all(&project)?;
    backlog::git(&project, "worktree add --detach ../worktree")?;
    workspace::run(crate::page::script(taskflow, "bench")?.args([project, worktree]))?;

    let projects = (0..PROJECTS).map(|number| {
        let project = scratch.path.join(format!("project-{number}"));
        write_text(&project.join("README.md"), "")?;
        taskflow.output(&project, &["init"])?;
        workspace::commit_all(&project)?;
        (0..SIZE).try_for_each(|n| backlog::copy_task(&model, &project, &format!("task-{n}")))?;
        Ok(project)
    });
    let projects: Vec<_> = projects.collect::<Result<_>>()?;
    workspace::run(crate::page::script(taskflow, "bench-projects")?.args(projects))
}
