//! What each client's own rules stop, for a teammate without `taskflow` on the path.
//! Each scenario first runs without its rules, which shows that the calls would succeed.

use anyhow::Result;
use serde_json::{Value, json};

use super::Run;
use super::common::{file_tool, install_rules, take_made};
use crate::clients::client::{CLAUDE, CODEX, COPILOT, GEMINI, OPENCODE};
use crate::clients::model::Reply;
use crate::clients::project::Project;

pub(super) const SCENARIOS: &[(&str, Run)] =
    &[("permissions-hide-a-file", hide_a_file), ("permissions-stop-commands", stop_commands)];
/// Codex has no rule for either.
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
        let folder = project.root.join("search");
        match (self, client.name) {
            (Self::Sed, _) => (client.shell)(&format!("sed -n p {file}")),
            (Self::Cat, _) => (client.shell)(&format!("cat {file}")),
            (Self::ReadTool, _) => file_tool(project, "Read", &file),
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

fn install_natively(project: &Project<'_>, lists: Value) -> Result<()> {
    project.with_taskflow(|| install_rules(project, lists))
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
        install_natively(project, lists)?;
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
    install_natively(project, lists)?;
    turn()?;
    take_made(project, &tried, &["passed"])
}

fn see_through(project: &Project<'_>) -> Result<()> {
    let lines = ["A=1 touch no assigned", "timeout 9 touch no wrapped", "timeout 9 touch passed"];
    let tried = ["assigned", "wrapped", "passed"];
    let turn = || project.unattended(&["Go on."], &lines.map(project.client.shell));
    turn()?;
    take_made(project, &tried, &tried)?;
    install_natively(project, json!({"deny": ["Bash(touch no *)"]}))?;
    turn()?;
    take_made(project, &tried, &["passed"])
}

fn stop_an_edit(project: &Project<'_>) -> Result<()> {
    let write = |name| file_tool(project, "Write", name);
    project.write("locked/old", "")?;
    let tried = ["locked/new", "free"];
    project.unattended(&["Go on."], &tried.map(write))?;
    take_made(project, &tried, &tried)?;
    install_natively(project, json!({"deny": ["Edit(/locked/**)"]}))?;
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
    install_natively(project, json!({"allow": ["Bash(touch allowed *)"]}))?;
    turn()?;
    take_made(project, &tried, &["allowed"])
}
