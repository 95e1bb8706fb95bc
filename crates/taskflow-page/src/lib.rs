//! The page: one front end, and the data that it draws from. A server sends the data in parts, and
//! [`Page`] puts all of it into one file. The same definitions and tasks give the same bytes.

mod agents;
mod assets;
mod board;
mod card;
mod definitions;
mod documents;
mod flows;
mod hidden_ids;
mod inbox;
mod masked;
mod page;
mod preview;
mod prompts;
mod report;
mod review;
mod sources;
mod status;
mod summary;
mod tasks;
#[cfg(feature = "wire-types")]
mod wire;

pub use agents::LiveAgent;
pub use assets::{Asset, live_shell};
pub use board::{Board, BoardNews};
pub use definitions::Definitions;
pub use documents::Documents;
pub use hidden_ids::HiddenIds;
pub use inbox::{Inbox, Pending, Source};
pub use masked::Masked;
pub use page::Page;
pub use preview::Preview;
pub use report::{Plan, Report};
pub use review::{LandingProgress, ReviewQuery, reviewed_file};
pub use status::ServerStatus;
pub use tasks::Task;
#[cfg(feature = "wire-types")]
pub use wire::wire_schemas;
