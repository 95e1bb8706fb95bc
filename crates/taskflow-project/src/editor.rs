//! Changes a project's config and definitions, and installs the result, as one transaction.

use camino::Utf8Path;
use serde::Serialize;
use taskflow_fs::{File, Root, Transaction};
use taskflow_install::{Action, Change, Policy};
use taskflow_schema::{Diagnostic, HarnessSet, ProjectPath, Value};

use crate::config_file::ConfigFile;
use crate::{Error, Project, items};

/// Changes a project. Each operation waits for other writers, reads the project afresh, and then
/// writes everything or nothing.
#[derive(Debug, Clone)]
pub struct Editor {
    pub(crate) root: Root,
    force: bool,
    pub(crate) dry_run: bool,
}

/// How to start a project.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Init {
    /// The harnesses to install for. `None` keeps what the config has, or the default.
    pub harnesses: Option<HarnessSet>,
    /// Whether to leave the default flow out.
    pub bare: bool,
}

/// What an operation did, or in a dry run would do.
#[derive(Debug, Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Outcome {
    /// Whether nothing was written.
    pub dry_run: bool,
    /// The changes.
    pub changes: Vec<Change>,
    /// What the user should know.
    pub warnings: Vec<Diagnostic>,
}

/// The writes of an operation, and its account of them.
#[derive(Default)]
pub(crate) struct Staged {
    pub(crate) transaction: Transaction,
    pub(crate) outcome: Outcome,
}

impl Editor {
    /// An editor of the project in `root`, a folder that must exist but need not be a project yet.
    pub fn open(root: impl AsRef<Utf8Path>) -> Result<Self, Error> {
        Ok(Root::open(root)?.into())
    }

    /// Whether to overwrite, after saving a copy, what is in the way or was edited by hand.
    #[must_use]
    pub fn force(self, force: bool) -> Self {
        Self { force, ..self }
    }

    /// Whether only to report what would be done.
    #[must_use]
    pub fn dry_run(self, dry_run: bool) -> Self {
        Self { dry_run, ..self }
    }

    /// Writes the config and installs the default flow. A config that installs something keeps its list.
    pub fn init(&self, init: &Init) -> Result<Outcome, Error> {
        self.transact(|staged| {
            let mut file = ConfigFile::read_or_start(&self.root)?;
            let harnesses = init.harnesses.or(file.is_new().then_some(file.config().harnesses));
            let add_default = !init.bare && file.config().install.is_empty();
            file.edit(|json| {
                harnesses
                    .iter()
                    .try_for_each(|harnesses| json.set(&[], "harnesses", &Value::of(harnesses)))?;
                if add_default { json.push(&["install"], &"flow:default".into()) } else { Ok(()) }
            })?;
            let project = Project::load(&self.root, &file)?;
            self.reconcile(&project, file, staged)
        })
    }

    /// Adds `items` to the config, and brings the disk in line with it.
    pub fn install(&self, items: &[&str]) -> Result<Outcome, Error> {
        self.transact(|staged| {
            let mut file = ConfigFile::require(&self.root)?;
            let mut project = Project::load(&self.root, &file)?;
            staged.outcome.warnings.extend(items::add(&mut project, &mut file, items)?);
            self.reconcile(&project, file, staged)
        })
    }

    /// Removes `items` from the config, and brings the disk in line with it.
    pub fn uninstall(&self, items: &[&str]) -> Result<Outcome, Error> {
        self.transact(|staged| {
            let mut file = ConfigFile::require(&self.root)?;
            // Before loading, so that an item whose definition is gone can still be removed.
            let unlisted = items::remove(&mut file, items)?;
            let project = Project::load(&self.root, &file)?;
            for name in unlisted {
                staged.outcome.warnings.push(items::explain_unlisted(&project, name)?);
            }
            self.reconcile(&project, file, staged)
        })
    }

    /// Empties the config's list, and removes all that taskflow created outside `.taskflow/`.
    pub fn uninstall_all(&self) -> Result<Outcome, Error> {
        self.transact(|staged| {
            let mut file = ConfigFile::require(&self.root)?;
            file.edit(|json| {
                json.retain(&["install"], |_| false);
                Ok(())
            })?;
            let project = Project::load(&self.root, &file)?;
            self.reconcile(&project, file, staged)
        })
    }

    pub(crate) fn transact(
        &self,
        mut stage: impl FnMut(&mut Staged) -> Result<(), Error>,
    ) -> Result<Outcome, Error> {
        let mut prepare = || {
            let mut staged = Staged::default();
            stage(&mut staged)?;
            Ok((staged.transaction, Outcome { dry_run: self.dry_run, ..staged.outcome }))
        };
        if self.dry_run {
            prepare().map(|(_, outcome)| outcome)
        } else {
            self.root.exclusively(prepare)
        }
    }

    /// The config goes first: after a kill, a plain `install` then finishes the same job.
    pub(crate) fn reconcile(
        &self,
        project: &Project,
        file: ConfigFile,
        staged: &mut Staged,
    ) -> Result<(), Error> {
        staged.outcome.changes.extend(file.save(&self.root, &mut staged.transaction)?);
        let plan = project.plan_with(if self.force { Policy::Force } else { Policy::Refuse })?;
        staged.transaction.append(plan.transaction()?.clone());
        staged.outcome.changes.extend_from_slice(plan.changes());
        staged.outcome.warnings.extend(project.warnings(&plan));
        Ok(())
    }

    /// Stages a new file of the user's, which never replaces one.
    pub(crate) fn create(
        &self,
        path: ProjectPath,
        file: File,
        staged: &mut Staged,
    ) -> Result<(), Error> {
        let resolved = self.root.reader().resolve(&path)?;
        if resolved.exists() {
            return Err(Diagnostic::error("exists", format!("`{path}` exists already"))
                .help("Edit it, or move it out of the way.")
                .into());
        }
        staged.transaction.write(resolved.path().clone(), None, file);
        staged.outcome.changes.push(Change::new(Action::Create, path));
        Ok(())
    }
}

impl From<Root> for Editor {
    fn from(root: Root) -> Self {
        Self { root, force: false, dry_run: false }
    }
}
