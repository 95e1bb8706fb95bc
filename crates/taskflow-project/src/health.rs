//! Every problem of a project, even of one in which `check` stops at the first errors.

use taskflow_install::Change;
use taskflow_schema::Diagnostic;

use crate::Workspace;

/// Every problem of a project, and its drift.
#[derive(Debug, Clone)]
pub struct Health {
    /// The errors and warnings.
    pub problems: Vec<Diagnostic>,
    /// What `install` would change. Empty if the project has an error, because the drift is then
    /// unknown.
    pub drift: Vec<Change>,
}

impl Workspace {
    /// What `check` finds. If an error stops `check`, the warnings about the definitions that load
    /// are added.
    pub fn health(&self) -> Health {
        let mut problems = match self.to_project().and_then(|project| project.check()) {
            Ok(check) => return Health { problems: check.warnings, drift: check.drift },
            Err(error) => error.diagnostics(),
        };
        problems.extend(self.registry().analyze(&self.project.selection()));
        self.project.drop_accepted(&mut problems);
        Health { problems, drift: Vec::new() }
    }

    /// Whether the config's `accept` covers `warning`.
    pub fn accepts(&self, warning: &Diagnostic) -> bool {
        self.project.drop_accepted(&mut vec![warning.clone()]).contains(&true)
    }
}
