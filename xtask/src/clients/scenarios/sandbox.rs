//! Tasks in Codex's own write sandbox, where git's folder is read-only.

use anyhow::{Result, ensure};
use serde_json::json;

use super::Run;
use super::team::Team;
use crate::clients::project::Project;

pub(super) const SCENARIOS: &[(&str, Run)] =
    &[("tasks-in-the-sandbox", in_main_checkout), ("tasks-in-a-sandboxed-worktree", in_worktree)];

fn in_main_checkout(project: &Project<'_>) -> Result<()> {
    let team = with_task(project)?;
    let checkout = team.folder("main");
    moves_a_task(&team, &["--cd", checkout.as_str()], "main", "my project")
}

/// The sandbox lets a command write anywhere in `/tmp`, which real checkouts are not in.
fn in_worktree(project: &Project<'_>) -> Result<()> {
    let options = ["--config", "sandbox_workspace_write.exclude_slash_tmp=true"];
    moves_a_task(&with_task(project)?, &options, "my project", "main")
}

fn with_task<'a>(project: &'a Project<'a>) -> Result<Team<'a>> {
    let team = Team::new(project, json!({"install": ["flow:default"]}))?;
    team.taskflow("main", "task new Greet")?;
    Ok(team)
}

/// Codex works in the folder called `here`, and a person looks on from `there`.
fn moves_a_task(team: &Team<'_>, options: &[&str], here: &str, there: &str) -> Result<()> {
    let commands = [
        "git branch from-the-sandbox",
        "taskflow task start greet --as codex",
        "echo Say hello. | taskflow task doc greet spec --set -",
        "taskflow advance greet --agent taskmaster --to ready",
    ];
    let replies = commands.map(team.project.client.shell);
    team.project
        .unattended(&[options, &["Go on."]].concat(), &replies)?
        .sent("claimed by codex")?;
    let branches = team.git(here, "branch --list from-the-sandbox")?;
    ensure!(branches.is_empty(), "the sandbox let git write, so this shows nothing");

    team.sees(there, "ready")?;
    let spec = team.taskflow(there, "task doc greet spec")?;
    ensure!(spec.trim() == "Say hello.", "the spec is {spec:?}");

    // The next writer outside the sandbox copies the events, so they outlive the working files.
    team.taskflow(there, "task new Other")?;
    team.git(here, "clean -d --force")?;
    team.sees(there, "ready")
}
