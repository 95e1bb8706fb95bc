//! Google's Gemini API.

use serde_json::json;

use super::{Reply, event_stream};

pub(super) const ENDPOINT: &str = ":streamGenerateContent";

pub(super) fn events(reply: &Reply, id: &str) -> String {
    let part = match reply {
        Reply::Say(text) => json!({"text": text}),
        Reply::Call { tool, input } => json!({"functionCall": {"name": tool, "args": input}}),
    };
    let candidate = json!({"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"});
    event_stream([json!({"responseId": id, "candidates": [candidate]})])
}
