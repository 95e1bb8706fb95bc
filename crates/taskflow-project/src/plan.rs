//! The one install path. `install` applies this plan, and a dry run and `check` report it.

use std::sync::Arc;

use taskflow_fs::Root;
use taskflow_install::{Action, Change, InstallError, Plan, Plans, Policy};
use taskflow_schema::{Diagnostic, Diagnostics, Level};

use crate::config_file::{self, ConfigFile};
use crate::personal::PersonalPlan;
use crate::staging::{self, Staged};
use crate::{Error, Project};

/// All that an install would change, for a project and for the personal definitions in it. Making
/// one writes nothing.
#[derive(Debug, Clone)]
pub(crate) struct ProjectPlan {
    root: Root,
    /// The team's or the global plan, unless the run is for the personal definitions alone.
    pub(crate) own: Option<Plan>,
    personal: Option<PersonalPlan>,
    pub(crate) changes: Vec<Change>,
    pub(crate) warnings: Vec<Diagnostic>,
    /// What to plan again after a first pass. A personal file passes to the team in two, since the
    /// team's plan must find it gone.
    second_pass: Option<Box<(Project, Policy)>>,
}

impl Project {
    /// What would bring the disk, as it is now, in line with the definitions.
    pub fn plan(&self) -> Result<Plan, Error> {
        self.plan_with(Policy::Refuse)
    }

    /// Like [`plan`](Self::plan), with a say in what happens to files that are in the way.
    pub fn plan_with(&self, policy: Policy) -> Result<Plan, Error> {
        let whole = self.whole_plan(policy)?;
        let own = whole.at_own_level().expect("a plan is for at least one level").clone();
        let (changes, warnings) = (whole.changes.clone(), whole.warnings.clone());
        Ok(own.standing_for(Arc::new(whole), changes, warnings))
    }

    pub(crate) fn whole_plan(&self, policy: Policy) -> Result<ProjectPlan, Error> {
        let (mut own, personal) = if self.root.level() == Level::Personal {
            let team = self.team()?;
            (None, Some(self.personal_plan(&team, team.wanted()?, policy)?))
        } else if let Some(personal) = self.personal().transpose() {
            let wanted = self.wanted()?;
            let own = Plan::new(&self.root, &wanted, policy)?;
            // Overwriting a personal file is for `--personal --force` to ask.
            (Some(own), Some(personal?.personal_plan(self, wanted, Policy::Refuse)?))
        } else {
            (Some(Plan::while_rendering(&self.root, || self.wanted(), policy)?), None)
        };
        if let Some(own) = &mut own {
            self.edited_packs().for_each(|conflict| own.note(conflict));
        }

        let mut changes = personal.as_ref().map(|it| it.changes.clone()).unwrap_or_default();
        let mut second_pass = None;
        for change in own.iter().flat_map(Plan::changes) {
            if personal.as_ref().is_some_and(|it| it.vacated.contains(&change.path)) {
                second_pass.get_or_insert_with(|| Box::new((self.clone(), policy)));
                let mut created = Change::new(Action::Create, change.path.clone());
                (created.entry, created.owner) = (change.entry.clone(), change.owner.clone());
                changes.push(created);
            } else {
                changes.push(change.clone());
            }
        }
        let plans = own.iter().chain(personal.as_ref().map(|it| &it.plan));
        let warnings = plans.flat_map(Plan::warnings).cloned().collect();
        Ok(ProjectPlan { root: self.root.clone(), own, personal, changes, warnings, second_pass })
    }
}

impl Plans for ProjectPlan {
    /// Only a file that passes from the personal definitions to the team takes two transactions.
    fn apply(&self) -> Result<(), InstallError> {
        let both_passes = || {
            staging::commit(&self.root, &mut |staged| self.stage(None, false, staged))?;
            self.second_pass.iter().try_for_each(|next| Ok(next.0.plan_with(next.1)?.apply()?))
        };
        match if self.changes.is_empty() { Ok(()) } else { both_passes() } {
            Ok(()) => Ok(()),
            Err(Error::Conflicts(changes)) => Err(InstallError::Conflicts(changes)),
            Err(Error::Fs(error)) => Err(error.into()),
            Err(other) => Ok(Diagnostics::check(other.diagnostics()).map(drop)?),
        }
    }
}

impl ProjectPlan {
    /// The part that is for the level of the project's root.
    pub(crate) fn at_own_level(&self) -> Option<&Plan> {
        self.own.as_ref().or(self.personal.as_ref().map(|personal| &personal.plan))
    }

    pub(crate) fn personal_warnings(&self) -> impl Iterator<Item = Diagnostic> {
        self.personal.iter().flat_map(|personal| personal.warnings.iter().cloned())
    }

    /// The `config` goes first: after a kill, a plain `install` then finishes the same job.
    pub(crate) fn stage(
        &self,
        config: Option<ConfigFile>,
        dry_run: bool,
        staged: &mut Staged,
    ) -> Result<(), Error> {
        let conflicts = || self.changes.iter().filter(|change| change.action == Action::Conflict);
        if conflicts().next().is_some() {
            return Err(Error::Conflicts(conflicts().cloned().collect()));
        }
        staged.is_resumable = true;
        // Saving a personal config writes that file too.
        if self.personal.is_some() && !config.as_ref().is_some_and(ConfigFile::is_personal) {
            config_file::ignore_itself(&self.root, &mut staged.transaction)?;
        }
        if let Some(config) = config {
            staged.outcome.changes.extend(config.save(&self.root, &mut staged.transaction)?);
        }
        if let Some(personal) = &self.personal {
            staged.personal_files = Some(personal.plan.held().to_vec());
            staged.transaction.append(personal.plan.transaction()?.clone());
            staged.outcome.warnings.extend_from_slice(&personal.warnings);
            if self.second_pass.is_some() && !dry_run {
                staged.needs_another_pass = true;
                staged.outcome.changes.extend_from_slice(&personal.changes);
                return Ok(());
            }
        }
        if let Some(own) = self.own.as_ref().filter(|_| !dry_run) {
            staged.transaction.append(own.transaction()?.clone());
        }
        staged.outcome.changes.extend_from_slice(&self.changes);
        Ok(())
    }
}
