//! What follows from a task's events and its flow. Nothing here touches a disk or a clock.

mod approvals;
mod history;
mod report;
mod standing;
mod task;
mod turns;
mod work;

pub(crate) use history::{History, histories};
pub(crate) use report::{BranchView, Predecessor, Surroundings};
pub use report::{NextAgent, TaskReport};
pub(crate) use standing::{Rules, Standing, needs_approval};
pub use task::{CheckResult, Claim, Event, Task};
pub(crate) use work::Approval;
