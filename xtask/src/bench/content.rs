//! The same generated commands, skills, subagents, hooks and servers, for taskflow and rulesync.

use anyhow::Result;
use camino::Utf8Path;
use serde_json::{Map, Value, json};

use crate::workspace::write_text;

const BODY_BYTES: usize = 2048;

pub(super) fn for_taskflow(project: &Utf8Path, n: usize) -> Result<()> {
    let write = |path: &str, text: &str| write_text(&project.join(".taskflow").join(path), text);
    write("config.json", &json!({ "version": 1, "install": ["agent:*", "module:*"] }).to_string())?;
    for i in 0..n {
        write(&format!("agents/command-{i}.md"), &markdown("baseline: false", "command", i))?;
        write(
            &format!("modules/skill-{i}/SKILL.md"),
            &markdown(&format!("name: skill-{i}"), "skill", i),
        )?;
        write(&format!("modules/subagent-{i}.md"), &markdown("kind: subagent", "subagent", i))?;
    }
    for i in 0..n / 10 {
        let hook = json!({
            "id": format!("custom:hook-{i}"), "title": "Hook", "kind": "hook",
            "event": "PreToolUse", "matcher": "Bash", "command": hook_command(i),
        });
        let server = json!({
            "id": format!("custom:server-{i}"), "title": "Server", "kind": "mcp-server",
            "name": format!("server-{i}"), "config": server(i),
        });
        write(&format!("modules/hook-{i}.json"), &hook.to_string())?;
        write(&format!("modules/server-{i}.json"), &server.to_string())?;
    }
    Ok(())
}

pub(super) fn for_rulesync(project: &Utf8Path, n: usize) -> Result<()> {
    let write = |path: &str, text: &str| write_text(&project.join(".rulesync").join(path), text);
    let config = json!({
        "targets": ["claudecode", "cursor"],
        "features": ["commands", "skills", "subagents", "hooks", "mcp"],
    });
    write_text(&project.join("rulesync.jsonc"), &config.to_string())?;
    for i in 0..n {
        let keys = |kind: &str| format!("name: {kind}-{i}\ntargets: [\"*\"]");
        write(&format!("commands/command-{i}.md"), &markdown("targets: [\"*\"]", "command", i))?;
        write(&format!("skills/skill-{i}/SKILL.md"), &markdown(&keys("skill"), "skill", i))?;
        write(&format!("subagents/subagent-{i}.md"), &markdown(&keys("subagent"), "subagent", i))?;
    }
    let hooks: Vec<_> =
        (0..n / 10).map(|i| json!({ "matcher": "Bash", "command": hook_command(i) })).collect();
    let servers: Map<_, _> = (0..n / 10).map(|i| (format!("server-{i}"), server(i))).collect();
    write("hooks.json", &json!({ "version": 1, "hooks": { "preToolUse": hooks } }).to_string())?;
    write("mcp.json", &json!({ "mcpServers": servers }).to_string())
}

fn markdown(keys: &str, kind: &str, i: usize) -> String {
    let mut text = format!("---\ndescription: The {kind} number {i}\n{keys}\n---\n");
    for step in 1.. {
        if text.len() >= BODY_BYTES {
            break;
        }
        text += &format!(
            "{step}. For {kind} {i}, read the change, run its tests, and report what you saw.\n"
        );
    }
    text
}

fn hook_command(i: usize) -> String {
    format!("./scripts/guard --rule {i}")
}

fn server(i: usize) -> Value {
    json!({ "command": "server", "args": [format!("--shard={i}")], "env": { "TOKEN": "${TOKEN}" } })
}
