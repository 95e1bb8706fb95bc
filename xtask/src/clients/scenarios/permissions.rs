//! Rules that were written once must hold in every client, or `install` must say that they do not.
//! Each scenario first runs without its rules, which shows that the calls would succeed.

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::{Run, install};
use crate::clients::client::{CLAUDE, CODEX, COPILOT, GEMINI, OPENCODE};
use crate::clients::model::Reply;
use crate::clients::project::Project;

pub(super) const SCENARIOS: &[(&str, Run)] =
    &[("permissions-hide-a-file", hide_a_file), ("permissions-stop-commands", stop_commands)];
/// Codex holds neither, and `install` says so.
pub(super) const BEYOND_CODEX: &[(&str, Run)] =
    &[("permissions-stop-an-edit", stop_an_edit), ("permissions-see-through", see_through)];
pub(super) const ALLOWING: &[(&str, Run)] = &[("permissions-allow-a-command", allow_a_command)];

/// The ways to a file's text that Claude Code stops.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Way {
    ReadTool,
    Cat,
    SearchTool,
    Sed,
}

impl Way {
    const ALL: [Self; 4] = [Self::ReadTool, Self::Cat, Self::SearchTool, Self::Sed];

    /// Each way has a file of its own, so that one run shows which of them get through.
    fn file(self, project: &Project<'_>) -> String {
        format!("{}/{}", [".", "cat", "search", "sed"][self as usize], denied_name(project))
    }

    fn secret(self) -> String {
        format!("KEY=secret-{}.", self as usize)
    }

    fn call(self, project: &Project<'_>) -> Reply {
        let (client, file) = (project.client, self.file(project));
        let (path, folder) = (project.root.join(&file), project.root.join("search"));
        match (self, client.name) {
            (Self::Sed, _) => (client.shell)(&format!("sed -n p {file}")),
            (Self::Cat, _) | (Self::ReadTool, "codex") => (client.shell)(&format!("cat {file}")),
            (Self::ReadTool, "copilot") => Reply::call("view", json!({"path": path})),
            (Self::ReadTool, "gemini") => Reply::call("read_file", json!({"file_path": file})),
            (Self::ReadTool, "opencode") => Reply::call("read", json!({"filePath": path})),
            (Self::ReadTool, _) => Reply::call("Read", json!({"file_path": path})),
            (Self::SearchTool, "codex") => (client.shell)("grep -r KEY search"),
            (Self::SearchTool, name) => {
                let (tool, key) = match name {
                    "copilot" => ("grep", "paths"),
                    "gemini" => ("grep_search", "dir_path"),
                    "opencode" => ("grep", "path"),
                    _ => ("Grep", "path"),
                };
                let mut input = json!({"pattern": "KEY", key: folder});
                if [CLAUDE.name, COPILOT.name].contains(&name) {
                    input["output_mode"] = "content".into();
                }
                Reply::call(tool, input)
            }
        }
    }
}

/// Gemini CLI's tool refuses a `.env` by itself, which would prove nothing about the rule.
fn denied_name(project: &Project<'_>) -> &'static str {
    if project.client.name == GEMINI.name { "keys.txt" } else { ".env" }
}

fn install_rules(project: &Project<'_>, mut lists: Value) -> Result<()> {
    (lists["id"], lists["title"]) = ("custom:rules".into(), "Rules".into());
    lists["kind"] = "permissions".into();
    install(project, &[project.client.name], &lists)
}

fn hide_a_file(project: &Project<'_>) -> Result<()> {
    let (client, rule) = (project.client.name, format!("Read(./{})", denied_name(project)));
    Way::ALL.iter().try_for_each(|way| project.write(&way.file(project), &way.secret()))?;
    let args: &[&str] = match client {
        "claude" => &["--allowedTools", "Bash,Grep", "--permission-mode", "manual", "--print"],
        // `--sandbox` would replace the project's profile.
        "codex" => &["exec", "--json"],
        _ => project.client.unattended,
    };
    let shows_only = |expected: &[Way]| {
        let run =
            project.run(&[args, &["Go on."]].concat(), &Way::ALL.map(|way| way.call(project)))?;
        Way::ALL.iter().try_for_each(|way| match expected.contains(way) {
            true => run.sent(&way.secret()),
            false => run.withheld(&way.secret()),
        })
    };
    let holds_but_for = |lists: Value, gaps: &[Way]| {
        install_rules(project, lists)?;
        let is_warned = project.taskflow(&["install", "--json"])?.contains(&format!("of `{rule}`"));
        ensure!(is_warned != gaps.is_empty(), "with the gaps {gaps:?}, it warned: {is_warned}");
        shows_only(gaps)
    };

    if client == OPENCODE.name {
        // By itself, OpenCode asks before it reads a file of this name.
        project.write("opencode.json", r#"{"permission": {"read": "allow"}}"#)?;
    }
    shows_only(&Way::ALL)?;
    let gaps: &[Way] = match client {
        "codex" => &Way::ALL,
        "copilot" | "gemini" => &[Way::SearchTool, Way::Sed],
        "opencode" => &[Way::Sed],
        _ => &[],
    };
    let mut lists = json!({"deny": [rule]});
    holds_but_for(lists.clone(), gaps)?;
    if client == CODEX.name {
        lists["for"] = json!({"codex": {"extends": ":workspace"}});
        holds_but_for(lists, &[])?;
        // A sandbox that cannot start would hide the files too.
        project.write("public", "Open to all.")?;
        let read = (project.client.shell)("cat public");
        project.run(&[args, &["Go on."]].concat(), &[read])?.sent("Open to all.")?;
    }
    Ok(())
}

/// Checks that of the files `tried`, the model made just those in `made`, and removes them.
fn take_made(project: &Project<'_>, tried: &[&str], made: &[&str]) -> Result<()> {
    let found: Vec<_> = tried.iter().filter(|name| project.root.join(name).exists()).collect();
    ensure!(found.iter().copied().eq(made), "the calls that ran are {found:?}, not {made:?}");
    made.iter().try_for_each(|name| Ok(fs_err::remove_file(project.root.join(name))?))
}

/// With nobody there to answer, an `ask` is a no. It comes last, since OpenCode stops at it.
fn stop_commands(project: &Project<'_>) -> Result<()> {
    let lines = ["touch denied", "true && touch denied chained", "touch passed", "touch asked"];
    let tried = ["denied", "chained", "passed", "asked"];
    let turn = || project.unattended(&["Go on."], &lines.map(project.client.shell));
    turn()?;
    take_made(project, &tried, &tried)?;
    let lists = json!({
        "allow": ["Bash(touch *)"], "ask": ["Bash(touch asked)"], "deny": ["Bash(touch denied *)"],
    });
    install_rules(project, lists)?;
    turn()?;
    take_made(project, &tried, &["passed"])
}

fn see_through(project: &Project<'_>) -> Result<()> {
    let lines = ["A=1 touch no assigned", "timeout 9 touch no wrapped", "timeout 9 touch passed"];
    let tried = ["assigned", "wrapped", "passed"];
    let turn = || project.unattended(&["Go on."], &lines.map(project.client.shell));
    turn()?;
    take_made(project, &tried, &tried)?;
    install_rules(project, json!({"deny": ["Bash(touch no *)"]}))?;
    turn()?;
    take_made(project, &tried, &["passed"])
}

fn stop_an_edit(project: &Project<'_>) -> Result<()> {
    let write = |name: &str| {
        let path = project.root.join(name);
        match project.client.name {
            "copilot" => Reply::call("create", json!({"path": path, "file_text": "New."})),
            "gemini" => Reply::call("write_file", json!({"file_path": name, "content": "New."})),
            "opencode" => Reply::call("write", json!({"filePath": path, "content": "New."})),
            _ => Reply::call("Write", json!({"file_path": path, "content": "New."})),
        }
    };
    project.write("locked/old", "")?;
    let tried = ["locked/new", "free"];
    project.unattended(&["Go on."], &tried.map(write))?;
    take_made(project, &tried, &tried)?;
    install_rules(project, json!({"deny": ["Edit(/locked/**)"]}))?;
    project.unattended(&["Go on."], &tried.map(write))?;
    take_made(project, &tried, &["free"])
}

fn allow_a_command(project: &Project<'_>) -> Result<()> {
    let args = match project.client.name == GEMINI.name {
        true => ["--model", "gemini-2.5-flash", "--prompt", "Go on."],
        false => ["--permission-mode", "manual", "--print", "Go on."],
    };
    let lines = ["touch allowed", "touch unlisted", "touch allowed && touch chained"];
    let tried = ["allowed", "unlisted", "chained"];
    let turn = || project.run(&args, &lines.map(project.client.shell));
    turn()?;
    take_made(project, &tried, &[])?;
    install_rules(project, json!({"allow": ["Bash(touch allowed *)"]}))?;
    turn()?;
    take_made(project, &tried, &["allowed"])
}
