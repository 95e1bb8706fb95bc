//! Times each command, MCP tool and request of the page, in a small and in a large project.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use taskflow_project::schema::CONFIG_PATH;

use super::backlog::{copy_task, git, model_events};
use super::content;
use super::measure::Times;
use crate::served::{Served, UI};
use crate::workspace::{self, Binary, Scratch, write_text};

const ROUNDS: usize = 5;

const CONFIG: &str = r#"{"version": 1, "install": ["flow:default", "agent:*", "module:*"],
    "checks": {"test": "true"}}"#;

/// One round, in which `#` is its number. A line of git is not timed.
const COMMANDS: &str = "--version
    --json
    check
    doctor
    inputs
    list
    show task-review
    explain task-review
    compose task-review
    graph default
    view
    schema flow
    completions bash
    import --dry-run
    factor --dry-run
    export plugin ../plugin-#
    new skill skill#
    install
    edit command-0 --patch ../patch.json --dry-run
    rename skill# other#
    remove other#
    eject task-review
    git checkout -q -- .
    git clean -qfd
    init
    uninstall flow:default --dry-run
    task list
    task list --open
    task list --search criterion
    task stats
    task next
    sessions
    task new Work --id t#
    task edit t# --priority 1
    task doc t# spec --set ../patch.json
    task show t#
    advance t# --agent taskmaster
    reject t# --note No
    advance t# --agent taskmaster
    approve t# --agent task-implement
    task start t# --branch
    git mv source/#.txt source/moved-#.txt
    git commit -qam Work
    task brief
    task note t# Halfway
    task ask t# Which?
    task answer t# This
    task comment t# source/moved-#.txt:1 Why?
    task resolve t# 1 --note So
    task diff t#
    task files t#
    verify t#
    task push t#
    task gather t#
    task stop t#
    task set t# approved
    approve t#
    land t#
    git switch -q main
    task sync ../remote
    task import ../plan-#.json
    task cancel task-#
    task reopen task-#
    task purge done-# spec
    task remove done-#";

/// Each tool with its arguments.
const TOOLS: &str = r#"guide {}
    list {}
    show {"id":"task-review"}
    edit {"edits":[{"action":"rename","id":"command-0","to":"other"}],"dryRun":true}
    check {}
    install {}
    tasks {}
    tasks {"id":"task-0"}
    tasks {"next":true}
    task {"action":"note","id":"task-0","text":"Hello"}"#;

const META: &str = r#"{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}"#;

/// Each is asked once of a new server, so that no answer is cached. One with a body is a POST.
const REQUESTS: &str = r#"inbox?of=25
    definitions
    tasks
    agents
    health
    stats
    next
    mentions?of=criterion
    whole-task?of=task-0
    documents?of=task-0
    supporting-files?of=custom:skill-0
    change-size?of=t0
    review?of=%7B%22id%22:%22t0%22%7D
    new-draft {"kind":"flow","name":"new"}
    preview {"edits":[{"action":"add-paragraph","id":"task-review","text":"Hello"}]}
    plan {}
    task {"action":"note","id":"task-0","note":"Hello"}
    new-task {"title":"Work"}"#;

struct Project<'a> {
    taskflow: &'a Binary,
    folder: Utf8PathBuf,
    /// In the order of a round.
    rows: Vec<(String, Times)>,
}

pub(super) fn run(taskflow: &Binary) -> Result<()> {
    let scratch = Scratch::new()?;
    let models = [("draft", "task"), ("merged", "done")].map(|(status, name)| {
        Ok((name, model_events(taskflow, &scratch.path.join(name), status)?))
    });
    let models = models.into_iter().collect::<Result<Vec<_>>>()?;
    let project = |name: &str, definitions: usize, tasks: usize| {
        let project = Project::new(taskflow, &scratch.path.join(name), definitions, tasks * 3)?;
        for (prefix, model) in &models {
            let copy = |n| copy_task(model, &project.folder, &format!("{prefix}-{n}"));
            (0..tasks).try_for_each(copy)?;
        }
        anyhow::Ok(project)
    };
    let mut projects = [project("small", 3, 7)?, project("large", 300, 1500)?];
    for round in 0..ROUNDS {
        for project in &mut projects {
            project.time_commands(round)?;
            project.time_tools()?;
            project.time_requests()?;
        }
    }
    println!("\n| Call | Small project | Large project |\n| --- | ---: | ---: |");
    for ((call, small), (_, large)) in projects[0].rows.iter().zip(&projects[1].rows) {
        println!("| {call} | {small} | {large} |");
    }
    Ok(())
}

impl<'a> Project<'a> {
    fn new(taskflow: &'a Binary, parent: &Utf8Path, n: usize, files: usize) -> Result<Self> {
        let folder = parent.join("main");
        content::for_taskflow(&folder, n)?;
        write_text(&folder.join(CONFIG_PATH), CONFIG)?;
        write_text(&folder.join(".taskflow/.gitignore"), "/tasks/\n")?;
        for file in 0..files {
            write_text(&folder.join(format!("source/{file}.txt")), &format!("Line {file}\n"))?;
        }
        let patch = r#"[{"op": "replace", "path": "/description", "value": "Does it better."}]"#;
        write_text(&parent.join("patch.json"), patch)?;
        taskflow.output(&folder, &["install"])?;
        workspace::commit_all(&folder)?;
        for line in [
            "branch -M main",
            "config user.name test",
            "config user.email test@example.com",
            "init --bare ../remote",
        ] {
            git(&folder, line)?;
        }
        Ok(Self { taskflow, folder, rows: Vec::new() })
    }

    fn row(&mut self, call: String) -> &mut Times {
        let known = self.rows.iter().position(|(name, _)| *name == call);
        let at = known.unwrap_or_else(|| {
            self.rows.push((call, Times::default()));
            self.rows.len() - 1
        });
        &mut self.rows[at].1
    }

    fn time_commands(&mut self, round: usize) -> Result<()> {
        let plan = format!(r#"[{{"id": "planned-{round}", "title": "Planned"}}]"#);
        write_text(&self.folder.join(format!("../plan-{round}.json")), &plan)?;
        for template in COMMANDS.lines().map(str::trim) {
            let line = template.replace('#', &round.to_string());
            if let Some(line) = line.strip_prefix("git ") {
                git(&self.folder, line)?;
                continue;
            }
            let mut command = self.taskflow.command(&self.folder, &Vec::from_iter(line.split(' ')));
            let output = self.row(format!("`{template}`")).time(|| Ok(command.output()?))?;
            // `doctor` says no where the binary is not on the `PATH`.
            let is_done = output.status.success() || line == "doctor";
            ensure!(is_done, "`{line}`: {}", String::from_utf8_lossy(&output.stderr));
        }
        Ok(())
    }

    fn time_tools(&mut self) -> Result<()> {
        let mut mcp = self.taskflow.command(&self.folder, &["mcp"]);
        let mut server = mcp.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let mut requests = server.stdin.take().context("the server has no stdin")?;
        let mut replies =
            BufReader::new(server.stdout.take().context("the server has no stdout")?).lines();
        for call in TOOLS.lines().map(str::trim) {
            let (name, arguments) = call.split_once(' ').context("a tool has arguments")?;
            let params = format!(r#"{{"name":"{name}","arguments":{arguments},"_meta":{META}}}"#);
            let request =
                format!(r#"{{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{params}}}"#);
            let reply = self.row(format!("MCP `{call}`")).time(|| {
                writeln!(requests, "{request}")?;
                Ok(replies.next().context("the server has ended")??)
            })?;
            let reply: serde_json::Value = serde_json::from_str(&reply)?;
            ensure!(reply["result"].is_object() && reply["result"]["isError"] != true, "{reply}");
        }
        drop(requests);
        Ok(server.wait().map(drop)?)
    }

    fn time_requests(&mut self) -> Result<()> {
        let served = Served::start(&mut self.taskflow.command(&self.folder, &UI))?;
        for request in REQUESTS.lines().map(str::trim) {
            let (path, body) = request.split_once(' ').unwrap_or((request, ""));
            let path = format!("/api/{path}");
            self.row(format!("Page `{path}`")).time(|| served.ask(&path, body))?;
        }
        Ok(())
    }
}
