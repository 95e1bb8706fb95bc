//! What a client would drop or misread if it got a definition just as Claude Code does.

use anyhow::{Result, ensure};
use serde_json::json;

use super::{Run, SIX_HARNESSES, install};
use crate::clients::mcp;
use crate::clients::model::SUBAGENT_MARK;
use crate::clients::project::Project;

pub(super) const SCENARIOS: &[(&str, Run)] = &[("translated-loose-skill", loose_skill)];
pub(super) const OPENCODE: &[(&str, Run)] =
    &[("translated-users-denial", users_denial), ("translated-lone-claude-md", lone_claude_md)];
pub(super) const COPILOT: &[(&str, Run)] = &[("translated-beside-mcp-json", beside_mcp_json)];
pub(super) const GEMINI: &[(&str, Run)] = &[("translated-at-word", at_word)];

fn loose_skill(project: &Project<'_>) -> Result<()> {
    let content =
        "---\nname: pruning\ndescription: Use when: asked\nargument-hint: [a]\n---\nCut.\n";
    let skill = json!({
        "id": "custom:pruning", "title": "P", "kind": "skill", "name": "pruning", "content": content,
    });
    install(project, SIX_HARNESSES, &skill)?;
    project.unattended(&["Go on."], &[])?.sent("pruning")
}

/// Listing a tool for a subagent does not lift the user's own denial of it.
fn users_denial(project: &Project<'_>) -> Result<()> {
    project.write("opencode.json", r#"{"permission": {"bash": {"touch denied*": "deny"}}}"#)?;
    let subagent = json!({
        "id": "custom:worker", "title": "Worker", "kind": "subagent", "name": "worker",
        "content": SUBAGENT_MARK, "tools": ["Bash"],
    });
    install(project, &["opencode"], &subagent)?;
    for (file, may_write) in [("allowed", true), ("denied", false)] {
        let mut replies = (project.client.delegate)("worker", "Begin.");
        replies.push((project.client.shell)(&format!("touch {file}")).by_subagent());
        project.unattended(&["Go on."], &replies)?;
        ensure!(project.root.join(file).exists() == may_write, "`{file}` is not as its name says");
    }
    Ok(())
}

pub(super) fn install_rule(project: &Project<'_>, text: &str) -> Result<()> {
    project.write(".taskflow/agents/r.md", &format!("---\ncommand: {{as: rule}}\n---\n{text}"))?;
    project.install(json!({"harnesses": [project.client.name], "install": ["agent:custom:r"]}))
}

fn lone_claude_md(project: &Project<'_>) -> Result<()> {
    project.write("CLAUDE.md", "Water at dusk.\n")?;
    project.write("opencode.jsonc", "// Ours.\n{}\n")?;
    install_rule(project, "Close the gate.")?;
    let run = project.unattended(&["Go on."], &[])?;
    run.sent("Water at dusk.")?;
    run.sent("Close the gate.")
}

fn at_word(project: &Project<'_>) -> Result<()> {
    install_rule(project, "Ask @alice first.")?;
    project.unattended(&["Go on."], &[])?.sent("Ask `@alice` first.")
}

fn beside_mcp_json(project: &Project<'_>) -> Result<()> {
    project.write(".mcp.json", "{\"mcpServers\": {}}\n")?;
    let (variable, token) = mcp::TOKEN;
    let env = json!({variable: format!("${{{variable}}}")});
    let server = json!({
        "id": "custom:probe", "title": "Probe", "kind": "mcp-server", "name": "probe",
        "config": {"command": "xtask", "args": ["mcp-server"], "env": env},
    });
    install(project, &["copilot"], &server)?;
    project.unattended(&["Go on."], &[])?.sent(&mcp::description(token))
}
