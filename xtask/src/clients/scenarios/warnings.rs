//! Warnings that a client will miss something. Each holds only while the client really misses it.

use anyhow::{Result, ensure};
use serde_json::json;

use super::Run;
use super::translation::install_rule;
use crate::clients::mcp;
use crate::clients::project::Project;

pub(super) const CLAUDE: &[(&str, Run)] = &[
    ("warned-skill-hides-command", skill_hides_command),
    ("warned-reserved-server", reserved_server),
];
pub(super) const CODEX: &[(&str, Run)] =
    &[("warned-override-file", override_file), ("warned-long-file", long_file)];

const RULE: &str = "Close the gate.";

/// Fails unless `check` has a warning with `words` in it.
pub(super) fn warns(project: &Project<'_>, words: &str) -> Result<()> {
    let report = project.taskflow(&["check", "--json"])?;
    ensure!(report.contains(words), "`check` does not say {words:?}: {report}");
    Ok(())
}

fn skill_hides_command(project: &Project<'_>) -> Result<()> {
    project.write(".taskflow/agents/ship.md", "Raise the anchor.")?;
    project.install(json!({"harnesses": ["claude"], "install": ["agent:*"]}))?;
    project.unattended(&["/ship"], &[])?.sent("Raise the anchor.")?;

    project.write(".claude/skills/ship/SKILL.md", "---\ndescription: D\n---\nSet sail.\n")?;
    warns(project, "is hidden by your")?;
    let run = project.unattended(&["/ship"], &[])?;
    run.sent("Set sail.")?;
    run.withheld("Raise the anchor.")
}

fn reserved_server(project: &Project<'_>) -> Result<()> {
    let (variable, token) = mcp::TOKEN;
    let run_as = |name: &str| {
        let env = json!({variable: format!("${{{variable}}}")});
        let server = json!({
            "id": "custom:probe", "title": "Probe", "kind": "mcp-server", "name": name,
            "config": {"command": "xtask", "args": ["mcp-server"], "env": env},
        });
        super::install(project, &["claude"], &server)?;
        project.unattended(&["Go on."], &[])
    };
    run_as("probe")?.sent(&mcp::description(token))?;
    run_as("workspace")?.withheld(&mcp::description(token))?;
    warns(project, "ignored-by-harness")
}

fn override_file(project: &Project<'_>) -> Result<()> {
    project.write("AGENTS.override.md", "Water at dusk.\n")?;
    install_rule(project, RULE)?;
    warns(project, "AGENTS.override.md")?;
    let run = project.unattended(&["Go on."], &[])?;
    run.sent("Water at dusk.")?;
    run.withheld(RULE)
}

fn long_file(project: &Project<'_>) -> Result<()> {
    project.write("AGENTS.md", &"Water at dusk.\n".repeat(2_200))?;
    install_rule(project, RULE)?;
    warns(project, "over 32 KiB")?;
    let run = project.unattended(&["Go on."], &[])?;
    run.sent("Water at dusk.")?;
    run.withheld(RULE)
}
