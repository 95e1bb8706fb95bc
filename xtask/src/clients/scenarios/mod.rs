//! What is tried, and in which client.

mod authoring;
mod claude;
mod common;
mod flows;
mod folders;
mod gates;
mod guards;
mod harness_keys;
mod hooks;
mod imports;
mod levels;
mod people;
mod permissions;
mod policy;
mod prompts;
mod questions;
mod sandbox;
mod script;
mod sessions;
mod team;
mod translation;
mod warnings;

use std::fmt;

use self::common::{Run, SIX_HARNESSES, install};
use super::client::{CLAUDE, CODEX, COPILOT, Client, GEMINI, OPENCODE};

const EVERY_CLIENT: &[&Client] = &[&CLAUDE, &CODEX, &GEMINI, &OPENCODE, &COPILOT];

pub(super) struct Scenario {
    pub(super) client: &'static Client,
    name: &'static str,
    pub(super) run: Run,
}

pub(super) fn all() -> Vec<Scenario> {
    let groups = [
        (&[&CLAUDE][..], claude::SCENARIOS),
        (&[&CLAUDE], gates::SCENARIOS),
        (EVERY_CLIENT, people::SCENARIOS),
        (&[&CLAUDE, &CODEX, &GEMINI, &COPILOT], people::WITH_STOP_HOOKS),
        (&[&CODEX], people::IN_CODEX),
        (&[&CLAUDE], flows::SCENARIOS),
        (&[&CLAUDE], imports::IN_CLAUDE),
        (&[&CODEX, &GEMINI, &COPILOT, &OPENCODE], imports::AT_HOME),
        (&[&CLAUDE], authoring::IN_CLAUDE),
        (EVERY_CLIENT, authoring::SCENARIOS),
        (EVERY_CLIENT, sessions::SCENARIOS),
        (&[&CLAUDE], sessions::IN_CLAUDE),
        (&[&CODEX], sandbox::SCENARIOS),
        (EVERY_CLIENT, prompts::SCENARIOS),
        (EVERY_CLIENT, translation::SCENARIOS),
        (&[&OPENCODE], translation::OPENCODE),
        (&[&COPILOT], translation::COPILOT),
        (&[&GEMINI], translation::GEMINI),
        (EVERY_CLIENT, folders::AMONG_SIX),
        (&[&CLAUDE, &CODEX, &GEMINI, &OPENCODE], folders::ALONE),
        (&[&GEMINI, &OPENCODE, &COPILOT], folders::FROM_THE_ROOT),
        (&[&CLAUDE], folders::IN_CLAUDE),
        (&[&COPILOT], folders::IN_COPILOT),
        (&[&CLAUDE], warnings::CLAUDE),
        (&[&CODEX], warnings::CODEX),
        (&[&CLAUDE, &CODEX, &GEMINI, &COPILOT], hooks::SCENARIOS),
        (&[&CLAUDE, &GEMINI, &COPILOT, &OPENCODE], hooks::ON_FILES),
        (&[&CLAUDE, &CODEX, &GEMINI, &COPILOT], guards::SCENARIOS),
        (EVERY_CLIENT, guards::ON_TOOLS),
        (&[&COPILOT], guards::IN_COPILOT),
        (EVERY_CLIENT, permissions::SCENARIOS),
        (&[&CLAUDE, &GEMINI, &OPENCODE, &COPILOT], permissions::BEYOND_CODEX),
        (&[&CLAUDE, &GEMINI], permissions::ALLOWING),
        (EVERY_CLIENT, policy::SCENARIOS),
        (&[&CLAUDE], policy::IN_CLAUDE),
        (EVERY_CLIENT, questions::SCENARIOS),
        (&[&OPENCODE], questions::IN_OPENCODE),
        (&[&GEMINI], questions::IN_GEMINI),
        (&[&CODEX], questions::IN_CODEX),
        (&[&CLAUDE, &GEMINI], questions::BELOW_THE_ROOT),
        (EVERY_CLIENT, harness_keys::SCENARIOS),
        (&[&CLAUDE], levels::BESIDE_A_TEAM),
        (EVERY_CLIENT, levels::SCENARIOS),
    ];
    let mut all = Vec::new();
    for (clients, scenarios) in groups {
        for client in clients {
            all.extend(scenarios.iter().map(|&(name, run)| Scenario { client, name, run }));
        }
    }
    all.sort_by_key(|scenario| scenario.client.name);
    all
}

impl fmt::Display for Scenario {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.client.name, self.name)
    }
}
