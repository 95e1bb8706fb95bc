//! The CI gate: what is odd in the definitions, and where the disk has drifted from them.

use std::fmt;

use serde::Serialize;
use taskflow_fs::{Lock, Resolved, Root};
use taskflow_install::{Action, Change};
use taskflow_schema::Diagnostic;

use crate::config_file::ConfigFile;
use crate::{Error, Project};

/// The result of checking a project.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Check {
    /// What `install` would change, or be stopped by, apart from absent files that git ignores.
    pub drift: Vec<Change>,
    /// What is allowed, but probably not meant.
    pub warnings: Vec<Diagnostic>,
    /// The version of taskflow that last installed, if there is drift and it is not this version.
    pub installed_by: Option<String>,
}

impl Check {
    /// Whether `install` would do nothing. There may still be warnings.
    pub fn is_clean(&self) -> bool {
        self.drift.is_empty()
    }
}

/// Each difference on a line, with the diff of what is there but differs.
impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.drift.iter().try_for_each(|change| {
            let differs = matches!(change.action, Action::Update | Action::Conflict);
            write!(f, "{change}\n{}", differs.then(|| change.diff()).flatten().unwrap_or_default())
        })
    }
}

impl Project {
    /// Compares the installed files, read afresh, with the definitions. It writes nothing.
    pub fn check(&self) -> Result<Check, Error> {
        Lock::of(&self.root).read(|| self.compare())
    }

    /// Opens the project in `root` and checks it, with no other process's run in between.
    pub fn open_and_check(root: &Root) -> Result<Check, Error> {
        Lock::of(root).read(|| {
            let project = Self::load(root, &ConfigFile::require(root)?)?;
            let check = project.compare();
            root.threads().discard(project);
            check
        })
    }

    fn compare(&self) -> Result<Check, Error> {
        let plans = self.whole_plan(taskflow_install::Policy::Refuse)?;
        let (mut drift, personal) = (plans.changes.clone(), plans.personal_warnings());
        let Some(plan) = &plans.own else {
            return Ok(Check { warnings: personal.collect(), drift, installed_by: None });
        };
        // No commit could give a clone these files, so it is not out of date for lacking them.
        let (ignored, reader) = (self.ignored_outputs(plan), self.root.reader());
        drift.retain(|change| {
            let is_uncommitted = |file: Resolved| !file.exists() && ignored.contains(file.path());
            change.action != Action::Restore
                || !reader.resolve(&change.path).is_ok_and(is_uncommitted)
        });
        let installed_by = plan
            .written_by_other_version()
            .filter(|_| !plan.is_empty() && !drift.is_empty())
            .map(str::to_owned);
        let damaged = self.tasks().damaged_files().unwrap_or_else(|error| {
            error.diagnostics().into_iter().map(Diagnostic::into_warning).collect()
        });
        let mut warnings = self.warnings_with(plan, &ignored, &damaged);
        warnings.extend(personal);
        Ok(Check { warnings, drift, installed_by })
    }
}
