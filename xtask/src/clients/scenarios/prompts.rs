//! One definition for six harnesses: its prompts, rules, subagents and servers in each client.

use anyhow::{Result, ensure};
use serde_json::json;

use super::{Run, SIX_HARNESSES, install};
use crate::clients::client::{CLAUDE, CODEX, COPILOT, GEMINI};
use crate::clients::mcp;
use crate::clients::model::{Reply, SUBAGENT_MARK};
use crate::clients::project::Project;

pub(super) const SCENARIOS: &[(&str, Run)] = &[
    ("six-harnesses", |project| everything_arrives(project, SIX_HARNESSES)),
    ("one-harness", |project| everything_arrives(project, &[project.client.name])),
    ("server-variables", server_variables),
    ("restricted-subagent", restricted_subagent),
    ("rule-with-globs", rule_with_globs),
];

const PROMPT: &str = r#"You tend the "orchard" in C:\trees, and it's never '''late'''."#;
const INCLUDED: &str = "Pears ripen from the inside.";
const RULE: &str = "Always close the garden gate.";
const DESCRIPTION: &str = "Counts fruit: ripe, \"fallen\" and #green";

/// Files that the user wrote, and that taskflow adds to.
const USERS_FILES: [(&str, &str); 4] = [
    ("AGENTS.md", "# Ours\r\n\r\nWater at dusk."),
    ("GEMINI.md", "# Ours\n\nWater at dusk.\n"),
    (
        ".codex/config.toml",
        "# Ours.\nhide_agent_reasoning = true # Quiet.\n\n[mcp_servers]\n# None.\n",
    ),
    ("opencode.json", "{\n\t// Ours.\n\t\"$schema\": \"https://opencode.ai/config.json\",\n}\n"),
];

fn everything_arrives(project: &Project<'_>, harnesses: &[&str]) -> Result<()> {
    USERS_FILES.iter().try_for_each(|(path, text)| project.write(path, text))?;
    project.write("docs/fruit.md", INCLUDED)?;
    let gardener = format!("---\nmodules: [self, custom:fruit]\n---\n{PROMPT}\n");
    project.write(".taskflow/agents/gardener.md", &gardener)?;
    project
        .write(".taskflow/agents/gate.md", &format!("---\ncommand: {{as: rule}}\n---\n{RULE}"))?;
    let (variable, token) = mcp::TOKEN;
    let server = json!({
        "command": "xtask", "args": ["mcp-server"], "env": {variable: format!("${{{variable}}}")},
    });
    let modules = json!([
        {"id": "custom:fruit", "title": "Fruit", "kind": "include", "ref": "docs/fruit.md"},
        {"id": "custom:probe", "title": "Probe", "kind": "mcp-server", "name": "probe",
         "config": server},
        {"id": "custom:counter", "title": "Counter", "kind": "subagent", "name": "counter",
         "description": DESCRIPTION, "content": "Count.", "tools": ["Read"], "readonly": true},
    ]);
    install(project, harnesses, &modules)?;
    project.taskflow(&["install", "agent:*", "flow:default"])?;
    project.taskflow(&["check"])?;

    let (args, replies) = (project.client.start)("gardener", "row-seventeen");
    let args: Vec<_> = args.iter().map(String::as_str).collect();
    let run = project.unattended(&args, &replies)?;
    let baseline = "Never edit a task's files";
    for text in [PROMPT, "row-seventeen", INCLUDED, baseline, RULE, &mcp::description(token)] {
        run.sent(text)?;
    }
    run.sent("Reviews a change for security faults.")?;
    run.sent(DESCRIPTION)?;
    run.sent("Water at dusk.")?;

    project.taskflow(&["uninstall", "--all"])?;
    for (path, text) in USERS_FILES {
        ensure!(project.read(path)? == text, "`{path}` is not as the user wrote it");
    }
    Ok(())
}

/// The server cannot have inherited this value, which has text around the variable.
fn server_variables(project: &Project<'_>) -> Result<()> {
    let (variable, token) = mcp::TOKEN;
    let env = json!({variable: format!("it's \"${{{variable}}}\"")});
    let modules = json!({
        "id": "custom:probe", "title": "Probe", "kind": "mcp-server", "name": "probe",
        "config": {"command": "xtask", "args": ["mcp-server"], "env": env},
    });
    install(project, SIX_HARNESSES, &modules)?;
    project.unattended(&["Go on."], &[])?.sent(&mcp::description(&format!("it's \"{token}\"")))
}

/// Two subagents try to write a file, and only the one without limits can.
fn restricted_subagent(project: &Project<'_>) -> Result<()> {
    let content = format!("{SUBAGENT_MARK} Leave ${{word}} as it is.");
    let modules = json!([
        {"id": "custom:free", "title": "Free", "kind": "subagent", "name": "free",
         "content": content},
        {"id": "custom:reader", "title": "Reader", "kind": "subagent", "name": "reader",
         "content": content, "tools": ["Read", "Grep", "Glob"], "readonly": true},
    ]);
    install(project, SIX_HARNESSES, &modules)?;

    let client = project.client;
    // Codex enforces no limit, and taskflow must say so for as long as that lasts.
    let is_warned = project.taskflow(&["check", "--json"])?.contains("in Codex: `readonly`");
    for (subagent, may_write) in
        [("free", true), ("reader", client.name == CODEX.name && is_warned)]
    {
        let mut replies = (client.delegate)(subagent, "Begin.");
        replies.push((client.shell)(&format!("touch {subagent}.txt")).by_subagent());
        let run = project.unattended(&["Go on."], &replies)?;
        // Gemini CLI would stop at what it takes for an input.
        run.sent(if client.name == GEMINI.name { r"Leave $\{word} as" } else { &content })?;
        let wrote = project.root.join(format!("{subagent}.txt")).exists();
        ensure!(wrote == may_write, "whether `{subagent}` wrote its file: {wrote}");
    }
    Ok(())
}

fn rule_with_globs(project: &Project<'_>) -> Result<()> {
    let rule = format!("---\ncommand: {{as: rule, globs: ['db/**/*.sql', '*.ddl']}}\n---\n{RULE}");
    project.write(".taskflow/agents/tables.md", &rule)?;
    project.write("db/one.sql", "select 1;\n")?;
    let client = project.client;
    project.install(json!({"harnesses": [client.name], "install": ["agent:custom:tables"]}))?;

    let run = project.unattended(&["Go on."], &[])?;
    if client.name == CLAUDE.name {
        run.withheld(RULE)?;
        let read = Reply::call("Read", json!({"file_path": project.root.join("db/one.sql")}));
        project.unattended(&["Go on."], &[read])?.sent(RULE)
    } else if client.name == COPILOT.name {
        // The model is told which file to read for which paths.
        run.withheld(RULE)?;
        run.sent("db/**/*.sql")?;
        run.sent(".github/instructions/tables.instructions.md")
    } else {
        run.sent(&format!("only to files that match `db/**/*.sql` or `*.ddl`.\n\n{RULE}"))
    }
}
