//! What every decision of a plan may look at, and what the decisions add up to.

use std::collections::BTreeSet;

use taskflow_fs::{Reader, Transaction};
use taskflow_schema::{Code, Diagnostic, ProjectPath};

use super::backups::Backups;
use super::originals::Replacements;
use super::{Change, Originals};
use crate::Wanted;
use crate::manifest::{Made, Manifest};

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

/// The size of the largest installed file that is read, and so of the largest that is written.
pub(super) const MAX_FILE_BYTES: u64 = taskflow_schema::limits::SUPPORTING_FILE_BYTES;

/// What the decisions add up to.
#[derive(Default)]
pub(super) struct Draft {
    pub(super) changes: Vec<Change>,
    pub(super) problems: Vec<Diagnostic>,
    pub(super) manifest: Manifest,
    /// The real paths of the files that the new manifest lists.
    pub(super) held: Vec<ProjectPath>,
    /// Each file that holds or held a hook of taskflow's, with the text that it will have.
    pub(super) hook_files: Vec<(ProjectPath, String)>,
    /// The originals that stay in place though their definitions no longer want them.
    pub(super) kept_originals: Vec<String>,
    /// The folders that a removed original may leave empty.
    pub(super) vacated: BTreeSet<ProjectPath>,
    // In the order of writing: a hook's script exists before the hook does, and until it does not.
    pub(super) backups: Backups,
    pub(super) files: Transaction,
    pub(super) shared_files: Transaction,
    pub(super) removals: Transaction,
}

impl Draft {
    /// A file of hooks that will go on naming `script`, and not just a longer name that starts so.
    pub(super) fn still_names(&self, script: &ProjectPath) -> Option<&ProjectPath> {
        let goes_on =
            |rest: &str| rest.starts_with(|c: char| c.is_alphanumeric() || "._-/".contains(c));
        let names = |text: &str| text.split(script.as_str()).skip(1).any(|rest| !goes_on(rest));
        self.hook_files.iter().find(|(_, text)| names(text)).map(|(path, _)| path)
    }
}

/// Refuses to write a file that the next run would refuse to read.
pub(super) fn check_size(path: &ProjectPath, bytes: usize) -> Result<(), Diagnostic> {
    if bytes as u64 <= MAX_FILE_BYTES {
        return Ok(());
    }
    let message = format!("`{path}` would be over the limit of {} MiB", MAX_FILE_BYTES >> 20);
    Err(Diagnostic::error(Code::Limit, message)
        .help("Put less text into the definitions behind it."))
}
