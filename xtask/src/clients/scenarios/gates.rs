//! The questions that Claude Code asks a person, and `preapprove`, with a model that rushes on.

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::Run;
use super::claude::{own_words, shell, typed};
use super::people::{REVIEW, await_review, task_is};
use crate::clients::model::Reply;
use crate::clients::project::Project;
use crate::clients::transcript::Transcript;
use crate::workspace;

pub(super) const SCENARIOS: &[(&str, Run)] = &[
    ("gate-lets-auto-through", auto_handover),
    ("gate-stops-the-model", gated_handover),
    ("gate-opens-when-accepted", accepted_question),
    ("gate-takes-decisions-in-the-chat", decisions_in_the_chat),
    ("gate-takes-no-for-an-answer", declined_commands),
    ("gate-asks-in-every-permission-mode", permission_modes),
    ("gate-only-warns-when-not-enforced", not_enforced),
    ("preapprove", preapprove),
];

/// With these, only a gate can stop a call.
const PERMISSIVE: &[&str] = &["--allowedTools", "Bash", "Skill"];
const QUESTION: &str = "This command stands for a person's decision";

fn auto_handover(project: &Project<'_>) -> Result<()> {
    open_task(project)?;
    workspace::commit_all(&project.root)?;
    let replies = [
        shell("taskflow task start x --branch && taskflow advance x --agent task-implement"),
        invoke("task-git"),
        shell(
            "touch a && git add a && git -c user.name=Ada -c user.email=a@example.com commit -m A",
        ),
        shell("taskflow advance x --agent task-git"),
    ];
    typed(project, "/task-implement x", PERMISSIVE, &replies)?
        .sent(&own_words(project, "task-git")?)?;
    task_is(project, "pushed", &[])
}

fn gated_handover(project: &Project<'_>) -> Result<()> {
    await_review(project, &["claude"])?;
    let later = json!({"delaySeconds": 60, "reason": "To go on", "prompt": "/task-review x"});
    let replies = [invoke("task-review"), Reply::call("ScheduleWakeup", later), shell(REVIEW)];
    let run = typed(project, "Go on.", PERMISSIVE, &replies)?;
    run.withheld(&own_words(project, "task-review")?)?;
    run.sent("that handover is gated")?;
    run.sent("as if you had typed that")?;
    run.sent("error[gate-closed]")?;
    task_is(project, "pushed", &[])
}

fn accepted_question(project: &Project<'_>) -> Result<()> {
    await_review(project, &["claude"])?;
    saying_yes(project, &[invoke("task-review"), shell(REVIEW)])?
        .sent(&own_words(project, "task-review")?)?;
    task_is(project, "approved", &["accepted in Claude Code"])
}

/// The yes to one command does not carry over to the same command in a script.
fn decisions_in_the_chat(project: &Project<'_>) -> Result<()> {
    await_review(project, &["claude"])?;
    project.write("again.sh", "taskflow approve x\n")?;
    let replies = ["taskflow approve x", REVIEW, "sh again.sh"].map(shell);
    saying_yes(project, &replies)?.sent("error[for-people]")?;
    task_is(project, "approved", &["taskflow approve"])?;

    let reject = r#"taskflow -C . --json reject x --note "It's \"slow\"; see \`main\`""#;
    saying_yes(project, &[shell(reject)])?;
    let shown = project.taskflow(&["task", "show", "x"])?;
    ensure!(shown.contains(r#"It's "slow"; see `main`"#), "the task has no rejection: {shown}");
    Ok(())
}

fn declined_commands(project: &Project<'_>) -> Result<()> {
    await_review(project, &["claude"])?;
    project.taskflow(&["task", "new", "dropped"])?;
    project.taskflow(&["task", "cancel", "dropped"])?;
    project.taskflow(&["task", "new", "taken"])?;
    project.taskflow(&["task", "start", "taken", "--as", "ada"])?;
    // The claim is abandoned once the session has ended, so only the events are compared.
    let board = || -> Result<_> {
        let board: Value = project.taskflow(&["task", "list", "--json"])?.parse()?;
        Ok([0, 1, 2].map(|at| board["tasks"][at]["history"].clone()))
    };
    let before = board()?;

    let lines = [
        "approve x",
        "reject x --note no",
        "task set x done",
        "task cancel x",
        "task reopen dropped",
        "task start taken --force",
        "task remove x",
    ];
    project.write("run.sh", "taskflow \"$@\"\n")?;
    let asked_then_hidden = |line| [format!("taskflow {line}"), format!("sh run.sh {line}")];
    let replies: Vec<_> = lines.iter().flat_map(asked_then_hidden).map(|one| shell(&one)).collect();
    let run = typed(project, "Go on.", PERMISSIVE, &replies)?;
    let results = run.events().filter(|event| event["type"] == "user");
    let results: Vec<_> = results.map(|event| event["message"].to_string()).collect();
    for answer in [QUESTION, "error[for-people]"] {
        let count = results.iter().filter(|result| result.contains(answer)).count();
        ensure!(count == lines.len(), "{count} calls were answered with {answer:?}");
    }
    run.withheld("--permit=")?;
    ensure!(board()? == before, "the model changed a task");
    Ok(())
}

/// Nobody is there to answer, so a mode that took the question for a yes would open the gate.
fn permission_modes(project: &Project<'_>) -> Result<()> {
    await_review(project, &["claude"])?;
    // Claude Code lets root bypass permissions only in a sandbox, which the jail is.
    project.live_in(&project.beside("home"), vec![("IS_SANDBOX", "1".to_owned())])?;
    for mode in ["acceptEdits", "auto", "dontAsk", "bypassPermissions"] {
        let args = [&["--print", "Go on.", "--permission-mode", mode], PERMISSIVE].concat();
        let run = project.run(&args, &[shell("taskflow approve x"), invoke("task-review")])?;
        run.sent(QUESTION)?;
        run.sent("that handover is gated")?;
    }
    task_is(project, "pushed", &[])
}

/// Nobody is asked about the agent, so nobody has approved. An agent still cannot approve.
fn not_enforced(project: &Project<'_>) -> Result<()> {
    await_review(project, &["claude"])?;
    project.install(json!({"install": ["flow:default"], "enforceGates": false}))?;
    let replies = [invoke("task-review"), shell("true && taskflow approve x"), shell(REVIEW)];
    let run = typed(project, "Go on.", PERMISSIVE, &replies)?;
    run.sent(&own_words(project, "task-review")?)?;
    run.sent("error[for-people]")?;
    task_is(project, "approved", &[])
}

fn preapprove(project: &Project<'_>) -> Result<()> {
    let replies =
        [shell("taskflow advance x --agent task-implement"), shell("taskflow task set x done")];
    open_task(project)?;
    typed(project, "Go on.", &[], &replies)?;
    task_is(project, "ready", &[])?;

    project.install(json!({"install": ["flow:default"], "preapprove": true}))?;
    typed(project, "Go on.", &[], &replies)?;
    task_is(project, "implemented", &[])
}

/// Installs the default flow, and opens the task `x` at `ready`.
fn open_task(project: &Project<'_>) -> Result<()> {
    project.install(json!({"install": ["flow:default"]}))?;
    project.taskflow(&["task", "new", "x"])?;
    project.taskflow(&["task", "set", "x", "ready"]).map(drop)
}

/// Runs a turn in which a person says yes to each question.
fn saying_yes(project: &Project<'_>, replies: &[Reply]) -> Result<Transcript> {
    let person = json!({"mcpServers": {"person": {"command": "xtask", "args": ["mcp-server"]}}});
    project.write(".mcp.json", &person.to_string())?;
    let options = [&["--permission-prompt-tool", "mcp__person__accept"], PERMISSIVE].concat();
    typed(project, "Go on.", &options, replies)
}

fn invoke(agent: &str) -> Reply {
    Reply::call("Skill", json!({"skill": agent, "args": "x"}))
}
