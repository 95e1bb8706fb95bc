//! A project's problems, and the changes that an install would make.

use serde::Serialize;
use taskflow_project::install::{self, Action, Digest};
use taskflow_project::{Error, Health, Outcome};
use taskflow_schema::{DefinitionId, Diagnostic, ProjectPath, Value};

use crate::Masked;

/// How much of a plan is sent as diffs. Later changes are listed by name.
const MAX_DIFF_BYTES: usize = 2 << 20;

/// Problems and changes, with secrets masked.
#[derive(Debug, Default, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
pub struct Report {
    problems: Vec<Masked<Diagnostic>>,
    changes: Vec<Change>,
    /// The definitions that are saved, and not yet installed as they are. Absent if that is unknown.
    #[serde(skip_serializing_if = "Option::is_none")]
    outdated: Option<Vec<DefinitionId>>,
}

/// What an install would do, or the conflicts that would stop it.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
pub struct Plan {
    /// Two plans have the same one only if they make the same changes, masked values included.
    pub fingerprint: String,
    #[serde(flatten)]
    report: Report,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
pub(crate) struct Change {
    action: Action,
    path: ProjectPath,
    entry: Masked<Option<String>>,
    owner: Option<DefinitionId>,
    backup: Option<ProjectPath>,
    conflict: Masked<Option<Diagnostic>>,
    diff: Option<String>,
}

impl Report {
    /// What `check` finds. The changes come without their diffs.
    pub fn of(health: Health) -> Self {
        let outdated = health.outdated.map(Vec::from_iter);
        Self { outdated, ..Self::new(&health.problems, &health.drift, 0) }
    }

    fn new(problems: &[Diagnostic], changes: &[install::Change], diff_bytes: usize) -> Self {
        let problems = problems.iter().map(Masked::new).collect();
        Self { problems, changes: Change::all(changes, diff_bytes), outdated: None }
    }
}

impl Plan {
    /// The plan that a dry run has given.
    pub fn of(dry_run: Result<Outcome, Error>) -> Result<Self, Error> {
        let (problems, changes) = match dry_run {
            Ok(plan) => (plan.warnings, plan.changes),
            Err(Error::Conflicts(conflicts)) => (Vec::new(), conflicts.to_vec()),
            Err(other) => return Err(other),
        };
        let report = Report::new(&problems, &changes, MAX_DIFF_BYTES);
        let wanted: Vec<_> = changes.iter().map(install::Change::wanted_digest).collect();
        let changes = Value::of(&(&report.changes, wanted)).to_string();
        Ok(Self { fingerprint: Digest::of_file(changes.as_bytes()).short(), report })
    }
}

impl Change {
    /// `changes`, each with its diff until the diffs have taken up `diff_bytes`.
    pub(crate) fn all(changes: &[install::Change], mut diff_bytes: usize) -> Vec<Self> {
        let all = changes.iter().map(|change| {
            let diff = (diff_bytes > 0).then(|| change.diff()).flatten();
            diff_bytes = diff_bytes.saturating_sub(diff.as_ref().map_or(0, String::len));
            Self {
                action: change.action,
                path: change.path.clone(),
                entry: Masked::new(&change.entry),
                owner: change.owner.clone(),
                backup: change.backup.clone(),
                conflict: Masked::new(&change.conflict),
                diff,
            }
        });
        all.collect()
    }
}
