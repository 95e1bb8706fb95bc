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
    /// The harness is to refuse the call.
    Deny {
        /// The harness.
        harness: Harness,
        /// What the model is told.
        reason: String,
    },
    /// The harness is to ask the person.
    Ask {
        /// The harness.
        harness: Harness,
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
            Self::Deny { harness, reason } => decision(*harness, "deny", reason),
            Self::Ask { harness, reason, input } => {
                let mut answer = decision(*harness, "ask", reason);
                if let Some(input) = input {
                    answer["hookSpecificOutput"]["updatedInput"] = input.clone();
                }
                answer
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

fn decision(harness: Harness, decision: &str, reason: &str) -> Value {
    let mut flat = json!({"permissionDecision": decision, "permissionDecisionReason": reason});
    let mut specific = flat.clone();
    specific["hookEventName"] = "PreToolUse".into();
    match harness {
        Harness::Claude | Harness::Codex => json!({"hookSpecificOutput": specific}),
        // Copilot in VS Code looks for it where Claude Code does.
        Harness::Copilot => {
            flat["hookSpecificOutput"] = specific;
            flat
        }
        Harness::Cursor => {
            json!({"permission": decision, "user_message": reason, "agent_message": reason})
        }
        _ => json!({"decision": decision, "reason": reason}),
    }
}
