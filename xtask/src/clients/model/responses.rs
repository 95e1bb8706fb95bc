//! OpenAI's Responses API.

use serde_json::json;

use super::{DONE, Reply, event_stream};

pub(super) const ENDPOINT: &str = "/v1/responses";

/// A tool in a namespace is written `NAMESPACE.NAME`.
pub(super) fn events(reply: Option<&Reply>, id: &str) -> String {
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
