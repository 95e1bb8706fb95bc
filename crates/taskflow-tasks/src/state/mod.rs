//! What follows from a task's events and its flow. Nothing here touches a disk or a clock.

mod approvals;
mod family;
mod history;
mod next_agents;
mod report;
mod standing;
mod talk;
mod task;
mod tries;
mod turns;
mod warnings;
mod work;

pub use family::Subtask;
pub(crate) use family::{Family, Relative, Ties, cycle, in_cycles, spelled};
pub(crate) use history::{History, histories};
pub use next_agents::NextAgent;
pub(crate) use report::{BranchView, Surroundings};
pub use report::{TaskReport, Wait};
pub(crate) use standing::{Rules, Standing, needs_approval};
pub use talk::{Comment, Question};
pub use task::{CheckResult, Claim, Event, Task};
pub(crate) use tries::MAX_TRIES;
pub(crate) use work::Approval;
