//! Every problem of a project, even of one in which `check` stops at the first errors.

use taskflow_install::Change;
use taskflow_schema::Diagnostic;

use crate::{Error, Project, Workspace};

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
        self.health_of(self.to_project().as_ref())
    }

    /// Like [`health`](Self::health), from the result of [`to_project`](Self::to_project).
    pub fn health_of(&self, project: Result<&Project, &Error>) -> Health {
        let mut problems = match project.map(Project::check) {
            Ok(Ok(check)) => return Health { problems: check.warnings, drift: check.drift },
            Ok(Err(error)) => error.diagnostics(),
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
