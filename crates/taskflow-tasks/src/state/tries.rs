//! How often agents have taken a task up and not moved it.

use super::history::History;
use crate::event::{ActorKind, Payload, Stopping};

/// After this many tries without a move, a task waits for a person.
pub(crate) const MAX_TRIES: u32 = 3;

impl History {
    /// The tries that have ended since the last move or answer.
    pub(crate) fn tries(&self) -> u32 {
        self.since_last_change().fold(0, |tries, event| match event.payload() {
            Payload::Stopped(Stopping { tried: true, .. }) => tries + 1,
            Payload::Answered(_) => 0,
            _ => tries,
        })
    }

    /// How many claims in a row have ended before any tool was called.
    pub(crate) fn idle_claims(&self) -> u32 {
        self.since_last_change().fold(0, |streak, event| match event.payload() {
            Payload::Stopped(Stopping { idle: true, .. }) => streak + 1,
            Payload::Stopped(_) => 0,
            _ => streak,
        })
    }

    /// Whether the task has moved, or has come to a question, under its present claim.
    pub(crate) fn has_got_on(&self) -> bool {
        self.since_claim().any(|event| {
            event.payload().sets_status() || matches!(event.payload(), Payload::Asked(_))
        })
    }

    /// Whether an agent has recorded anything under the present claim.
    pub(crate) fn shows_work(&self) -> bool {
        self.since_claim().any(|event| event.record.actor == Some(ActorKind::Agent))
    }
}
