//! OpenAI's Chat Completions API.

use serde_json::json;

use super::{DONE, Reply, event_stream};

pub(super) const ENDPOINT: &str = "/v1/chat/completions";

pub(super) fn events(reply: Option<&Reply>, id: &str) -> String {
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
