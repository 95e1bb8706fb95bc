//! What a hook prints. It is never `allow`, which would skip a question of the harness's own.

use serde::{Serialize, Serializer};
use serde_json::{Value, json};
use taskflow_schema::Harness;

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
    /// The harness is to give its model the brief of a task.
    Brief {
        /// The harness.
        harness: Harness,
        /// The brief.
        text: String,
    },
}

impl Serialize for Answer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let specific = |output: Value| json!({"hookSpecificOutput": output});
        let context =
            |event, text| specific(json!({"hookEventName": event, "additionalContext": text}));
        let value = match self {
            Self::Empty => json!({}),
            Self::Ask { reason, input } => {
                let mut decision = json!({
                    "hookEventName": "PreToolUse",
                    "permissionDecision": "ask",
                    "permissionDecisionReason": reason,
                });
                if let Some(input) = input {
                    decision["updatedInput"] = input.clone();
                }
                specific(decision)
            }
            Self::Brief { harness, text } => match harness {
                Harness::Claude | Harness::Codex => context("SessionStart", text),
                Harness::Gemini => context("BeforeAgent", text),
                Harness::Cursor => json!({"additional_context": text}),
                _ => json!({"additionalContext": text}),
            },
        };
        value.serialize(serializer)
    }
}
