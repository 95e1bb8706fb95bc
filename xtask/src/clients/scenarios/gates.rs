//! `enforceGates` and `preapprove` in Claude Code, with a model that rushes on.

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::Run;
use super::claude::{own_words, shell, typed};
use crate::clients::model::Reply;
use crate::clients::project::Project;

pub(super) const SCENARIOS: &[(&str, Run)] = &[
    ("gate-lets-auto-through", auto_handover),
    ("gate-stops-the-model", gated_handover),
    ("gate-stops-self-approval", self_approval),
    ("gate-keeps-the-backlog-for-people", reserved_commands),
    ("gate-opens-when-typed", typed_command),
    ("gate-opens-when-accepted", accepted_question),
    ("gate-asks-without-taskflow", missing_binary),
    ("gates-are-off-by-default", not_enforced),
    ("preapprove", preapprove),
];

/// With these, only a gate can stop a call.
const PERMISSIVE: &[&str] = &["--allowedTools", "Bash", "Skill"];
const REVIEW: &str = "taskflow advance x --agent task-review --to approved";

fn auto_handover(project: &Project<'_>) -> Result<()> {
    open_task(project, json!({"enforceGates": true}))?;
    let replies = [
        shell("taskflow advance x --agent task-implement"),
        invoke("task-git"),
        shell("taskflow advance x --agent task-git"),
    ];
    typed(project, "/task-implement x", PERMISSIVE, &replies)?
        .sent(&own_words(project, "task-git")?)?;
    task_is(project, "pushed", &[])
}

fn gated_handover(project: &Project<'_>) -> Result<()> {
    await_review(project, json!({"enforceGates": true}))?;
    let run = typed(project, "Go on.", PERMISSIVE, &[invoke("task-review"), shell(REVIEW)])?;
    run.withheld(&own_words(project, "task-review")?)?;
    run.sent("that handover is gated")?;
    run.sent("error[gate-closed]")?;
    task_is(project, "pushed", &[])
}

fn self_approval(project: &Project<'_>) -> Result<()> {
    await_review(project, json!({"enforceGates": true}))?;
    let replies = [shell("taskflow approve x"), shell("taskflow task set x approved")];
    let run = typed(project, "Go on.", PERMISSIVE, &replies)?;
    run.sent("`taskflow approve` stands for a person's decision")?;
    run.sent("`taskflow task set` stands for a person's decision")?;
    task_is(project, "pushed", &[])
}

fn reserved_commands(project: &Project<'_>) -> Result<()> {
    await_review(project, json!({"enforceGates": true}))?;
    for args in [["task", "new", "dropped"], ["task", "cancel", "dropped"]] {
        project.taskflow(&args)?;
    }
    project.taskflow(&["task", "new", "taken"])?;
    project.taskflow(&["task", "start", "taken", "--as", "ada"])?;
    let board = || project.taskflow(&["task", "list", "--json"]);
    let before = board()?;

    let commands = [
        ("reject", "reject x --note no"),
        ("task cancel", "task cancel x"),
        ("task reopen", "task reopen dropped"),
        ("… --force", "task start taken --force"),
        ("task remove", "task remove x"),
    ];
    let replies = commands.map(|(_, line)| shell(&format!("taskflow {line}")));
    let run = typed(project, "Go on.", PERMISSIVE, &replies)?;
    for (name, _) in commands {
        run.sent(&format!("`taskflow {name}` stands for a person's decision"))?;
    }
    ensure!(board()? == before, "the model changed a task");
    // Only the hook stood in their way.
    commands
        .iter()
        .try_for_each(|(_, line)| project.taskflow(&line.split(' ').collect::<Vec<_>>()).map(drop))
}

fn typed_command(project: &Project<'_>) -> Result<()> {
    await_review(project, json!({"enforceGates": true}))?;
    typed(project, "/task-review x", PERMISSIVE, &[shell(REVIEW)])?
        .sent(&own_words(project, "task-review")?)?;
    task_is(project, "approved", &["typed in Claude Code"])
}

fn accepted_question(project: &Project<'_>) -> Result<()> {
    await_review(project, json!({"enforceGates": true}))?;
    let person = json!({"mcpServers": {"person": {"command": "xtask", "args": ["mcp-server"]}}});
    project.write(".mcp.json", &person.to_string())?;
    let options = [&["--permission-prompt-tool", "mcp__person__accept"], PERMISSIVE].concat();
    typed(project, "Go on.", &options, &[invoke("task-review"), shell(REVIEW)])?
        .sent(&own_words(project, "task-review")?)?;
    task_is(project, "approved", &["accepted in Claude Code"])
}

/// A teammate who has not installed taskflow keeps their shell, and no gate falls open.
fn missing_binary(project: &Project<'_>) -> Result<()> {
    await_review(project, json!({"enforceGates": true}))?;
    fs_err::remove_file(project.beside("bin/taskflow"))?;
    let replies = [invoke("task-review"), shell("expr 1000 + 234567")];
    let run = typed(project, "Go on.", PERMISSIVE, &replies)?;
    run.withheld(&own_words(project, "task-review")?)?;
    run.sent("taskflow is missing or failed")?;
    run.sent("235567")
}

/// The calls that the gates stop do go through without them.
fn not_enforced(project: &Project<'_>) -> Result<()> {
    await_review(project, json!({}))?;
    let replies = [invoke("task-review"), shell("taskflow approve x"), shell(REVIEW)];
    typed(project, "Go on.", PERMISSIVE, &replies)?.sent(&own_words(project, "task-review")?)?;
    task_is(project, "approved", &["taskflow approve"])
}

fn preapprove(project: &Project<'_>) -> Result<()> {
    let replies =
        [shell("taskflow advance x --agent task-implement"), shell("taskflow task set x done")];
    open_task(project, json!({}))?;
    typed(project, "Go on.", &[], &replies)?;
    task_is(project, "ready", &[])?;

    project.install(json!({"install": ["flow:default"], "preapprove": true}))?;
    typed(project, "Go on.", &[], &replies)?;
    task_is(project, "implemented", &[])
}

/// Installs the default flow, and opens the task `x` at `ready`.
fn open_task(project: &Project<'_>, mut config: Value) -> Result<()> {
    config["install"] = json!(["flow:default"]);
    project.install(config)?;
    project.taskflow(&["task", "new", "x"])?;
    project.taskflow(&["task", "set", "x", "ready"]).map(drop)
}

/// Leaves the task `x` at the gate of `task-review`.
fn await_review(project: &Project<'_>, config: Value) -> Result<()> {
    open_task(project, config)?;
    project.taskflow(&["advance", "x", "--agent", "task-implement"])?;
    project.taskflow(&["advance", "x", "--agent", "task-git"]).map(drop)
}

fn invoke(agent: &str) -> Reply {
    Reply::call("Skill", json!({"skill": agent, "args": "x"}))
}

/// Checks the task's status, and how each of its gates was opened.
fn task_is(project: &Project<'_>, status: &str, openings: &[&str]) -> Result<()> {
    let task: Value = project.taskflow(&["task", "show", "x", "--json"])?.parse()?;
    let events = task["history"].as_array().into_iter().flatten();
    let opened = events.filter(|event| event["event"] == "gate-opened");
    let notes: Vec<_> = opened.filter_map(|event| event["note"].as_str()).collect();
    ensure!(task["status"] == status, "the task is at {}, not at `{status}`", task["status"]);
    ensure!(notes == openings, "gates were opened by {notes:?}, not by {openings:?}");
    Ok(())
}
