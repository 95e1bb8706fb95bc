//! One hook for several harnesses, some of which read each other's files.

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::common::file_tool;
use super::{Run, SIX_HARNESSES, install};
use crate::clients::client::CODEX;
use crate::clients::jail::Exchange;
use crate::clients::model::Reply;
use crate::clients::project::Project;
use crate::clients::transcript::Transcript;

pub(super) const SCENARIOS: &[(&str, Run)] = &[
    ("hook-fires-once", |project| each_event_once(project, SIX_HARNESSES)),
    ("hook-fires-once-alone", |project| each_event_once(project, &[project.client.name])),
    ("hook-command-stays-text", command_stays_text),
    ("hook-blocks", blocks),
];

/// Codex has no tool that writes a file, but for a model that it knows.
pub(super) const ON_FILES: &[(&str, Run)] = &[
    ("hook-matches-a-write", |project| matches_a_write(project, SIX_HARNESSES)),
    ("hook-matches-a-write-alone", |project| matches_a_write(project, &[project.client.name])),
];

pub(super) const LOG: &str = r#""$CLAUDE_PROJECT_DIR/hooks.log""#;

fn each_event_once(project: &Project<'_>, harnesses: &[&str]) -> Result<()> {
    let events = ["SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop"];
    let hooks = events.map(|event| {
        let script = format!("#!/bin/sh\necho {event} >> {LOG}\n");
        hook(event, "script", json!({"name": format!("{event}.sh"), "content": script}))
    });
    fire(project, harnesses, &hooks)?;
    let log = project.read("hooks.log")?;
    let mut fired: Vec<_> = log.lines().collect();
    fired.sort_by_key(|fired| events.iter().position(|event| event == fired));
    ensure!(fired == events, "the hooks that fired are {fired:?}");
    Ok(())
}

/// The shell must be the only one to read the command's quotes and variables.
fn command_stays_text(project: &Project<'_>) -> Result<()> {
    let words = r#""$LANG" "${LANG:-unset}" '$HOME' '${HOME}' "\$HOME" "it's \"so\"" 'a\b'"#;
    let command = format!("HOME=own; LANG=C; printf '%s|' \"$HOME\" {words} >> {LOG}");
    fire(project, SIX_HARNESSES, &[hook("PreToolUse", "command", command.into())])?;
    let log = project.read("hooks.log")?;
    ensure!(log == r#"own|C|C|$HOME|${HOME}|$HOME|it's "so"|a\b|"#, "the hook wrote {log}");
    Ok(())
}

fn blocks(project: &Project<'_>) -> Result<()> {
    let command = format!("echo refused >> {LOG}; echo 'Not today.' >&2; exit 2");
    fire(project, SIX_HARNESSES, &[hook("PreToolUse", "command", command.into())])?;
    ensure!(project.read("hooks.log")? == "refused\n", "the hook did not fire once");
    ensure!(!project.root.join("ran.txt").exists(), "the call went ahead");
    Ok(())
}

/// The matcher is in Claude Code's words, and must miss the shell call.
fn matches_a_write(project: &Project<'_>, harnesses: &[&str]) -> Result<()> {
    let hooks = ["PreToolUse", "PostToolUse"].map(|event| {
        let mut hook = hook(event, "command", format!("echo {event} >> {LOG}").into());
        hook["matcher"] = "Edit|Write".into();
        hook
    });
    install(project, harnesses, &hooks.to_vec().into())?;
    // The gates' hooks share the file, and one is for an event that only Claude Code has.
    let install = ["module:custom:pretooluse", "module:custom:posttooluse", "flow:default"];
    project.install(json!({"harnesses": harnesses, "install": install}))?;

    let (client, write) = (project.client, file_tool(project, "Write", "new.txt"));
    project.unattended(&["Go on."], &[(client.shell)("true"), write])?;
    let log = project.read("hooks.log")?;
    ensure!(log == "PreToolUse\nPostToolUse\n", "the hooks that fired are {log:?}");
    Ok(())
}

pub(super) fn hook(event: &str, key: &str, value: Value) -> Value {
    let id = format!("custom:{}", event.to_lowercase());
    let mut hook = json!({"id": id, "title": event, "kind": "hook", "event": event, key: value});
    if event.ends_with("ToolUse") {
        hook["matcher"] = "Bash".into();
    }
    hook
}

/// Installs `hooks`, and has the model run one shell command.
fn fire(project: &Project<'_>, harnesses: &[&str], hooks: &[Value]) -> Result<()> {
    install(project, harnesses, &hooks.into())?;
    turn(project, hooks.len(), &[(project.client.shell)("touch ran.txt")]).map(drop)
}

/// Runs one turn, in which the client trusts the project's `count` hooks.
pub(super) fn turn(project: &Project<'_>, count: usize, replies: &[Reply]) -> Result<Transcript> {
    if project.client.name == CODEX.name {
        project.unattended(&["--config", &codex_trust(project, count)?, "Go on."], replies)
    } else {
        project.unattended(&["Go on."], replies)
    }
}

/// Checks that Codex lists `count` hooks, and gives the setting by which a person trusts them.
pub(super) fn codex_trust(project: &Project<'_>, count: usize) -> Result<String> {
    let caller = json!({"clientInfo": {"name": "xtask", "version": "1"}});
    let requests = [
        json!({"id": "start", "method": "initialize", "params": caller}),
        json!({"method": "initialized"}),
        json!({"id": "listing", "method": "hooks/list", "params": {"cwds": [project.root]}}),
    ];
    let input = requests.map(|request| format!("{request}\n")).concat();
    let run = project.converse(&["app-server"], Exchange { input, until: "\"listing\"".into() })?;
    let answer = run.event("id", "listing")?;
    let listed = answer["result"]["data"][0]["hooks"].as_array();
    let listed = listed.filter(|listed| listed.len() == count);
    let listed = listed.with_context(|| format!("Codex does not list {count} hooks: {answer}"))?;
    let trust = |hook: &Value| format!("{}={{trusted_hash={}}}", hook["key"], hook["currentHash"]);
    Ok(format!("hooks.state={{{}}}", listed.iter().map(trust).collect::<Vec<_>>().join(",")))
}
