//! How a clone is set up for tasks, for someone who looks for a fault.

use serde::Serialize;
use taskflow_git::Repository;
use taskflow_schema::{BranchName, Code, Diagnostic, LandMode, secrets};

use crate::error::TaskError;
use crate::store::Store;
use crate::tasks::Tasks;

/// What [`Tasks::setup`] finds. It reaches no remote.
#[derive(Debug, Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Setup {
    /// The branch that tasks start from and land on. Outside git, there is none.
    pub base: Option<BranchName>,
    /// How work arrives there.
    pub land: Option<LandMode>,
    /// The remote through which tasks are shared, with any credential masked.
    pub task_remote: Option<String>,
    /// How many tasks have events that are yet to go there. `None` before the first sync.
    pub unsent: Option<usize>,
    /// What keeps tasks from landing, or from being shared.
    pub faults: Vec<Diagnostic>,
}

impl Tasks<'_> {
    /// Why git cannot be used for branches here, such as that it is too old. Outside git, nothing.
    pub fn git_fault(&self) -> Option<Diagnostic> {
        let fault = Repository::around(self.root.path())?.require_usable().err()?;
        TaskError::from(fault).diagnostics().pop()
    }

    /// How this clone lands and shares tasks. It writes nothing.
    pub fn setup(&self) -> Setup {
        let (store, remote) = (Store::open(self.root, self.rules), &self.rules.config.task_remote);
        let remote = remote.as_deref().filter(|name| !name.is_empty());
        let mut setup = Setup { task_remote: remote.map(secrets::mask_remote), ..Setup::default() };
        let Ok(Some(git)) = store.git() else { return setup };
        (setup.land, setup.unsent) = (Some(git.mode()), store.unsent());
        match git.base() {
            Ok((base, _)) => setup.base = Some(base.clone()),
            Err(fault) => setup.faults.extend(fault.diagnostics()),
        }
        if let Some(name) = remote.filter(|name| !git.branches.may_be_remote(name)) {
            let fault =
                Diagnostic::error(Code::NoRemote, format!("this clone has no remote `{name}`"));
            let help = format!("Add it with `git remote add {name} URL`, or correct `taskRemote`.");
            setup.faults.push(fault.help(help));
        }
        setup
    }
}
