//! What every decision of a plan may look at.

use std::collections::BTreeSet;

use taskflow_fs::Reader;

use super::Originals;
use super::originals::Replacements;
use crate::Wanted;
use crate::manifest::Made;

/// What a plan does about a file or entry of the user's that stands where taskflow wants its own.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Policy {
    /// Reports a conflict.
    #[default]
    Refuse,
    /// Saves a copy and overwrites them.
    Force,
}

/// What every decision needs to know.
pub(super) struct Context<'a> {
    pub(super) reader: Reader<'a>,
    pub(super) wanted: &'a Wanted,
    pub(super) policy: Policy,
    /// Set for the plan of an import, which only records.
    pub(super) originals: Option<&'a Originals>,
    /// What the manifest and the journal say that taskflow made.
    pub(super) made: BTreeSet<Made>,
    pub(super) replacements: Replacements<'a>,
}
