//! Times the pictures of the default flow, and of flows far larger than most.

use anyhow::Result;
use camino::Utf8Path;
use serde_json::{Map, json};

use super::measure::Times;
use crate::workspace::{Binary, Scratch, write_text};

const AGENTS: usize = 100;
const ROUNDS: usize = 9;

pub(super) fn run(taskflow: &Binary) -> Result<()> {
    println!("\n| Flow | `graph --format svg` | `view` |\n| --- | ---: | ---: |");
    let project = Scratch::new()?;
    taskflow.output(&project.path, &["init"])?;
    row(taskflow, &project.path, "default", "The default flow")?;

    let chain = (1..AGENTS).flat_map(|agent| [(agent - 1, agent), (agent, 0)]).collect();
    for (title, edges, is_pinned) in [
        ("A chain of 100 agents that each lead back to the first", chain, false),
        ("100 agents, 400 edges", scattered(4), false),
        ("100 agents, 1,000 edges", scattered(10), false),
        ("100 agents, 1,000 edges, placed by `layout`", scattered(10), true),
    ] {
        let project = Scratch::new()?;
        write_flow(&project.path, &edges, is_pinned)?;
        row(taskflow, &project.path, "large", title)?;
    }
    Ok(())
}

fn row(taskflow: &Binary, project: &Utf8Path, flow: &str, title: &str) -> Result<()> {
    let (mut graph, mut view) = (Times::default(), Times::default());
    for _ in 0..ROUNDS {
        graph.take(&mut taskflow.command(project, &["graph", flow, "--format", "svg"]))?;
        view.take(&mut taskflow.command(project, &["view", "--out", "page.html"]))?;
    }
    println!("| {title} | {graph} | {view} |");
    Ok(())
}

/// `each` edges from every agent, to different agents all over the flow.
fn scattered(each: usize) -> Vec<(usize, usize)> {
    let targets = |from: usize| {
        let all = (0..AGENTS).map(move |step| (from * 31 + step * 37 + 1) % AGENTS);
        all.filter(move |&to| to != from).take(each).map(move |to| (from, to))
    };
    (0..AGENTS).flat_map(targets).collect()
}

fn write_flow(project: &Utf8Path, edges: &[(usize, usize)], is_pinned: bool) -> Result<()> {
    let write = |path: &str, text: &str| write_text(&project.join(".taskflow").join(path), text);
    let id = |agent: usize| format!("custom:agent-{agent}");
    for agent in 0..AGENTS {
        write(&format!("agents/agent-{agent}.md"), "Do your part of the task.\n")?;
    }
    let edges = edges.iter().map(|&(from, to)| {
        json!({ "from": id(from), "to": id(to), "handover": { "when": format!("case {to} holds") } })
    });
    let places = (0..AGENTS)
        .filter(|_| is_pinned)
        .map(|agent| (id(agent), json!({ "x": agent % 10 * 400, "y": agent / 10 * 300 })));
    let flow = json!({
        "id": "custom:large", "title": "Large", "agents": (0..AGENTS).map(id).collect::<Vec<_>>(),
        "flow": edges.collect::<Vec<_>>(), "layout": places.collect::<Map<_, _>>(),
    });
    write("flows/large.json", &flow.to_string())?;
    write("config.json", r#"{"version": 1, "install": ["flow:large"]}"#)
}
