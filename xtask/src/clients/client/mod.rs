//! The pinned clients: how each is pointed at the scripted model, and how it is driven.

mod claude;
mod codex;
mod copilot;
mod gemini;
mod opencode;

use anyhow::Result;
use camino::Utf8Path;

pub(super) use self::claude::CLAUDE;
pub(super) use self::codex::CODEX;
pub(super) use self::copilot::COPILOT;
pub(super) use self::gemini::GEMINI;
pub(super) use self::opencode::OPENCODE;
use super::model::{Dialect, Reply};

pub(super) struct Client {
    /// The harness's name in taskflow's config.
    pub(super) name: &'static str,
    pub(super) package: &'static str,
    pub(super) version: &'static str,
    /// Its path below `node_modules`, with `ARCH` for the processor.
    pub(super) executable: &'static str,
    pub(super) needs: Option<Need>,
    pub(super) dialect: Dialect,
    /// Writes what a person who trusts the project would have in their home, and gives the
    /// variables that make the client use the scripted model and nothing else.
    pub(super) configure: fn(&Places<'_>) -> Result<Variables>,
    /// The arguments for one turn in which the model's calls need no consent.
    pub(super) unattended: &'static [&'static str],
    /// A person starts an agent.
    pub(super) start: fn(agent: &str, argument: &str) -> Turn,
    /// The model runs a shell command.
    pub(super) shell: fn(command: &str) -> Reply,
    /// The model hands a job to a subagent, and waits for it.
    pub(super) delegate: fn(subagent: &str, prompt: &str) -> Vec<Reply>,
}

/// A program that a client cannot run without.
#[derive(Clone, Copy)]
pub(super) enum Need {
    RecentNode,
    Ripgrep,
}

pub(super) struct Places<'a> {
    pub(super) home: &'a Utf8Path,
    pub(super) project: &'a Utf8Path,
}

/// The client's arguments after the `unattended` ones, and the model's replies.
pub(super) type Turn = (Vec<String>, Vec<Reply>);

pub(super) type Variables = Vec<(&'static str, String)>;
