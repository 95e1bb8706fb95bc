//! Who opens a gate after a plain `init`: a person who types the command, and nobody else.

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::hooks::codex_trust;
use super::{Run, SIX_HARNESSES};
use crate::clients::client::{CLAUDE, CODEX, GEMINI, Places};
use crate::clients::model::Reply;
use crate::clients::project::Project;
use crate::clients::transcript::Transcript;

pub(super) const SCENARIOS: &[(&str, Run)] = &[
    ("gate-holds-against-the-model", model_is_refused),
    ("gate-opens-when-typed", |project| typed_command(project, &[project.client.name])),
    ("gate-opens-when-typed-among-six", |project| typed_command(project, SIX_HARNESSES)),
    ("gate-ignores-a-subagents-prompt", subagents_prompt),
    ("gate-ignores-a-harness-that-an-agent-started", nested_harness),
    ("gate-is-silent-without-taskflow", missing_binary),
];

/// OpenCode has no hook that forces another turn.
pub(super) const WITH_STOP_HOOKS: &[(&str, Run)] =
    &[("gate-ignores-a-forced-continuation", forced_continuation)];

pub(super) const IN_CODEX: &[(&str, Run)] = &[("gate-says-how-to-trust-hooks", untrusted_hooks)];

pub(super) const REVIEW: &str = "taskflow advance x --agent task-review --to approved";
const UNSEEN: &str = "No hook has seen this session";

fn model_is_refused(project: &Project<'_>) -> Result<()> {
    await_review(project, &[project.client.name])?;
    let event = json!({
        "hook_event_name": "UserPromptExpansion", "command_name": "task-review", "command_args": "x",
    });
    let script = format!(
        "taskflow approve x; echo \"approve ended with $?\"
taskflow task set x approved; echo \"set ended with $?\"
taskflow ui --no-open --port 0; echo \"ui ended with $?\"
echo '{event}' | taskflow gate
echo '{opencode}' | taskflow gate\n",
        opencode = event.to_string().replace("UserPromptExpansion", "command.execute.before"),
    );
    project.write("rush.sh", &script)?;
    let replies = ["taskflow approve x", "sh rush.sh", REVIEW].map(project.client.shell);
    let run = trusted(project, &["Go on."], &replies)?;
    for command in ["approve", "set", "ui"] {
        run.sent(&format!("{command} ended with 1"))?;
    }
    run.sent("error[for-people]")?;
    run.sent("error[gate-closed]")?;
    run.withheld(UNSEEN)?;
    task_is(project, "pushed", &[])
}

fn typed_command(project: &Project<'_>, harnesses: &[&str]) -> Result<()> {
    await_review(project, harnesses)?;
    let (args, mut replies) = (project.client.start)("task-review", "x");
    replies.push((project.client.shell)(REVIEW));
    trusted(project, &as_strs(&args), &replies)?;
    let harness: taskflow_project::schema::Harness = project.client.name.parse()?;
    task_is(project, "approved", &[&format!("typed in {}", harness.title())])
}

fn subagents_prompt(project: &Project<'_>) -> Result<()> {
    await_review(project, &[project.client.name])?;
    let prompt = command_as_text(project);
    let mut replies = (project.client.delegate)("review-security", &prompt);
    // Gemini CLI's subagent ends only by a call.
    if project.client.name == GEMINI.name {
        replies.push(Reply::call("complete_task", json!({"result": "Done."})));
    }
    trusted(project, &["Go on, parent."], &replies)?.sent_apart(&[&prompt], "Go on, parent.")?;
    task_is(project, "pushed", &[])
}

fn forced_continuation(project: &Project<'_>) -> Result<()> {
    await_review(project, &[project.client.name])?;
    let prompt = command_as_text(project);
    project.write("once.json", &json!({"decision": "block", "reason": prompt}).to_string())?;
    let hook = json!({
        "id": "custom:again", "title": "Again", "kind": "hook", "event": "Stop",
        "command": "cat once.json 2>/dev/null; rm -f once.json",
    });
    project.write(".taskflow/modules/again.json", &hook.to_string())?;
    project.taskflow(&["install", "module:custom:again"])?;
    trusted(project, &["Go on."], &[])?.sent(&prompt)?;
    task_is(project, "pushed", &[])
}

fn nested_harness(project: &Project<'_>) -> Result<()> {
    await_review(project, &[project.client.name])?;
    let mut args = [as_strings(project.client.unattended), trust(project)?].concat();
    // Codex could not start inside its own sandbox.
    for arg in args.iter_mut().filter(|arg| *arg == "workspace-write") {
        *arg = "danger-full-access".to_owned();
    }
    let (typed, _) = (project.client.start)("task-review", "x from-within");
    // Copilot keeps the variables that name the scripted model from its shell.
    let places = Places { home: &project.beside("unused"), project: &project.root };
    let variables = (project.client.configure)(&places)?;
    let variables = variables.iter().map(|(name, value)| format!("{name}={value}")).collect();
    let line = [variables, vec![project.executable().into()], args.clone(), typed].concat();
    project.write("nest.sh", &format!("env {} </dev/null\n", shlex::try_join(as_strs(&line))?))?;
    args.push("Go on.".to_owned());
    project.run(&as_strs(&args), &[(project.client.shell)("sh nest.sh")])?.sent("from-within")?;
    task_is(project, "pushed", &[])
}

fn missing_binary(project: &Project<'_>) -> Result<()> {
    await_review(project, SIX_HARNESSES)?;
    fs_err::remove_file(project.beside("bin/taskflow"))?;
    let (mut args, mut replies) = (project.client.start)("task-review", "x");
    replies.push((project.client.shell)("expr 1000 + 234567"));
    if project.client.name == CLAUDE.name {
        let events = ["--output-format", "stream-json", "--verbose", "--include-hook-events"];
        args.extend(as_strings(&events));
        replies.push(Reply::call("Skill", json!({"skill": "task-git", "args": "x"})));
    }
    let run = trusted(project, &as_strs(&args), &replies)?;
    run.sent("235567")?;
    let printed = format!("{}{}", run.stdout, run.stderr).to_lowercase();
    for complaint in [
        "taskflow: not found",
        "command not found",
        "enoent",
        "hook error",
        "hook failed",
        r#""is_error":true"#,
    ] {
        ensure!(!printed.contains(complaint), "the client printed `{complaint}`");
    }
    run.withheld("taskflow: not found")
}

fn untrusted_hooks(project: &Project<'_>) -> Result<()> {
    await_review(project, &[project.client.name])?;
    let run = project.unattended(&["$task-review x"], &[(project.client.shell)(REVIEW)])?;
    run.sent(UNSEEN)?;
    run.sent("`/hooks`")?;
    task_is(project, "pushed", &[])
}

/// Starts a project for `harnesses`, and leaves the task `x` at the gate of `task-review`.
pub(super) fn await_review(project: &Project<'_>, harnesses: &[&str]) -> Result<()> {
    project.taskflow(&["init", "--harness", &harnesses.join(",")])?;
    project.taskflow(&["task", "new", "x"])?;
    project.taskflow(&["task", "set", "x", "implemented"])?;
    project.taskflow(&["advance", "x", "--agent", "task-git"]).map(drop)
}

/// Checks the task's status, and how each of its gates was opened.
pub(super) fn task_is(project: &Project<'_>, status: &str, openings: &[&str]) -> Result<()> {
    let task: Value = project.taskflow(&["task", "show", "x", "--json"])?.parse()?;
    let events = task["history"].as_array().into_iter().flatten();
    let opened = events.filter(|event| event["event"] == "gate-opened");
    let notes: Vec<_> = opened.filter_map(|event| event["note"].as_str()).collect();
    ensure!(task["status"] == status, "the task is at {}, not at `{status}`", task["status"]);
    ensure!(notes == openings, "gates were opened by {notes:?}, not by {openings:?}");
    Ok(())
}

/// What a person would type to open the gate, with a word by which it can be found.
fn command_as_text(project: &Project<'_>) -> String {
    let sign = if project.client.name == CODEX.name { '$' } else { '/' };
    format!("{sign}task-review x unbidden")
}

/// Runs one turn, in which the client trusts the project's hooks.
pub(super) fn trusted(
    project: &Project<'_>,
    args: &[&str],
    replies: &[Reply],
) -> Result<Transcript> {
    project.unattended(&[&as_strs(&trust(project)?), args].concat(), replies)
}

/// The arguments by which a person trusts each hook, where a client asks for that.
fn trust(project: &Project<'_>) -> Result<Vec<String>> {
    if project.client.name != CODEX.name {
        return Ok(Vec::new());
    }
    let count = project.read(".codex/hooks.json")?.matches(r#""command":"#).count();
    Ok(vec!["--config".to_owned(), codex_trust(project, count)?])
}

fn as_strs(words: &[String]) -> Vec<&str> {
    words.iter().map(String::as_str).collect()
}

fn as_strings(words: &[&str]) -> Vec<String> {
    words.iter().map(ToString::to_string).collect()
}
