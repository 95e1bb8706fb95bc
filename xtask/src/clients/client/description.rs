//! What a test must know of a client.

use anyhow::Result;
use camino::Utf8Path;

use crate::clients::model::{Dialect, Reply};

pub(crate) struct Client {
    /// The harness's name in taskflow's config.
    pub(crate) name: &'static str,
    pub(crate) package: &'static str,
    pub(crate) version: &'static str,
    /// Its path below `node_modules`, with `ARCH` for the processor.
    pub(crate) executable: &'static str,
    pub(crate) needs: Option<Need>,
    pub(crate) dialect: Dialect,
    /// Writes what a person who trusts the project would have in their home, and gives the
    /// variables that make the client use the scripted model and nothing else.
    pub(crate) configure: fn(&Places<'_>) -> Result<Variables>,
    /// The arguments for one turn in which the model's calls need no consent.
    pub(crate) unattended: &'static [&'static str],
    /// A person starts an agent.
    pub(crate) start: fn(agent: &str, argument: &str) -> Turn,
    /// The model runs a shell command.
    pub(crate) shell: fn(command: &str) -> Reply,
    /// The model hands a job to a subagent, and waits for it.
    pub(crate) delegate: fn(subagent: &str, prompt: &str) -> Vec<Reply>,
}

/// A program that a client cannot run without.
#[derive(Clone, Copy)]
pub(crate) enum Need {
    RecentNode,
    Ripgrep,
}

pub(crate) struct Places<'a> {
    pub(crate) home: &'a Utf8Path,
    pub(crate) project: &'a Utf8Path,
}

/// The client's arguments after the `unattended` ones, and the model's replies.
pub(crate) type Turn = (Vec<String>, Vec<Reply>);

pub(crate) type Variables = Vec<(&'static str, String)>;
