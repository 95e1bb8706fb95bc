//! Anthropic's Messages API.

use serde_json::json;

use super::{DONE, Reply, event_stream};

pub(super) const ENDPOINT: &str = "/v1/messages";

pub(super) fn events(reply: Option<&Reply>, id: &str) -> String {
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
