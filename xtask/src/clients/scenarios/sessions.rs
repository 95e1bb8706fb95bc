//! Sessions that are seen and briefed, and the manual's runner with a client that dies or asks.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::Run;
use super::claude::shell;
use super::people::trusted;
use super::team::{TASK, Team};
use crate::clients::model::Reply;
use crate::clients::project::Project;
use crate::clients::transcript::Transcript;

pub(super) const SCENARIOS: &[(&str, Run)] = &[("session-is-seen-and-briefed", seen_and_briefed)];

pub(super) const IN_CLAUDE: &[(&str, Run)] = &[
    ("session-is-briefed-after-a-compaction", compaction),
    ("session-that-is-killed-is-resumed", killed),
    ("session-asks-and-goes-on-with-the-answer", asking),
];

/// Installs the default flow, and claims a task with this title.
fn claim(project: &Project<'_>, title: &str) -> Result<()> {
    project.install(json!({"harnesses": [project.client.name], "install": ["flow:default"]}))?;
    project.taskflow(&["task", "new", title, "--id", TASK])?;
    project.taskflow(&["task", "start", TASK]).map(drop)
}

fn seen_and_briefed(project: &Project<'_>) -> Result<()> {
    claim(project, "Greet the walrus")?;
    let look = (project.client.shell)("taskflow sessions --json > seen.json; echo private-word");
    trusted(project, &["Go on."], &[look])?.sent("Title: \"Greet the walrus\"")?;

    let after = project.taskflow(&["sessions", "--json"])?;
    ensure!(!after.contains("private-word"), "the log has an argument: {after}");
    for (listing, state) in [(project.read("seen.json")?, "working"), (after, "ended")] {
        let all: Value = listing.parse()?;
        let (session, others) = (&all["sessions"][0], &all["sessions"][1]);
        let found = ["harness", "task", "state", "worktree"].map(|key| session[key].as_str());
        let expected = [project.client.name, TASK, state, project.root.as_str()].map(Some);
        ensure!(found == expected && session["tool"].is_string() && others.is_null(), "{all:#}");
    }

    // If each hook had a parent of its own, a live session would seem to have lost its process.
    let file = fs_err::read_dir(project.root.join(".git/taskflow/.sessions"))?.next();
    let log = fs_err::read_to_string(file.context("there is no log")??.path())?;
    let entries = log.lines().flat_map(str::parse::<Value>);
    let processes: BTreeSet<_> = entries.map(|entry| entry["process"]["id"].as_u64()).collect();
    ensure!(processes.len() == 1 && !processes.contains(&None), "the hooks saw {processes:?}");
    Ok(())
}

/// A resumed session is briefed too, so the title changes between that and the compaction.
fn compaction(project: &Project<'_>) -> Result<()> {
    claim(project, "Greet the walrus")?;
    project.live_in(&project.beside("home"), Vec::new())?;
    project.unattended(&["Go on."], &[shell("true")])?;
    let retitle = |title: &str| format!("taskflow task edit {TASK} --title {title} > /dev/null");
    let hook = json!([{"hooks": [{"type": "command", "command": retitle("Compacted")}]}]);
    project.write(
        ".claude/settings.local.json",
        &json!({"hooks": {"PreCompact": hook}}).to_string(),
    )?;
    project.unattended(&["/compact", "--continue"], &[])?;
    project.taskflow(&["task", "edit", TASK, "--title", "Later"])?;
    project.unattended(&["And now?", "--continue"], &[])?.sent("Title: \"Compacted\"")
}

/// One round of the manual's loop, in the main checkout. The client may die.
fn round(team: &Team<'_>, replies: &[Reply]) -> Result<(Value, Result<Transcript>)> {
    let next = "task next --start --wait --worktree --as runner-1 --json";
    let task: Value = team.taskflow("main", next)?.parse()?;
    let [worktree, command] = ["worktree", "command"].map(|key| task[key].as_str());
    let (worktree, command) = worktree.zip(command).context("the task has no worktree")?;
    let run = team.project.unattended_in(worktree, &[command], replies);
    Ok((task, run))
}

fn team<'a>(project: &'a Project<'a>) -> Result<Team<'a>> {
    let team = Team::new(project, json!({"install": ["flow:flow/quick"], "taskRemote": "origin"}))?;
    team.taskflow("main", &format!("task new {TASK}"))?;
    Ok(team)
}

fn killed(project: &Project<'_>) -> Result<()> {
    let (team, die) = (team(project)?, [shell("echo half > draft.sh; kill -9 $CLAUDE_PID")]);
    let (first, run) = round(&team, &die)?;
    ensure!(run.is_err(), "the client was not killed");

    let (second, run) = round(&team, &[])?;
    ensure!(second["worktree"] == first["worktree"] && second["tries"] == 1, "{second:#}");
    run?.sent("Uncommitted files there: \"draft.sh\"")?;
    for tries in [1, 2] {
        let (task, _) = round(&team, &die)?;
        ensure!(task["tries"] == tries, "a session with no tool call was a try: {task:#}");
    }
    let last = team.taskflow("main", "task next --start --worktree --as runner-1");
    let task = team.sees("main", "open")?;
    ensure!(last.is_err() && task["waitsFor"] == "advice", "it is still offered: {task:#}");
    Ok(())
}

fn asking(project: &Project<'_>) -> Result<()> {
    let team = team(project)?;
    round(&team, &[shell(&format!("taskflow task ask {TASK} 'In which language?'"))])?.1?;
    team.git(".", "clone remote.git second")?;
    let mut person = std::process::Command::new("sh");
    let answer = format!("sleep 2; ../bin/taskflow task answer {TASK} Icelandic");
    person.args(["-c", &answer]).current_dir(team.folder("second")).env_clear();
    let mut person =
        person.env("PATH", "/usr/bin:/bin").stdout(std::process::Stdio::null()).spawn()?;
    let run = round(&team, &[]);
    ensure!(person.wait()?.success(), "the person could not answer");
    run?.1?.sent("A person answered: \"Icelandic\"")
}
