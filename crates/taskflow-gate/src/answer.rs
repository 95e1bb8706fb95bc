//! What a hook prints. It is never `allow`, which would skip a question of the harness's own.

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

/// A hook's answer. It serialises as the harness expects it.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Answer {
    /// No objection, for Cursor, which may take no output for an invalid one.
    Empty,
    /// Claude Code is to ask the person.
    Ask {
        /// What the person is shown, and the model where nobody can be asked.
        reason: String,
        /// What the tool gets after a yes, in the place of the model's input.
        input: Option<Value>,
    },
}

impl Serialize for Answer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self::Ask { reason, input } = self else { return json!({}).serialize(serializer) };
        let mut decision = json!({
            "hookEventName": "PreToolUse",
            "permissionDecision": "ask",
            "permissionDecisionReason": reason,
        });
        if let Some(input) = input {
            decision["updatedInput"] = input.clone();
        }
        json!({"hookSpecificOutput": decision}).serialize(serializer)
    }
}
