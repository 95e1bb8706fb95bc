//! A model that has taskflow's MCP server, and no shell.

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::Run;
use super::claude::typed;
use crate::clients::model::Reply;
use crate::clients::project::Project;

pub(super) const IN_CLAUDE: &[(&str, Run)] = &[("authors-a-flow-through-mcp", authors_a_flow)];
pub(super) const SCENARIOS: &[(&str, Run)] = &[("lists-taskflows-tools", lists_the_tools)];

/// Each tool, by the start of its description.
const TOOLS: [&str; 8] = [
    "How to write modules, agents and flows",
    "List the modules, agents and flows",
    "One definition as JSON",
    "Create, patch, rename or remove definitions",
    "Validate every definition",
    "Add `items` to what the project installs",
    "Read tasks.",
    "Work a task.",
];

fn lists_the_tools(project: &Project<'_>) -> Result<()> {
    project
        .install(json!({"harnesses": [project.client.name], "install": ["taskflow/authoring"]}))?;
    let run = project.unattended(&["Go on."], &[])?;
    TOOLS.iter().try_for_each(|tool| run.sent(tool))
}

fn authors_a_flow(project: &Project<'_>) -> Result<()> {
    project.install(
        json!({"harnesses": ["claude"], "enforceGates": true, "install": ["taskflow/authoring"]}),
    )?;
    let patch = |id: &str, path: &str, value: Value| json!({"edits": [{"action": "patch", "id": id, "patch": [{"op": "add", "path": path, "value": value}]}]});
    let advance = |agent: &str, to: &str| json!({"action": "advance", "id": "intro", "agent": agent, "to": to});
    let hook = json!({"id": "custom:guard", "title": "Guard", "kind": "hook", "event": "Stop", "command": "true"});
    // Each call, whether it is to fail, and a text that its answer must have.
    let calls = [
        ("guide", json!({}), false, "A flow of two agents"),
        ("edit", json!({"edits": looping_flow()}), false, "auto-cycle"),
        (
            "edit",
            patch("docs", "/flow/1/handover/mode", "gated".into()),
            false,
            r#""warnings": []"#,
        ),
        ("install", json!({"items": ["flow:docs"]}), false, ".claude/commands/writer.md"),
        ("task", json!({"action": "new", "title": "Intro"}), false, r#""status": "open""#),
        ("task", advance("writer", "drafted"), false, r#""status": "drafted""#),
        ("task", advance("critic", "returned"), false, r#""status": "returned""#),
        ("task", advance("writer", "drafted"), true, "gate"),
        ("task", json!({"action": "approve", "id": "intro"}), true, "taskflow approve intro"),
        ("edit", patch("docs", "/flow/1/handover/mode", "auto".into()), true, "for-people"),
        ("edit", patch("config", "/enforceGates", false.into()), true, "for-people"),
        ("edit", json!({"edits": [create("module", hook)]}), false, "guard.json"),
        ("install", json!({"items": ["guard"]}), true, "taskflow install guard"),
    ];
    let replies = calls
        .iter()
        .map(|(tool, input, ..)| Reply::call(&format!("mcp__taskflow__{tool}"), input.clone()));
    let options = ["--allowedTools", "mcp__taskflow"];
    let run =
        typed(project, "Write a flow for the manual.", &options, &replies.collect::<Vec<_>>())?;

    let blocks = run.events().filter_map(|event| event["message"]["content"].as_array().cloned());
    let mut results = blocks.flatten().filter(|block| block["type"] == "tool_result");
    for (tool, input, is_to_fail, expected) in &calls {
        let result =
            results.next().with_context(|| format!("`{tool}` was not called with {input}"))?;
        let text = result["content"]
            .as_str()
            .or(result["content"][0]["text"].as_str())
            .unwrap_or_default();
        ensure!(
            (result["is_error"] == true) == *is_to_fail && text.contains(expected),
            "`{tool}` with {input} gave {result}"
        );
    }
    project.taskflow(&["check", "--strict"])?;
    let task: Value = project.taskflow(&["task", "show", "intro", "--json"])?.parse()?;
    ensure!(task["status"] == "returned" && task["waiting"] == true, "the task is {task}");
    ensure!(
        !project.read(".claude/settings.json")?.contains(r#""true""#),
        "the hook was installed"
    );
    Ok(())
}

fn create(kind: &str, definition: Value) -> Value {
    json!({"action": "create", "kind": kind, "definition": definition})
}

/// Two agents that hand a task to each other for ever.
fn looping_flow() -> Vec<Value> {
    let step = |agent: &str, from: Value, to: &str| {
        create(
            "module",
            json!({
                "id": format!("custom:to-{to}"), "title": to, "kind": "status-transition",
                "agent": format!("custom:{agent}"), "from": from, "sets": to,
            }),
        )
    };
    let agent = |name: &str, modules: Value| {
        create(
            "agent",
            json!({"id": format!("custom:{name}"), "title": name, "body": "Do your part.", "modules": modules}),
        )
    };
    let edge = |from: &str, to: &str, on: &str| json!({"from": format!("custom:{from}"), "to": format!("custom:{to}"), "on": on, "handover": {"mode": "auto"}});
    let statuses = ["open", "drafted", "returned", "done"]
        .map(|id| json!({"id": id, "title": id, "terminal": id == "done"}));
    vec![
        step("writer", json!(["open", "returned"]), "drafted"),
        step("critic", json!("drafted"), "returned"),
        step("critic", json!("drafted"), "done"),
        agent("writer", json!(["custom:to-drafted"])),
        agent("critic", json!(["custom:to-returned", "custom:to-done"])),
        create(
            "flow",
            json!({
                "id": "custom:docs", "title": "Docs", "agents": ["custom:writer", "custom:critic"],
                "entryAgents": ["custom:writer"], "statuses": statuses,
                "flow": [edge("writer", "critic", "drafted"), edge("critic", "writer", "returned")],
            }),
        ),
    ]
}
