//! What the scenarios share.

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use crate::clients::model::Reply;
use crate::clients::project::Project;

pub(crate) type Run = fn(&Project<'_>) -> Result<()>;

pub(super) const SIX_HARNESSES: &[&str] =
    &["claude", "cursor", "codex", "gemini", "copilot", "opencode"];

/// Defines `modules` and installs them for `harnesses`, with the project's agents.
pub(super) fn install(project: &Project<'_>, harnesses: &[&str], modules: &Value) -> Result<()> {
    project.write(".taskflow/modules/all.json", &format!("{modules:#}\n"))?;
    project.install(json!({"harnesses": harnesses}))?;
    project.taskflow(&["install", "module:*"])?;
    project.taskflow(&["check"]).map(drop)
}

/// Installs one module with the permissions in `lists`, for the client alone.
pub(super) fn install_rules(project: &Project<'_>, mut lists: Value) -> Result<()> {
    (lists["id"], lists["title"]) = ("custom:rules".into(), "Rules".into());
    lists["kind"] = "permissions".into();
    install(project, &[project.client.name], &lists)
}

/// The client's arguments for a turn in which calls need no consent, and hooks are trusted.
pub(super) fn trusting(project: &Project<'_>) -> Vec<&'static str> {
    let trust = (project.client.name == "codex").then_some("--dangerously-bypass-hook-trust");
    project.client.unattended.iter().copied().chain(trust).collect()
}

/// The client's way to do what Claude Code's `Read` or `Write` does with the file `name`.
pub(super) fn file_tool(project: &Project<'_>, tool: &str, name: &str) -> Reply {
    let path = project.root.join(name);
    match (project.client.name, tool) {
        ("codex", "Read") => (project.client.shell)(&format!("cat {name}")),
        ("codex", _) => (project.client.shell)(&format!(
            "apply_patch <<'END'\n*** Begin Patch\n*** Add File: {name}\n+New.\n*** End Patch\nEND"
        )),
        ("copilot", "Read") => Reply::call("view", json!({"path": path})),
        ("copilot", _) => Reply::call("create", json!({"path": path, "file_text": "New."})),
        ("gemini", "Read") => Reply::call("read_file", json!({"file_path": name})),
        ("gemini", _) => Reply::call("write_file", json!({"file_path": name, "content": "New."})),
        ("opencode", "Read") => Reply::call("read", json!({"filePath": path})),
        ("opencode", _) => Reply::call("write", json!({"filePath": path, "content": "New."})),
        (_, "Read") => Reply::call("Read", json!({"file_path": path})),
        _ => Reply::call("Write", json!({"file_path": path, "content": "New."})),
    }
}

/// Checks that of the files `tried`, the model made just those in `made`, and removes them.
pub(super) fn take_made(project: &Project<'_>, tried: &[&str], made: &[&str]) -> Result<()> {
    let found: Vec<_> = tried.iter().filter(|name| project.root.join(name).exists()).collect();
    ensure!(found.iter().copied().eq(made), "the calls that ran are {found:?}, not {made:?}");
    made.iter().try_for_each(|name| Ok(fs_err::remove_file(project.root.join(name))?))
}
