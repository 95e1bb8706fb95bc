//! Every problem of a project, even of one in which `check` stops at the first errors.

use std::collections::BTreeSet;

use taskflow_install::Change;
use taskflow_schema::{DefinitionId, Diagnostic};

use crate::{Error, Project, Workspace};

/// Every problem of a project, and its drift.
#[derive(Debug, Clone)]
pub struct Health {
    /// The errors and warnings.
    pub problems: Vec<Diagnostic>,
    /// What `install` would change. Empty if the project has an error, because the drift is then
    /// unknown.
    pub drift: Vec<Change>,
    /// The definitions that the installed files do not have as they are saved. `None` if the
    /// project has an error.
    pub outdated: Option<BTreeSet<DefinitionId>>,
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
            Ok(Ok(check)) => {
                let outdated = Some(self.outdated(&check.drift));
                return Health { problems: check.warnings, drift: check.drift, outdated };
            }
            Ok(Err(error)) => error.diagnostics(),
            Err(error) => error.diagnostics(),
        };
        problems.extend(self.registry().analyze(&self.project.selection()));
        self.project.drop_accepted(&mut problems);
        Health { problems, drift: Vec::new(), outdated: None }
    }

    /// The owners and authors of `drift`, with the bundles and flows that hold one of them.
    fn outdated(&self, drift: &[Change]) -> BTreeSet<DefinitionId> {
        let (registry, mut outdated) = (self.registry(), BTreeSet::new());
        if drift.is_empty() {
            return outdated;
        }
        let users = registry.users();
        let mut found: Vec<_> =
            drift.iter().flat_map(|it| it.owner.iter().chain(it.authors())).collect();
        while let Some(id) = found.pop() {
            if registry.entry(id).is_some() && outdated.insert(id.clone()) {
                let holders = users.get(id).into_iter().flatten();
                found.extend(holders.filter(|user| !matches!(user, DefinitionId::Agent(_))));
            }
        }
        outdated
    }

    /// Whether the config's `accept` covers `warning`.
    pub fn accepts(&self, warning: &Diagnostic) -> bool {
        self.project.drop_accepted(&mut vec![warning.clone()]).contains(&true)
    }
}
