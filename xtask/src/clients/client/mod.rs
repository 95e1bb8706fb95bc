//! The pinned clients, and how each is pointed at the scripted model.

mod claude;

use anyhow::Result;
use camino::Utf8Path;

pub(super) use self::claude::CLAUDE;
use super::model::Dialect;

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

pub(super) type Variables = Vec<(&'static str, String)>;
