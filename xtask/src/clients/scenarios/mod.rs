//! What is tried, and in which client.

mod claude;
mod gates;

use std::fmt;

use anyhow::Result;

use super::client::{CLAUDE, Client};
use super::project::Project;

type Run = fn(&Project<'_>) -> Result<()>;

pub(super) struct Scenario {
    pub(super) client: &'static Client,
    name: &'static str,
    pub(super) run: Run,
}

pub(super) fn all() -> Vec<Scenario> {
    let claude = claude::SCENARIOS.iter().chain(gates::SCENARIOS);
    claude.map(|&(name, run)| Scenario { client: &CLAUDE, name, run }).collect()
}

impl fmt::Display for Scenario {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.client.name, self.name)
    }
}
