//! JSON-RPC 2.0 with one message on each line. Requests are answered in the order in which they
//! came, so their effects are in that order too.

use std::io::{self, BufRead, Read, Write};

use serde::Serialize;
use serde_json::json;
use taskflow_schema::{Source, Value};

/// Room for the largest document, with every character escaped.
const MAX_LINE_BYTES: usize = 32 << 20;

const PARSE_ERROR: i32 = -32700;
const INVALID_REQUEST: i32 = -32600;
pub(crate) const METHOD_NOT_FOUND: i32 = -32601;
pub(crate) const INVALID_PARAMS: i32 = -32602;
pub(crate) const INTERNAL_ERROR: i32 = -32603;

/// The `error` of an answer.
#[derive(Serialize)]
pub(crate) struct Failure {
    pub(crate) code: i32,
    pub(crate) message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) data: Option<serde_json::Value>,
}

impl Failure {
    pub(crate) fn new(code: i32, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), data: None }
    }
}

pub(crate) type Outcome = Result<serde_json::Value, Failure>;

pub(crate) trait Methods {
    fn call(&mut self, method: &str, params: &Value) -> Outcome;

    /// Whether a line may hold a list of messages.
    fn takes_batches(&self) -> bool;
}

/// Answers each line of `input` until it ends.
pub(crate) fn serve(
    methods: &mut impl Methods,
    mut input: impl BufRead,
    mut output: impl Write,
) -> io::Result<()> {
    loop {
        let mut line = Vec::new();
        if input.by_ref().take(MAX_LINE_BYTES as u64).read_until(b'\n', &mut line)? == 0 {
            return Ok(());
        }
        let answer = if line.len() == MAX_LINE_BYTES && !line.ends_with(b"\n") {
            input.skip_until(b'\n')?;
            let cause = format!("the message is over the limit of {} MiB", MAX_LINE_BYTES >> 20);
            Some(reply(None, Err(Failure::new(INVALID_REQUEST, cause))))
        } else {
            answer_line(methods, &line)
        };
        if let Some(answer) = answer {
            output.write_all(format!("{answer}\n").as_bytes())?;
            output.flush()?;
        }
    }
}

fn answer_line(methods: &mut impl Methods, line: &[u8]) -> Option<serde_json::Value> {
    let not_json = |cause: String| {
        reply(None, Err(Failure::new(PARSE_ERROR, format!("the line is not JSON: {cause}"))))
    };
    let source = match Source::decode("", line) {
        Ok(source) if source.text().trim().is_empty() => return None,
        Ok(source) => source,
        Err(error) => return Some(not_json(error.message)),
    };
    // The second parse refuses a key that is given twice.
    match serde_json::from_str::<Value>(source.text()).map(|message| (source.json(), message)) {
        Ok((Err(error), message)) => {
            Some(reply(message.get("id"), Err(Failure::new(INVALID_PARAMS, error.message))))
        }
        Ok((_, Value::Array(batch))) if methods.takes_batches() && !batch.is_empty() => {
            let answers: Vec<_> = batch.iter().filter_map(|it| answer(methods, it)).collect();
            (!answers.is_empty()).then(|| answers.into())
        }
        Ok((_, message)) => answer(methods, &message),
        Err(error) => Some(not_json(error.to_string())),
    }
}

/// There is no answer to a notification, or to a response, as this server sends no requests.
fn answer(methods: &mut impl Methods, message: &Value) -> Option<serde_json::Value> {
    let text = |key| message.get(key).and_then(Value::as_str);
    let has = |key| message.get(key).is_some();
    let id = message
        .get("id")
        .filter(|id| matches!(id, Value::String(_) | Value::Integer(_) | Value::Float(_)));
    let outcome = match (text("jsonrpc"), text("method")) {
        (Some("2.0"), Some(method)) if id.is_some() => {
            methods.call(method, message.get("params").unwrap_or(&Value::Null))
        }
        (Some("2.0"), Some(_)) if !has("id") => return None,
        (Some("2.0"), None) if has("result") || has("error") => return None,
        _ => Err(Failure::new(
            INVALID_REQUEST,
            "send one JSON-RPC 2.0 request on each line, with `jsonrpc`, `id` and `method`",
        )),
    };
    Some(reply(id, outcome))
}

fn reply(id: Option<&Value>, outcome: Outcome) -> serde_json::Value {
    match outcome {
        Ok(result) => json!({"jsonrpc": "2.0", "id": id, "result": result}),
        Err(error) => json!({"jsonrpc": "2.0", "id": id, "error": error}),
    }
}
