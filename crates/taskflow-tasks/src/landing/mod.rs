//! Brings approved work into the base branch, and notices work that got there some other way.

mod answer;
mod candidates;
mod delivery;
mod host;
mod noticing;
mod ownership;
mod rounds;
mod run;
mod tidying;
mod train;

pub use answer::{Landed, LandedTask, LandingOutcome};
