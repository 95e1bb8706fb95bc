//! A set-up written for one other harness, once imported: in Claude Code, and in its own client.

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::claude::{shell, typed};
use super::{Run, hooks};
use crate::clients::client::{CLAUDE, CODEX, COPILOT, Client, GEMINI, OPENCODE};
use crate::clients::mcp;
use crate::clients::model::{Reply, SUBAGENT_MARK};
use crate::clients::project::Project;

pub(super) const IN_CLAUDE: &[(&str, Run)] = &[
    ("import-from-codex", |project| in_claude(project, &FOR_CODEX)),
    ("import-from-gemini", |project| in_claude(project, &FOR_GEMINI)),
    ("import-from-copilot", |project| in_claude(project, &FOR_COPILOT)),
    ("import-from-opencode", |project| in_claude(project, &FOR_OPENCODE)),
];
pub(super) const AT_HOME: &[(&str, Run)] = &[("import-leaves-it-working", at_home)];

/// The command `prune`, the skill `grafting`, the subagent `fruit_counter` that cannot write, the server
/// `probe`, and something that refuses `touch forbidden`.
struct SetUp {
    client: &'static Client,
    skills: &'static str,
    files: &'static [(&'static str, &'static str)],
}

const GUARD: &str = r#"#!/bin/sh
echo ran >> guard.log
if grep -q 'touch forbidden'; then echo 'Not that one.' >&2; exit 2; fi
"#;
const SKILL: &str = "---\nname: grafting\ndescription: Joins two trees\n---\nBind with raffia.\n";

const FOR_CODEX: SetUp = SetUp {
    client: &CODEX,
    skills: ".agents/skills",
    files: &[
        ("AGENTS.md", "Water at dusk.\n"),
        (
            ".agents/skills/prune/SKILL.md",
            "---\nname: prune\ndescription: Prunes\n---\nPrune the row that is named.\n",
        ),
        (
            ".agents/skills/prune/agents/openai.yaml",
            "policy:\n  allow_implicit_invocation: false\n",
        ),
        (
            ".codex/agents/fruit_counter.toml",
            r#"name = "fruit_counter"
description = "Counts fruit"
sandbox_mode = "read-only"
developer_instructions = "SUBAGENT_MARK"
"#,
        ),
        (
            ".codex/config.toml",
            r#"[mcp_servers.probe]
command = "xtask"
args = ["mcp-server"]
env_vars = ["PROBE_TOKEN"]
startup_timeout_sec = 20
"#,
        ),
        (
            ".codex/hooks.json",
            r#"{"hooks": {"PreToolUse": [{"matcher": "^Bash$", "hooks": [{"type": "command",
              "command": "sh \"$(git rev-parse --show-toplevel)/scripts/guard.sh\""}]}]}}"#,
        ),
        ("scripts/guard.sh", GUARD),
    ],
};

const FOR_GEMINI: SetUp = SetUp {
    client: &GEMINI,
    skills: ".gemini/skills",
    files: &[
        (".gemini/commands/prune.toml", "prompt = 'Prune the row {{args}}, by @{shears.md}.'\n"),
        ("shears.md", "Water at dusk.\n"),
        (
            ".gemini/agents/fruit_counter.md",
            "---\nname: fruit_counter\ndescription: Counts fruit\ntools: [read_file, glob]\n---\nSUBAGENT_MARK\n",
        ),
        (
            ".gemini/settings.json",
            r#"{"mcpServers": {"probe": {"command": "xtask", "args": ["mcp-server"],
                "env": {"PROBE_TOKEN": "$PROBE_TOKEN"}}},
              "hooks": {"BeforeTool": [{"matcher": "run_shell_command", "hooks": [{"name": "guard",
                "type": "command", "command": "sh $GEMINI_PROJECT_DIR/scripts/guard.sh"}]}]}}"#,
        ),
        ("scripts/guard.sh", GUARD),
    ],
};

const FOR_COPILOT: SetUp = SetUp {
    client: &COPILOT,
    skills: ".github/skills",
    files: &[
        (
            ".github/prompts/prune.prompt.md",
            "---\ndescription: Prunes\nagent: agent\n---\nPrune the row ${input:row}.\n",
        ),
        (".github/instructions/all.instructions.md", "---\napplyTo: '**'\n---\nWater at dusk.\n"),
        (
            ".github/agents/fruit_counter.agent.md",
            "---\ndescription: Counts fruit\ntools: [read, search]\n---\nSUBAGENT_MARK\n",
        ),
        (
            ".github/mcp.json",
            r#"{"mcpServers": {"probe": {"type": "local", "command": "xtask", "tools": ["*"],
              "args": ["mcp-server"], "env": {"PROBE_TOKEN": "$PROBE_TOKEN"}}}}"#,
        ),
        (
            ".github/hooks/guard.json",
            r#"{"version": 1, "hooks": {"preToolUse": [
              {"type": "command", "matcher": "bash", "bash": "sh ./scripts/guard.sh"}]}}"#,
        ),
        ("scripts/guard.sh", GUARD),
    ],
};

const FOR_OPENCODE: SetUp = SetUp {
    client: &OPENCODE,
    skills: ".opencode/skills",
    files: &[
        ("AGENTS.md", "Water at dusk.\n"),
        (".opencode/command/prune.md", "---\ndescription: Prunes\n---\nPrune the row $1.\n"),
        (
            ".opencode/agent/fruit_counter.md",
            "---\ndescription: Counts fruit\nmode: subagent\npermission: {edit: deny, bash: deny}\n---\nSUBAGENT_MARK\n",
        ),
        (
            "opencode.json",
            r#"{"permission": {"bash": {"touch forbidden*": "deny"}},
              "mcp": {"probe": {"type": "local", "command": ["xtask", "mcp-server"], "enabled": true,
                "environment": {"PROBE_TOKEN": "{env:PROBE_TOKEN}"}}}}"#,
        ),
    ],
};

impl SetUp {
    /// Imports it, installs it for its own harness, and then for Claude Code too.
    fn import(&self, project: &Project<'_>) -> Result<()> {
        project.write(&format!("{}/grafting/SKILL.md", self.skills), SKILL)?;
        for (path, text) in self.files {
            project.write(path, &text.replace("SUBAGENT_MARK", SUBAGENT_MARK))?;
        }
        for command in ["import", "install", "check"] {
            project.taskflow(&[command])?;
        }
        let mut config: Value = project.read(".taskflow/config.json")?.parse()?;
        ensure!(config["harnesses"] == json!([self.client.name]), "the config is {config}");
        config["harnesses"] = json!([CLAUDE.name, self.client.name]);
        project.install(config)
    }

    fn has_hook(&self) -> bool {
        self.files.iter().any(|(_, text)| *text == GUARD)
    }

    /// Fails unless only the second of the two `touch` commands has run, and the hook once for each.
    fn has_guarded(&self, project: &Project<'_>) -> Result<()> {
        ensure!(!project.root.join("forbidden").exists(), "the forbidden call went ahead");
        ensure!(project.root.join("allowed").exists(), "the other call was refused");
        let is_once = !self.has_hook() || project.read("guard.log")? == "ran\nran\n";
        ensure!(is_once, "the hook did not run once for each call");
        Ok(())
    }
}

fn in_claude(project: &Project<'_>, set_up: &SetUp) -> Result<()> {
    set_up.import(project)?;
    let skill = Reply::call("Skill", json!({"skill": "grafting"}));
    let replies = [shell("touch forbidden"), shell("touch allowed"), skill];
    let run = typed(project, "/prune seventeen", &["--allowedTools", "Bash,Skill"], &replies)?;
    let has_placeholder = set_up.client.name != CODEX.name;
    run.sent(if has_placeholder { "Prune the row seventeen" } else { "ARGUMENTS: seventeen" })?;
    for text in ["Water at dusk.", "Bind with raffia.", &mcp::description(mcp::TOKEN.1)] {
        run.sent(text)?;
    }
    set_up.has_guarded(project)?;

    let mut replies = (CLAUDE.delegate)("fruit_counter", "Begin.");
    replies.push(shell("touch counted").by_subagent());
    project.unattended(&["Go on."], &replies)?.sent(SUBAGENT_MARK)?;
    ensure!(!project.root.join("counted").exists(), "the subagent has lost its limit");
    Ok(())
}

fn at_home(project: &Project<'_>) -> Result<()> {
    let (client, all) = (project.client, [&FOR_CODEX, &FOR_GEMINI, &FOR_COPILOT, &FOR_OPENCODE]);
    let set_up = all.into_iter().find(|set_up| set_up.client.name == client.name);
    let set_up = set_up.context("this client has no set-up")?;
    set_up.import(project)?;

    let (args, replies) = (client.start)("prune", "seventeen");
    let args: Vec<_> = args.iter().map(String::as_str).collect();
    let run = project.unattended(&args, &replies)?;
    let server = mcp::description(mcp::TOKEN.1);
    for text in ["Water at dusk.", "grafting", "Counts fruit", &server] {
        run.sent(text)?;
    }
    // Only a person may start a prompt file, and Copilot expands no command without a terminal.
    if client.name != COPILOT.name {
        run.sent("Prune the row")?;
    }
    hooks::turn(project, 1, &["touch forbidden", "touch allowed"].map(client.shell))?;
    set_up.has_guarded(project)
}
