//! What follows from a task's events and its flow. Nothing here touches a disk or a clock.

mod approvals;
mod history;
mod report;
mod standing;
mod task;
mod turns;

pub(crate) use history::{History, histories};
pub use report::{NextAgent, TaskReport};
pub(crate) use report::{Predecessor, Surroundings};
pub(crate) use standing::{Rules, Standing};
pub use task::{CheckResult, Claim, Event, Task};
