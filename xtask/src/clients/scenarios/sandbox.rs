//! Tasks in Codex's own write sandbox, where git's folder is read-only.

use anyhow::{Result, ensure};
use serde_json::json;

use super::Run;
use super::team::Team;
use crate::clients::project::Project;

pub(super) const SCENARIOS: &[(&str, Run)] = &[
    ("tasks-in-the-sandbox", in_main_checkout),
    ("tasks-in-a-sandboxed-worktree", in_worktree),
    ("landing-from-the-sandbox", each_step_works_or_names_a_command),
];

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
    team.git(here, "clean -dx --force")?;
    team.sees(there, "ready").map(drop)
}

/// The person stands for Codex's own question, and runs what the refusal names outside the sandbox.
fn each_step_works_or_names_a_command(project: &Project<'_>) -> Result<()> {
    let config =
        json!({"install": ["flow:flow/autopilot"], "land": "merge", "taskRemote": "origin"});
    let (team, checkout) = (Team::new(project, config)?, project.beside("main"));
    let codex = |commands: &[&str]| {
        let replies: Vec<_> = commands.iter().map(|line| (project.client.shell)(line)).collect();
        project.unattended(&["--cd", checkout.as_str(), "Go on."], &replies)
    };
    let with_approval = |commands: &[&str], named: &str| {
        codex(commands)?.sent(&format!("Run `taskflow {named}` with approval"))?;
        team.taskflow("main", named)
    };
    let specify = [
        "taskflow task new Greet",
        "echo Say hello. | taskflow task doc greet spec --set -",
        "taskflow advance greet --agent autopilot/spec",
        "taskflow task sync",
    ];
    with_approval(&specify, "task sync")?;
    team.taskflow("main", "approve greet")?;
    with_approval(&["taskflow task start greet --branch"], "task start greet --branch")?;

    let advance = "taskflow advance greet --agent autopilot/implement";
    let build = [
        "taskflow task start greet --branch",
        "echo hello > greet.sh",
        "taskflow verify greet",
        advance,
    ];
    codex(&build)?.sent("it has not committed `greet.sh`")?;
    for line in ["add greet.sh", "commit --message Greet", "push origin HEAD"] {
        team.git("main", line)?;
    }
    let review = "for it in review review-correctness review-security; do \
                  taskflow task diff greet | taskflow task doc greet $it --set -; done";
    codex(&[advance, review, "taskflow advance greet --agent autopilot/review --to approved"])?;
    team.sees("main", "approved")?;

    team.taskflow("main", "approve greet")?;
    with_approval(&["taskflow land greet"], "land greet")?;
    team.git("remote.git", "cat-file -e main:greet.sh")?;
    team.sees("main", "merged").map(drop)
}
