//! A project's problems, and the changes that an install would make.

use serde::Serialize;
use taskflow_project::install::{Change, Digest};
use taskflow_project::{Error, Health, Outcome};
use taskflow_schema::{Diagnostic, Value};

use super::masked;

/// How much of a plan is sent as diffs. Later changes are listed by name.
const MAX_DIFF_BYTES: usize = 2 << 20;

/// Problems and changes, with secrets masked.
#[derive(Debug, Default, Serialize)]
pub struct Report {
    problems: Vec<Value>,
    changes: Vec<Value>,
}

impl Report {
    /// What `check` finds. The changes come without their diffs.
    pub fn of(health: Health) -> Self {
        Self::new(&health.problems, &health.drift, 0)
    }

    /// What an install would do, or the conflicts that would stop it.
    pub fn of_plan(plan: Result<Outcome, Error>) -> Result<Self, Error> {
        match plan {
            Ok(plan) => Ok(Self::new(&plan.warnings, &plan.changes, MAX_DIFF_BYTES)),
            Err(Error::Conflicts(conflicts)) => Ok(Self::new(&[], &conflicts, MAX_DIFF_BYTES)),
            Err(other) => Err(other),
        }
    }

    /// Is the same for two reports only if they show the same changes.
    pub fn fingerprint(&self) -> String {
        let changes: String = self.changes.iter().map(Value::to_string).collect();
        Digest::of_file(changes.as_bytes()).short()
    }

    fn new(problems: &[Diagnostic], changes: &[Change], mut diff_bytes: usize) -> Self {
        let changes = changes.iter().map(|change| {
            let diff = (diff_bytes > 0).then(|| change.diff()).flatten();
            diff_bytes = diff_bytes.saturating_sub(diff.as_ref().map_or(0, String::len));
            Value::object([
                ("action", Value::of(&change.action)),
                ("path", change.path.as_str().into()),
                ("entry", masked(&change.entry)),
                ("owner", Value::of(&change.owner)),
                ("backup", Value::of(&change.backup)),
                ("conflict", masked(&change.conflict)),
                ("diff", diff.into()),
            ])
        });
        Self { changes: changes.collect(), problems: problems.iter().map(masked).collect() }
    }
}
