//! How harnesses keep taskflow's gates: who is calling, what `taskflow gate` reads from a hook, and
//! what it answers.
//!
//! The task engine refuses a closed gate, and an agent's `approve`, without any hook. Hooks add the
//! ways in which a person says yes without leaving the chat. This stops a model that rushes on, and
//! not one that forges. They also apply the permissions, record what each session does, and brief its
//! model.

mod answer;
mod calls;
mod environment;
mod event;
mod guard;
mod hook;
mod input;
mod notes;
mod plain;
mod questions;
mod sessions;

pub use answer::Answer;
pub use environment::Environment;
pub use event::HookEvent;
pub use guard::{Guard, RealDisk};
pub use hook::{Hook, Host};
pub use notes::Notes;
pub use questions::Permit;
