//! The server's answers to the protocol's requests. It offers only tools and never calls a client,
//! so it needs five methods and no async runtime.

use std::panic::{AssertUnwindSafe, catch_unwind};

use serde_json::json;
use taskflow_schema::{Value, quoted_list};

use crate::lines::{Failure, INTERNAL_ERROR, INVALID_PARAMS, METHOD_NOT_FOUND, Methods, Outcome};
use crate::tools::{Context, TOOLS, Tool};

const INSTRUCTIONS: &str = "taskflow keeps this project's agent prompts, flows and tasks. Call \
    `guide` before you write a definition. An error with the code `for-people` is final: pass its \
    `help` on to the user.";

/// The only version of the protocol that has batches.
const WITH_BATCHES: &str = "2025-03-26";
/// The last version in which a session starts with `initialize`.
const LAST_WITH_HANDSHAKE: &str = "2025-11-25";
/// From this version on, each request names its version in `_meta`.
const STATELESS: &str = "2026-07-28";
const VERSIONS: [&str; 5] =
    ["2024-11-05", WITH_BATCHES, "2025-06-18", LAST_WITH_HANDSHAKE, STATELESS];

const VERSION_KEY: &str = "io.modelcontextprotocol/protocolVersion";
const UNSUPPORTED_VERSION: i32 = -32022;

pub(crate) struct Server {
    context: Context,
    /// The version that `initialize` agreed on.
    agreed: Option<&'static str>,
}

impl Methods for Server {
    fn call(&mut self, method: &str, params: &Value) -> Outcome {
        let named = named_version(params)?;
        let is_stateless = named == Some(STATELESS);
        let asked = params.get("protocolVersion").and_then(Value::as_str);
        let mut result = match (method, asked) {
            ("initialize", Some(asked)) => return Ok(self.initialize(asked)),
            ("ping", _) => json!({}),
            ("server/discover", _) if named.is_some() => json!({
                "supportedVersions": VERSIONS,
                "capabilities": {"tools": {}},
                "instructions": INSTRUCTIONS,
                "_meta": {"io.modelcontextprotocol/serverInfo": identity()},
            }),
            ("tools/list" | "tools/call", _) if named.or(self.agreed).is_none() => {
                let cause = format!("call `initialize` first, or give `{VERSION_KEY}` in `_meta`");
                return Err(Failure::new(INVALID_PARAMS, cause));
            }
            ("tools/list", _) => json!({"tools": TOOLS.each_ref().map(Tool::listing)}),
            ("tools/call", _) => self.call_tool(params)?,
            _ => {
                let cause = "there is no such method, or its `params` are wrong: call \
                             `tools/list` to see what this server does";
                return Err(Failure::new(METHOD_NOT_FOUND, cause));
            }
        };
        if is_stateless || method == "server/discover" {
            result["resultType"] = "complete".into();
            if method != "tools/call" {
                (result["ttlMs"], result["cacheScope"]) = (0.into(), "private".into());
            }
        }
        Ok(result)
    }

    fn takes_batches(&self) -> bool {
        self.agreed == Some(WITH_BATCHES)
    }
}

impl Server {
    pub(crate) fn new(context: Context) -> Self {
        Self { context, agreed: None }
    }

    fn initialize(&mut self, asked: &str) -> serde_json::Value {
        let known = VERSIONS.into_iter().find(|it| *it == asked && asked != STATELESS);
        json!({
            "protocolVersion": self.agreed.insert(known.unwrap_or(LAST_WITH_HANDSHAKE)),
            "capabilities": {"tools": {}},
            "serverInfo": identity(),
            "instructions": INSTRUCTIONS,
        })
    }

    fn call_tool(&self, params: &Value) -> Outcome {
        let (Some(name), arguments @ (Value::Object(_) | Value::Null)) = (
            params.get("name").and_then(Value::as_str),
            params.get("arguments").cloned().unwrap_or_default(),
        ) else {
            let cause = "`params` needs a tool's `name`, and an object as `arguments`";
            return Err(Failure::new(INVALID_PARAMS, cause));
        };
        let tool = TOOLS.iter().find(|tool| tool.name == name).ok_or_else(|| {
            let names = quoted_list(TOOLS.iter().map(|tool| tool.name), "or");
            let cause = format!("there is no tool `{}`: use {names}", name.escape_debug());
            Failure::new(INVALID_PARAMS, cause)
        })?;
        // A model may send `null` for what it means to leave out.
        let arguments = Value::object(
            arguments.into_object().iter().map(|(key, value)| (key.as_str(), value.clone())),
        );
        // One call's panic must not end the client's session.
        let answer = catch_unwind(AssertUnwindSafe(|| (tool.run)(&self.context, &arguments)))
            .map_err(|_| {
                Failure::new(INTERNAL_ERROR, "taskflow failed: please report this call")
            })?;
        let is_error = answer.is_err();
        let text = match answer {
            Ok(Value::String(text)) => text,
            Ok(value) => value.to_string(),
            Err(error) => Value::of(&error).to_string(),
        };
        Ok(json!({"content": [{"type": "text", "text": text}], "isError": is_error}))
    }
}

fn identity() -> serde_json::Value {
    json!({"name": "taskflow", "version": env!("CARGO_PKG_VERSION")})
}

/// The version that a request names for itself, if it does.
fn named_version(params: &Value) -> Result<Option<&str>, Failure> {
    match params.get("_meta").and_then(|meta| meta.get(VERSION_KEY)?.as_str()) {
        Some(version) if !VERSIONS.contains(&version) => Err(Failure {
            data: Some(json!({"requested": version, "supported": VERSIONS})),
            ..Failure::new(UNSUPPORTED_VERSION, "unsupported protocol version: use a listed one")
        }),
        version => Ok(version),
    }
}
