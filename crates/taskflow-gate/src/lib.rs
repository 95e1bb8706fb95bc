//! What `taskflow gate` reads from a harness's hook, and what it answers.

mod claude;
mod reserved;

pub use claude::{Ask, HookEvent};
