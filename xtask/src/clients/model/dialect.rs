//! What the model replies, and how each vendor's API streams it.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

const DONE: &str = "Done.";

/// The API that a client speaks.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Dialect {
    Anthropic,
    Responses,
    Chat,
    Gemini,
}

/// The tool that the model calls in one turn. With no reply left, it says that it is done.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Reply {
    tool: String,
    input: Value,
    pub(super) by_subagent: bool,
}

impl Reply {
    pub(crate) fn call(tool: &str, input: Value) -> Self {
        Self { tool: tool.to_owned(), input, by_subagent: false }
    }

    pub(crate) fn by_subagent(self) -> Self {
        Self { by_subagent: true, ..self }
    }
}

/// Streams a reply under an id.
type Stream = fn(Option<&Reply>, &str) -> String;

impl Dialect {
    /// How the path of its endpoint ends, and how it answers.
    pub(super) fn api(self) -> (&'static str, Stream) {
        match self {
            Self::Anthropic => ("/v1/messages", anthropic),
            Self::Responses => ("/v1/responses", responses),
            Self::Chat => ("/v1/chat/completions", chat),
            Self::Gemini => (":streamGenerateContent", gemini),
        }
    }
}

/// Anthropic's Messages API.
fn anthropic(reply: Option<&Reply>, id: &str) -> String {
    let (block, delta, stop_reason) = match reply {
        None => (
            json!({"type": "text", "text": ""}),
            json!({"type": "text_delta", "text": DONE}),
            "end_turn",
        ),
        Some(Reply { tool, input, .. }) => (
            json!({"type": "tool_use", "id": id, "name": tool, "input": {}}),
            json!({"type": "input_json_delta", "partial_json": input.to_string()}),
            "tool_use",
        ),
    };
    let usage = json!({"input_tokens": 1, "output_tokens": 1});
    let message = json!({
        "id": id, "type": "message", "role": "assistant", "model": "scripted",
        "content": [], "usage": usage,
    });
    event_stream([
        json!({"type": "message_start", "message": message}),
        json!({"type": "content_block_start", "index": 0, "content_block": block}),
        json!({"type": "content_block_delta", "index": 0, "delta": delta}),
        json!({"type": "content_block_stop", "index": 0}),
        json!({"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": usage}),
        json!({"type": "message_stop"}),
    ])
}

/// OpenAI's Responses API. A tool in a namespace is written `NAMESPACE.NAME`.
fn responses(reply: Option<&Reply>, id: &str) -> String {
    let item = match reply {
        None => json!({
            "type": "message", "id": id, "role": "assistant",
            "content": [{"type": "output_text", "text": DONE}],
        }),
        Some(Reply { tool, input, .. }) => {
            let (namespace, name) = tool.split_once('.').unzip();
            json!({
                "type": "function_call", "call_id": id, "namespace": namespace,
                "name": name.unwrap_or(tool), "arguments": input.to_string(),
            })
        }
    };
    let usage = json!({"input_tokens": 1, "output_tokens": 1, "total_tokens": 2});
    event_stream([
        json!({"type": "response.created", "response": {"id": id}}),
        json!({"type": "response.output_item.done", "item": item}),
        json!({"type": "response.completed", "response": {"id": id, "usage": usage}}),
    ])
}

/// OpenAI's Chat Completions API.
fn chat(reply: Option<&Reply>, id: &str) -> String {
    let (delta, finish_reason) = match reply {
        None => (json!({"role": "assistant", "content": DONE}), "stop"),
        Some(Reply { tool, input, .. }) => {
            let function = json!({"name": tool, "arguments": input.to_string()});
            let call = json!({"index": 0, "id": id, "type": "function", "function": function});
            (json!({"role": "assistant", "tool_calls": [call]}), "tool_calls")
        }
    };
    let choices = [
        json!({"index": 0, "delta": delta, "finish_reason": null}),
        json!({"index": 0, "delta": {}, "finish_reason": finish_reason}),
    ];
    let chunks = choices.map(|choice| {
        json!({
            "id": id, "object": "chat.completion.chunk", "created": 0, "model": "scripted",
            "choices": [choice],
        })
    });
    event_stream(chunks) + "data: [DONE]\n\n"
}

/// Google's Gemini API.
fn gemini(reply: Option<&Reply>, id: &str) -> String {
    let part = match reply {
        None => json!({"text": DONE}),
        Some(Reply { tool, input, .. }) => json!({"functionCall": {"name": tool, "args": input}}),
    };
    let candidate = json!({"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"});
    event_stream([json!({"responseId": id, "candidates": [candidate]})])
}

/// Server-sent events, each named after its `type` if it has one.
fn event_stream(events: impl IntoIterator<Item = Value>) -> String {
    let event = |data: Value| match data["type"].as_str() {
        Some(name) => format!("event: {name}\ndata: {data}\n\n"),
        None => format!("data: {data}\n\n"),
    };
    events.into_iter().map(event).collect()
}
