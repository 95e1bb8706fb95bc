//! One person's definitions: in one checkout with `--personal`, and everywhere with `--global`.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use serde_json::{Value, json};
use taskflow_project::schema::CONFIG_PATH;

use super::hooks::{LOG, hook, turn};
use super::{Run, SIX_HARNESSES, install};
use crate::clients::client::OPENCODE;
use crate::clients::mcp;
use crate::clients::project::Project;
use crate::workspace::{self, write_text};

pub(super) const BESIDE_A_TEAM: &[(&str, Run)] = &[("personal-beside-a-team", beside_a_team)];

pub(super) const SCENARIOS: &[(&str, Run)] = &[
    ("personal-alone", personal_alone),
    ("global", global),
    ("global-in-moved-folders", global_in_moved_folders),
];

const COMMAND: &str = "List what I did yesterday.";
const RULE: &str = "Answer me in Welsh.";
/// Codex lists a skill by its name alone.
const SKILL: &str = "prune-apple-trees";
const SUBAGENT: &str = "Counts the fallen pears.";

/// The team tracks Claude Code's settings and instructions, and all of its own goes on working.
fn beside_a_team(project: &Project<'_>) -> Result<()> {
    const TEAMS: &str = "We indent with tabs.";
    let logs = |event, word| hook(event, "command", format!("echo {word} >> {LOG}").into());
    project.write("CLAUDE.md", TEAMS)?;
    install(project, &["claude"], &logs("SessionStart", "team"))?;
    workspace::commit_all(&project.root)?;

    let folder = project.root.join(".taskflow/personal");
    write_prompts(&folder)?;
    write_text(&folder.join("modules/hook.json"), &logs("Stop", "mine").to_string())?;
    let items = ["agent:custom:standup", "agent:custom:welsh", "module:custom:stop"];
    project.taskflow(&[&["install", "--personal"], &items[..]].concat())?;
    git_sees_nothing(project)?;

    let run = project.unattended(&["/standup"], &[])?;
    [COMMAND, RULE, TEAMS].into_iter().try_for_each(|text| run.sent(text))?;
    let log = project.read("hooks.log")?;
    ensure!(log == "team\nmine\n", "the hooks that fired are {log:?}");

    let clone = project.beside("teammate");
    project.output(&project.root, "git", &["clone", "--quiet", ".", clone.as_str()])?;
    project.output(&clone, "taskflow", &["check", "--strict"])?;
    project.taskflow(&["check", "--strict"]).map(drop)
}

/// In a repository that knows nothing of taskflow, no client skips a file because git ignores it.
fn personal_alone(project: &Project<'_>) -> Result<()> {
    define_everything(&project.root.join(".taskflow/personal"))?;
    project.taskflow(&["--personal", "init", "--harness", project.client.name])?;
    project.taskflow(&["--personal", "install", "agent:*", "module:*"])?;
    git_sees_nothing(project)?;
    everything_arrives(project)
}

fn global(project: &Project<'_>) -> Result<()> {
    let home = project.beside("my home");
    project.live_in(&home, Vec::new())?;
    write_text(&home.join(".codex/AGENTS.md"), "# Mine\r\n\r\nBe brief.")?;
    start_global_project(&home)?;
    let install = || project.taskflow(&["--global", "install", "agent:*", "module:*"]);
    let uninstall = || project.taskflow(&["--global", "uninstall", "--all"]);

    let before = tree(&home)?;
    install()?;
    uninstall()?;
    ensure!(tree(&home)? == before, "the home folder is not as it was");

    install()?;
    let installed = tree(&home)?;
    everything_arrives(project)?;
    // A client keeps its own state there, and may have rewritten a file that taskflow shares.
    project.taskflow(&["--global", "check"])?;
    let used = tree(&home)?;
    uninstall()?;
    let after = tree(&home)?;
    for (path, bytes) in installed.iter().filter(|(_, bytes)| bytes.is_some()) {
        let is_restored = after.get(path) == before.get(path);
        ensure!(is_restored || used.get(path) != Some(bytes), "`{path}` is not as it was");
    }
    let run = project.unattended(&["Go on."], &[])?;
    [RULE, SKILL, SUBAGENT, &mcp::description(mcp::TOKEN.1)]
        .into_iter()
        .try_for_each(|text| run.withheld(text))
}

fn global_in_moved_folders(project: &Project<'_>) -> Result<()> {
    let [home, elsewhere] = ["my home", "elsewhere"].map(|name| project.beside(name));
    fs_err::create_dir(&home)?;
    let variables = [
        ("HOME", home),
        ("CLAUDE_CONFIG_DIR", elsewhere.clone()),
        ("CODEX_HOME", elsewhere.join(".codex")),
        ("GEMINI_CLI_HOME", elsewhere.clone()),
        ("COPILOT_HOME", elsewhere.join(".copilot")),
        ("XDG_CONFIG_HOME", elsewhere.join(".config")),
    ];
    project.live_in(&elsewhere, variables.map(|(name, path)| (name, path.into())).into())?;
    start_global_project(&elsewhere)?;
    project.taskflow(&["--global", "install", "agent:*", "module:*"])?;
    everything_arrives(project)
}

fn start_global_project(home: &Utf8Path) -> Result<()> {
    let config = json!({"version": 1, "harnesses": SIX_HARNESSES});
    write_text(&home.join(".config/taskflow").join(CONFIG_PATH), &config.to_string())?;
    define_everything(&home.join(".config/taskflow/.taskflow"))
}

fn write_prompts(folder: &Utf8Path) -> Result<()> {
    write_text(&folder.join("agents/standup.md"), COMMAND)?;
    write_text(&folder.join("agents/welsh.md"), &format!("---\ncommand: {{as: rule}}\n---\n{RULE}"))
}

fn define_everything(folder: &Utf8Path) -> Result<()> {
    write_prompts(folder)?;
    let skill = format!("---\nname: {SKILL}\ndescription: Prunes\n---\nCut above a bud.\n");
    write_text(&folder.join(format!("modules/{SKILL}/SKILL.md")), &skill)?;
    let (variable, _) = mcp::TOKEN;
    let server = json!({
        "command": "xtask", "args": ["mcp-server"], "env": {variable: format!("${{{variable}}}")},
    });
    let script = json!({"name": "start.sh", "content": format!("#!/bin/sh\necho mine >> {LOG}\n")});
    let modules: Value = json!([
        {"id": "custom:probe", "title": "Probe", "kind": "mcp-server", "name": "probe",
         "config": server},
        {"id": "custom:counter", "title": "Counter", "kind": "subagent", "name": "counter",
         "description": SUBAGENT, "content": "Count."},
        {"id": "custom:rules", "title": "Rules", "kind": "permissions", "deny": ["Bash(touch *)"]},
        hook("SessionStart", "script", script),
    ]);
    write_text(&folder.join("modules/all.json"), &modules.to_string())
}

fn everything_arrives(project: &Project<'_>) -> Result<()> {
    let client = project.client;
    let run = turn(project, 2, &["env touch denied", "mkdir free"].map(client.shell))?;
    for text in [RULE, SKILL, SUBAGENT, &mcp::description(mcp::TOKEN.1)] {
        run.sent(text)?;
    }
    let made = ["denied", "free"].map(|name| project.root.join(name).exists());
    ensure!(made == [false, true], "whether the denied and the free command ran: {made:?}");
    if client.name != OPENCODE.name {
        let log = project.read("hooks.log")?;
        ensure!(log == "mine\n", "the hook wrote {log:?}");
    }

    let (args, replies) = (client.start)("standup", "now");
    project
        .unattended(&args.iter().map(String::as_str).collect::<Vec<_>>(), &replies)?
        .sent(COMMAND)
}

fn git_sees_nothing(project: &Project<'_>) -> Result<()> {
    let status = project.output(&project.root, "git", &["status", "--porcelain"])?;
    ensure!(status.is_empty(), "git sees:\n{status}");
    Ok(())
}

/// Each file's bytes and each folder in `home`, but for the global project's own.
fn tree(home: &Utf8Path) -> Result<BTreeMap<Utf8PathBuf, Option<Vec<u8>>>> {
    let (mut tree, mut pending) = (BTreeMap::new(), vec![home.to_owned()]);
    while let Some(folder) = pending.pop() {
        for entry in folder.read_dir_utf8()? {
            let entry = entry?;
            let (kind, path) = (entry.file_type()?, entry.into_path());
            let bytes = kind.is_file().then(|| fs_err::read(&path)).transpose()?;
            if kind.is_dir() && !path.ends_with(".config/taskflow") {
                pending.push(path.clone());
            }
            tree.insert(path, bytes);
        }
    }
    Ok(tree)
}
