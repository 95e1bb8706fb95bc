//! All that one run would change: a project's own plan, and that of the personal definitions in it.

use taskflow_install::{Action, Change, Plan, Policy};
use taskflow_schema::Level;
use taskflow_schema::{Diagnostic, ProjectPath};

use crate::config_file::{self, ConfigFile};
use crate::editor::Staged;
use crate::personal::PersonalPlan;
use crate::{Editor, Error, Project};

/// `install` applies these, and `check` reports them.
pub(crate) struct Plans {
    /// The team's or the global plan, unless the run is for the personal definitions alone.
    pub(crate) own: Option<Plan>,
    pub(crate) personal: Option<PersonalPlan>,
}

impl Project {
    pub(crate) fn plans(&self, policy: Policy) -> Result<Plans, Error> {
        if self.root.level() == Level::Personal {
            return Ok(Plans {
                own: None,
                personal: Some(self.personal_plan(&self.team()?, policy)?),
            });
        }
        let own = Some(self.plan_with(policy)?);
        // Overwriting a personal file is for `--personal --force` to ask.
        let personal =
            self.personal()?.map(|personal| personal.personal_plan(self, Policy::Refuse));
        Ok(Plans { own, personal: personal.transpose()? })
    }
}

impl Plans {
    pub(crate) fn changes(&self) -> Vec<Change> {
        let own = self.own.iter().flat_map(Plan::changes).map(|change| {
            if !self.is_vacated(&change.path) {
                return change.clone();
            }
            // What stands in the way now will be gone by then.
            let mut created = Change::new(Action::Create, change.path.clone());
            (created.entry, created.owner) = (change.entry.clone(), change.owner.clone());
            created
        });
        self.personal_changes().chain(own).collect()
    }

    pub(crate) fn personal_warnings(&self) -> impl Iterator<Item = Diagnostic> {
        self.personal.iter().flat_map(|personal| personal.warnings.iter().cloned())
    }

    fn personal_changes(&self) -> impl Iterator<Item = Change> {
        self.personal.iter().flat_map(|personal| personal.changes.iter().cloned())
    }

    fn is_vacated(&self, path: &ProjectPath) -> bool {
        self.personal.as_ref().is_some_and(|personal| personal.vacated.contains(path))
    }
}

impl Editor {
    /// The config goes first: after a kill, a plain `install` then finishes the same job.
    pub(crate) fn reconcile(
        &self,
        project: &Project,
        file: ConfigFile,
        staged: &mut Staged,
    ) -> Result<(), Error> {
        let plans = project.plans(if self.force { Policy::Force } else { Policy::Refuse })?;
        let changes = plans.changes();
        let conflicts = changes.iter().filter(|change| change.action == Action::Conflict);
        let conflicts: Vec<_> = conflicts.cloned().collect();
        if !conflicts.is_empty() {
            return Err(Error::Conflicts(conflicts));
        }

        staged.is_resumable = true;
        if let Some(personal) = &plans.personal {
            // A file changes hands in two passes, since the team's plan must find it gone.
            let mut own = plans.own.iter().flat_map(Plan::changes);
            if !self.dry_run && own.any(|change| plans.is_vacated(&change.path)) {
                staged.is_personal_pass = true;
            }
            if plans.own.is_some() {
                config_file::ignore_itself(&self.root, &mut staged.transaction)?;
            }
            staged.personal_files = Some(personal.plan.held().to_vec());
        }
        staged.outcome.changes.extend(file.save(&self.root, &mut staged.transaction)?);
        if let Some(personal) = &plans.personal {
            staged.transaction.append(personal.plan.transaction()?.clone());
        }
        staged.outcome.warnings.extend(plans.personal_warnings());
        if staged.is_personal_pass {
            staged.outcome.changes.extend(plans.personal_changes());
            return Ok(());
        }
        if let Some(plan) = &plans.own {
            if !self.dry_run {
                staged.transaction.append(plan.transaction()?.clone());
            }
            staged.outcome.warnings.extend(project.warnings(plan));
        }
        staged.outcome.changes.extend(changes);
        Ok(())
    }
}
