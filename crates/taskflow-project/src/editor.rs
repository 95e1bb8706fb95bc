//! Changes a project's config and definitions, and installs the result, as one transaction.

use camino::Utf8Path;
use taskflow_fs::{File, Lock, Root};
use taskflow_install::{Action, Change, Policy};
use taskflow_schema::{HarnessSet, ProjectPath};

use crate::config_file::ConfigFile;
use crate::editing::exists;
use crate::packs::skips;
use crate::staging::{self, Stage, Staged};
use crate::{Error, Outcome, Project, install_list, model_limits, undo_log};

/// Changes a project. Each operation waits for other writers, reads the project afresh, and then
/// writes everything or nothing.
#[derive(Debug, Clone)]
pub struct Editor {
    pub(crate) root: Root,
    pub(crate) force: bool,
    pub(crate) dry_run: bool,
    pub(crate) is_for_model: bool,
    pub(crate) imports_ignored: bool,
}

/// What to change about the config's `install` and `harnesses`. The default changes nothing.
#[derive(Debug, Clone, Default)]
pub struct Choice<'a> {
    /// The definitions to add to `install`.
    pub install: Vec<&'a str>,
    /// The definitions to remove from `install`.
    pub uninstall: Vec<&'a str>,
    /// The harnesses to install for.
    pub harnesses: Option<HarnessSet>,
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
    /// own powers: a changed config, a looser gate, or a new or changed hook, server, permission
    /// or executable.
    #[must_use]
    pub fn for_model(self) -> Self {
        Self { is_for_model: true, ..self }
    }

    /// Adds `items` to the config's `install` list, and brings the installed files up to date.
    pub fn install(&self, items: &[&str]) -> Result<Outcome, Error> {
        self.transact(&mut |staged| {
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
        self.choose(&Choice { uninstall: items.to_vec(), ..Choice::default() })
    }

    /// Sets the harnesses, uninstalls and installs, all in one transaction.
    pub fn choose(&self, choice: &Choice<'_>) -> Result<Outcome, Error> {
        let Choice { install, uninstall, harnesses } = choice;
        self.transact(&mut |staged| {
            let (mut file, warnings) =
                (ConfigFile::require(&self.root)?, &mut staged.outcome.warnings);
            if let Some(harnesses) = harnesses.filter(|new| *new != file.config().harnesses) {
                file.set_harnesses(harnesses)?;
            }
            // The entries are removed before the project is loaded, so that one whose definition is
            // gone can still be removed.
            let unlisted = install_list::remove(&mut file, uninstall)?;
            let mut project = Project::load(&self.root, &file)?;
            let skipped = skips::add_named(&mut project, &mut file, uninstall)?;
            for name in unlisted.into_iter().filter(|name| !skipped.contains(name)) {
                warnings.push(install_list::explain_unlisted(&project, name)?);
            }
            warnings.extend(install_list::add(&mut project, &mut file, install)?);
            self.reconcile(&project, file, staged)
        })
    }

    /// Empties the config's `install` list, skips what its packs install, and removes all that
    /// taskflow created outside `.taskflow/`.
    pub fn uninstall_all(&self) -> Result<Outcome, Error> {
        self.transact(&mut |staged| {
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
    pub(crate) fn transact(&self, stage: Stage<'_>) -> Result<Outcome, Error> {
        if self.dry_run {
            return Lock::of(&self.root).read(|| {
                let mut staged = Staged::default();
                stage(&mut staged)?;
                Ok(Outcome { dry_run: true, ..staged.outcome })
            });
        }
        let mut earlier = Outcome::default();
        loop {
            let (outcome, is_last) =
                staging::commit(&self.root, &mut |staged| self.stage_or_recover(stage, staged))?;
            earlier.changes.extend(outcome.changes);
            earlier.warnings.retain(|warning| !outcome.warnings.contains(warning));
            earlier.warnings.splice(..0, outcome.warnings);
            if is_last {
                return Ok(Outcome { hints: outcome.hints, ..earlier });
            }
        }
    }

    /// Stages the operation, unless a killed run's writes must be undone first. That takes a
    /// transaction of its own, since `stage` reads the disk.
    fn stage_or_recover(&self, stage: Stage<'_>, staged: &mut Staged) -> Result<(), Error> {
        if let Some((undo, notice)) = undo_log::recovery(&self.root)? {
            (staged.transaction, staged.is_resumable, staged.needs_another_pass) =
                (undo, true, true);
            staged.outcome.warnings.extend(notice);
            return Ok(());
        }
        stage(staged)
    }

    /// Stages the config `file`, and all that brings the disk in line with `project`.
    pub(crate) fn reconcile(
        &self,
        project: &Project,
        file: ConfigFile,
        staged: &mut Staged,
    ) -> Result<(), Error> {
        let plan = project.whole_plan(if self.force { Policy::Force } else { Policy::Refuse })?;
        plan.stage(Some(file), self.dry_run, staged)?;
        if let Some(own) = plan.own.as_ref().filter(|_| !staged.needs_another_pass) {
            staged.outcome.warnings.extend(project.warnings_with(
                own,
                &project.ignored_outputs(own),
                &[],
            ));
        }
        Ok(())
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
        Self { root, force: false, dry_run: false, is_for_model: false, imports_ignored: false }
    }
}
