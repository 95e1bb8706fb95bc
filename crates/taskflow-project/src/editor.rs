//! Changes a project's config and definitions, and installs the result, as one transaction.

use camino::Utf8Path;
use serde::Serialize;
use taskflow_fs::{File, Root, Transaction};
use taskflow_install::{Action, Change, Policy};
use taskflow_schema::{Diagnostic, ProjectPath};

use crate::config_file::ConfigFile;
use crate::packs::skips;
use crate::{Error, Project, items, undo_log};

/// Changes a project. Each operation waits for other writers, reads the project afresh, and then
/// writes everything or nothing.
#[derive(Debug, Clone)]
pub struct Editor {
    pub(crate) root: Root,
    force: bool,
    pub(crate) dry_run: bool,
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
    /// What the user may want to do next, in sentences. Unlike a warning, none is a fault.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub hints: Vec<String>,
}

/// The writes of an operation, and its account of them.
#[derive(Default)]
pub(crate) struct Staged {
    pub(crate) transaction: Transaction,
    pub(crate) outcome: Outcome,
    /// Whether `install` can finish the writes after a kill. Otherwise they get an undo log.
    is_resumable: bool,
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

    /// Adds `items` to the config, and brings the disk in line with it.
    pub fn install(&self, items: &[&str]) -> Result<Outcome, Error> {
        self.transact(|staged| {
            let mut file = ConfigFile::require(&self.root)?;
            let mut project = Project::load(&self.root, &file)?;
            staged.outcome.warnings.extend(items::add(&mut project, &mut file, items)?);
            staged.outcome.hints = items::hints_about_unused(&project);
            self.reconcile(&project, file, staged)
        })
    }

    /// Removes `items` from the config, and brings the disk in line with it.
    pub fn uninstall(&self, items: &[&str]) -> Result<Outcome, Error> {
        self.transact(|staged| {
            let mut file = ConfigFile::require(&self.root)?;
            // Before loading, so that an item whose definition is gone can still be removed.
            let unlisted = items::remove(&mut file, items)?;
            let mut project = Project::load(&self.root, &file)?;
            let skipped = skips::add_named(&mut project, &mut file, items)?;
            for name in unlisted.into_iter().filter(|name| !skipped.contains(name)) {
                staged.outcome.warnings.push(items::explain_unlisted(&project, name)?);
            }
            self.reconcile(&project, file, staged)
        })
    }

    /// Empties the config's list, skips what its packs install, and removes all that taskflow
    /// created outside `.taskflow/`.
    pub fn uninstall_all(&self) -> Result<Outcome, Error> {
        self.transact(|staged| {
            let mut file = ConfigFile::require(&self.root)?;
            file.edit(|json| {
                json.retain(&["install"], |_| false);
                Ok(())
            })?;
            let mut project = Project::load(&self.root, &file)?;
            skips::add_all(&mut project, &mut file)?;
            self.reconcile(&project, file, staged)
        })
    }

    /// Runs the writes that `stage` makes, as the only writer. `stage` may be called twice.
    pub(crate) fn transact(
        &self,
        mut stage: impl FnMut(&mut Staged) -> Result<(), Error>,
    ) -> Result<Outcome, Error> {
        if self.dry_run {
            return self.root.while_no_writer(|| {
                let mut staged = Staged::default();
                stage(&mut staged)?;
                Ok(Outcome { dry_run: true, ..staged.outcome })
            });
        }
        let mut notices = Vec::new();
        // What a killed run left is undone in a turn of its own, since `stage` reads the disk.
        loop {
            let turn = self.root.exclusively(|| {
                if let Some((undo, notice)) = undo_log::recovery(&self.root)? {
                    return Ok::<_, Error>((undo, Err(notice)));
                }
                let mut staged = Staged::default();
                stage(&mut staged)?;
                if !staged.is_resumable {
                    staged.transaction = undo_log::guarded(&self.root, staged.transaction)?;
                }
                Ok((staged.transaction, Ok(staged.outcome)))
            })?;
            match turn {
                Ok(mut outcome) => {
                    outcome.warnings.append(&mut notices);
                    return Ok(outcome);
                }
                Err(notice) => notices.extend(notice),
            }
        }
    }

    /// The config goes first: after a kill, a plain `install` then finishes the same job.
    pub(crate) fn reconcile(
        &self,
        project: &Project,
        file: ConfigFile,
        staged: &mut Staged,
    ) -> Result<(), Error> {
        staged.is_resumable = true;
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
