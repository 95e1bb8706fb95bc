//! Google's Gemini API.

use serde_json::json;

use super::{DONE, Reply, event_stream};

pub(super) const ENDPOINT: &str = ":streamGenerateContent";

pub(super) fn events(reply: Option<&Reply>, id: &str) -> String {
    let part = match reply {
        None => json!({"text": DONE}),
        Some(Reply { tool, input, .. }) => json!({"functionCall": {"name": tool, "args": input}}),
    };
    let candidate = json!({"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"});
    event_stream([json!({"responseId": id, "candidates": [candidate]})])
}
