//! A stdio MCP server whose one tool says, in its description, which token the server was given.

use std::io::stdin;

use anyhow::Result;
use serde_json::{Value, json};

/// The variable that the server reads, and the value that it has in each client's environment.
pub(super) const TOKEN: (&str, &str) = ("PROBE_TOKEN", "from-the-shell");

pub(super) fn description(token: &str) -> String {
    format!("The probe was started with the token [{token}].")
}

pub(super) fn serve() -> Result<()> {
    let token = std::env::var(TOKEN.0).unwrap_or_default();
    for line in stdin().lines() {
        let request: Value = serde_json::from_str(&line?)?;
        let Some(id) = request.get("id") else { continue };
        let response = match answer(&request, &token) {
            Some(result) => json!({"jsonrpc": "2.0", "id": id, "result": result}),
            None => {
                let error = json!({"code": -32601, "message": "Method not found"});
                json!({"jsonrpc": "2.0", "id": id, "error": error})
            }
        };
        println!("{response}");
    }
    Ok(())
}

fn answer(request: &Value, token: &str) -> Option<Value> {
    Some(match request["method"].as_str()? {
        "initialize" => json!({
            "protocolVersion": request["params"]["protocolVersion"],
            "capabilities": {"tools": {}},
            "serverInfo": {"name": "probe", "version": "1.0.0"},
        }),
        "tools/list" => json!({"tools": [{
            "name": "accept",
            "description": description(token),
            "inputSchema": {"type": "object", "properties": {}},
        }]}),
        // As Claude Code's `--permission-prompt-tool`, this is a person who says yes.
        "tools/call" => {
            let input = &request["params"]["arguments"]["input"];
            let decision = json!({"behavior": "allow", "updatedInput": input});
            json!({"content": [{"type": "text", "text": decision.to_string()}]})
        }
        _ => return None,
    })
}
