//! The keys of a definition's `for` reach the client that they name.

use anyhow::Result;
use serde_json::json;

use super::{Run, install};
use crate::clients::client::OPENCODE;
use crate::clients::mcp;
use crate::clients::model::SUBAGENT_MARK;
use crate::clients::project::Project;

pub(super) const SCENARIOS: &[(&str, Run)] = &[("keys-for-one-harness", replace_the_usual_ones)];

fn replace_the_usual_ones(project: &Project<'_>) -> Result<()> {
    let (client, variable) = (project.client.name, mcp::TOKEN.0);
    let environment = if client == OPENCODE.name { "environment" } else { "env" };
    let modules = json!([
        {"id": "custom:probe", "title": "Probe", "kind": "mcp-server", "name": "probe",
         "config": {"command": "xtask", "args": ["mcp-server"], "env": {variable: "usual"}},
         "for": {client: {environment: {variable: "own"}}}},
        {"id": "custom:worker", "title": "The usual worker.", "kind": "subagent", "name": "worker",
         "content": SUBAGENT_MARK, "for": {client: {"description": "Our own worker."}}},
    ]);
    install(project, &[client], &modules)?;
    let run = project.unattended(&["Go on."], &[])?;
    run.sent(&mcp::description("own"))?;
    run.sent("Our own worker.")?;
    run.withheld("The usual worker.")
}
