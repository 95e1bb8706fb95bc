//! Changes a project's config and definitions, and installs the result, as one transaction.

use camino::Utf8Path;
use serde::Serialize;
use taskflow_fs::{File, Lock, Root, Transaction};
use taskflow_install::{Action, Change};
use taskflow_schema::{Code, Diagnostic, ProjectPath};

use crate::config_file::ConfigFile;
use crate::editing::exists;
use crate::packs::skips;
use crate::{Error, Project, install_list, model_limits, personal, undo_log};

/// Changes a project. Each operation waits for other writers, reads the project afresh, and then
/// writes everything or nothing.
#[derive(Debug, Clone)]
pub struct Editor {
    pub(crate) root: Root,
    pub(crate) force: bool,
    pub(crate) dry_run: bool,
    pub(crate) is_for_model: bool,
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

/// The writes of an operation, and the report of them.
#[derive(Default)]
pub(crate) struct Staged {
    pub(crate) transaction: Transaction,
    pub(crate) outcome: Outcome,
    /// Whether `install` can finish the writes after a kill. Otherwise they get an undo log.
    pub(crate) is_resumable: bool,
    /// Whether the operation must be staged again once these writes are done.
    pub(crate) is_personal_pass: bool,
    /// The files that will hold something personal, if the run covers personal definitions.
    pub(crate) personal_files: Option<Vec<ProjectPath>>,
}

impl Editor {
    /// An editor of the project in `root`, a folder that must exist but need not be a project yet.
    pub fn open(root: impl AsRef<Utf8Path>) -> Result<Self, Error> {
        Ok(Root::open(root)?.into())
    }

    /// Whether to overwrite a file that is in the way or was edited by hand. A copy is saved first.
    #[must_use]
    pub fn force(self, force: bool) -> Self {
        Self { force, ..self }
    }

    /// Whether only to report what would be done.
    #[must_use]
    pub fn dry_run(self, dry_run: bool) -> Self {
        Self { dry_run, ..self }
    }

    /// Makes [`edit`](Self::edit) and [`install`](Self::install) refuse what would widen a model's
    /// own powers: a looser gate, or a new or changed hook, server, permission or executable.
    #[must_use]
    pub fn for_model(self) -> Self {
        Self { is_for_model: true, ..self }
    }

    /// Adds `items` to the config's `install` list, and brings the installed files up to date.
    pub fn install(&self, items: &[&str]) -> Result<Outcome, Error> {
        self.transact(|staged| {
            let mut file = ConfigFile::require(&self.root)?;
            let mut project = Project::load(&self.root, &file)?;
            staged.outcome.warnings.extend(install_list::add(&mut project, &mut file, items)?);
            staged.outcome.hints = install_list::hints_about_unused(&project);
            self.reconcile(&project, file, staged)?;
            match self.is_for_model {
                true => model_limits::check_install(&project, staged, items),
                false => Ok(()),
            }
        })
    }

    /// Removes `items` from the config's `install` list, and brings the installed files up to date.
    pub fn uninstall(&self, items: &[&str]) -> Result<Outcome, Error> {
        self.transact(|staged| {
            let mut file = ConfigFile::require(&self.root)?;
            let project = self.remove_from_config(items, &mut file, staged)?;
            self.reconcile(&project, file, staged)
        })
    }

    /// Removes `items` from the config `file`, and returns the project as it then is.
    pub(crate) fn remove_from_config(
        &self,
        items: &[&str],
        file: &mut ConfigFile,
        staged: &mut Staged,
    ) -> Result<Project, Error> {
        // The entries are removed before the project is loaded, so that one whose definition is
        // gone can still be removed.
        let unlisted = install_list::remove(file, items)?;
        let mut project = Project::load(&self.root, file)?;
        let skipped = skips::add_named(&mut project, file, items)?;
        for name in unlisted.into_iter().filter(|name| !skipped.contains(name)) {
            staged.outcome.warnings.push(install_list::explain_unlisted(&project, name)?);
        }
        Ok(project)
    }

    /// Empties the config's `install` list, skips what its packs install, and removes all that
    /// taskflow created outside `.taskflow/`.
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

    /// Takes the project's lock, and commits the writes that `stage` makes. `stage` may be called
    /// twice.
    pub(crate) fn transact(
        &self,
        mut stage: impl FnMut(&mut Staged) -> Result<(), Error>,
    ) -> Result<Outcome, Error> {
        if self.dry_run {
            return Lock::of(&self.root).read(|| {
                let mut staged = Staged::default();
                stage(&mut staged)?;
                Ok(Outcome { dry_run: true, ..staged.outcome })
            });
        }
        let mut earlier = Outcome::default();
        loop {
            let (outcome, is_last) = self.run_transaction(&mut stage)?;
            earlier.changes.extend(outcome.changes);
            earlier.warnings.retain(|warning| !outcome.warnings.contains(warning));
            earlier.warnings.splice(..0, outcome.warnings);
            if is_last {
                return Ok(Outcome { hints: outcome.hints, ..earlier });
            }
        }
    }

    /// Runs one transaction, and says whether the operation is then done.
    fn run_transaction(
        &self,
        stage: &mut impl FnMut(&mut Staged) -> Result<(), Error>,
    ) -> Result<(Outcome, bool), Error> {
        let mut has_personal_files = false;
        let turn = Lock::of(&self.root).write(|| {
            // A killed run's writes are undone in a transaction of their own, since `stage` reads
            // the disk.
            if let Some((undo, notice)) = undo_log::recovery(&self.root)? {
                let outcome = Outcome { warnings: Vec::from_iter(notice), ..Outcome::default() };
                return Ok::<_, Error>((undo, (outcome, false)));
            }
            let mut staged = Staged::default();
            stage(&mut staged)?;
            if !staged.is_resumable {
                staged.transaction = undo_log::with_undo_log(&self.root, staged.transaction)?;
            }
            // Git must ignore a personal file from before it is written until after it is removed.
            if let Some(coming) = &staged.personal_files {
                personal::keep_from_git(&self.root, coming)?;
                has_personal_files = true;
            }
            Ok((staged.transaction, (staged.outcome, !staged.is_personal_pass)))
        });
        if !has_personal_files {
            return turn;
        }
        let tidied = Lock::of(&self.root).read(|| personal::keep_from_git(&self.root, &[]));
        let (mut outcome, is_last) = turn?;
        tidied?;
        if !outcome.changes.is_empty() {
            outcome.warnings.retain(|warning| warning.code != Code::GitVisible);
            outcome.warnings.extend(personal::exposed_files(&self.root)?);
        }
        Ok((outcome, is_last))
    }

    /// Stages a new file of the user's. It is an error if `path` exists.
    pub(crate) fn create(
        &self,
        path: ProjectPath,
        file: File,
        staged: &mut Staged,
    ) -> Result<(), Error> {
        let resolved = self.root.reader().resolve(&path)?;
        if resolved.exists() {
            return Err(exists(&path).into());
        }
        staged.transaction.write(resolved.path().clone(), None, file);
        staged.outcome.changes.push(Change::new(Action::Create, path));
        Ok(())
    }
}

impl From<Root> for Editor {
    fn from(root: Root) -> Self {
        Self { root, force: false, dry_run: false, is_for_model: false }
    }
}
