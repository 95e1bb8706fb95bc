//! What a project wants on the disk, and the plan that would put it there.

use std::sync::Arc;

use taskflow_compose::IncludedFiles;
use taskflow_git::Worktree;
use taskflow_install::{Action, Change, Placement, Plan, Policy, Site, UserLevel, Wanted};
use taskflow_resolve::{Entry, Layer, Registry};
use taskflow_schema::Level;
use taskflow_schema::{Code, Config, Diagnostic};

use crate::{Error, Project, pack_copy};

impl Project {
    /// Every file and entry that the project should have.
    pub fn wanted(&self) -> Result<Wanted, Error> {
        self.wanted_at(match UserLevel::read(&self.root) {
            Some(user) => Placement::Global(Arc::new(user)),
            None if self.root.level() == Level::Personal => {
                Placement::Personal(self.beside(self.team()?.wanted()?)?)
            }
            None => Placement::Team,
        })
    }

    pub(crate) fn wanted_at(&self, placement: Placement) -> Result<Wanted, Error> {
        let files =
            self.included.for_install(&self.registry, &self.selection(), self.config.harnesses)?;
        self.require_rule_folders()?;
        let site = Site::read(&self.root, &self.registry, self.config.harnesses, placement);
        Ok(Wanted::on_disk(&self.registry, &self.config, files, &site)?)
    }

    /// A folder that a sparse checkout leaves out would pass for one that the project lacks, and
    /// its rules would be uninstalled for everyone.
    fn require_rule_folders(&self) -> Result<(), Diagnostic> {
        let agents = self.registry.entries().filter_map(Entry::agent);
        for (agent, folder) in agents.filter_map(|one| Some((one, one.command.folder.as_ref()?))) {
            let is_left_out = !self.root.path().join(folder.as_str()).exists()
                && Worktree::around(self.root.path())
                    .is_some_and(|tree| tree.leaves_out(folder).unwrap_or(false));
            if is_left_out && self.selection().agents.contains_key(&agent.id) {
                let message =
                    format!("`{}` is a rule for `{folder}`, which is not checked out", agent.id);
                return Err(Diagnostic::error(Code::SparseCheckout, message)
                    .at(self.registry.origin(agent.id.clone()).locate("command/folder"))
                    .help("Add that folder with `git sparse-checkout add`, and try again."));
            }
        }
        Ok(())
    }

    /// What would bring the disk, as it is now, in line with the definitions.
    pub fn plan(&self) -> Result<Plan, Error> {
        self.plan_with(Policy::Refuse)
    }

    /// Like [`plan`](Self::plan), with a say in what happens to files that are in the way.
    pub fn plan_with(&self, policy: Policy) -> Result<Plan, Error> {
        let mut plan = Plan::while_rendering(&self.root, || self.wanted(), policy)?;
        self.edited_packs().for_each(|conflict| plan.note(conflict));
        Ok(plan)
    }

    /// Warns of each installed flow that no project's tasks can use.
    pub(crate) fn flows_without_tasks(&self) -> Vec<Diagnostic> {
        let level = self.root.level();
        if level == Level::Team {
            return Vec::new();
        }
        let flows = self.selection().flows.into_iter();
        let flows = flows.filter_map(|flow| self.registry.entry(&flow.into()));
        let unknown = flows.filter(|entry| {
            entry.layer == Layer::Project
                || (level == Level::Global && entry.layer != Layer::BuiltIn)
        });
        let warnings = unknown.map(|entry| {
            let id = entry.definition.id();
            let message = format!("no task can be in `{id}`, since tasks know only a team's flows");
            Diagnostic::warning(Code::NotPlaced, message)
                .at(entry.origin.locate("id"))
                .about(id)
                .help("Define the flow in the project's own `.taskflow/flows/`.")
        });
        warnings.collect()
    }

    pub(crate) fn edited_packs(&self) -> impl Iterator<Item = Change> {
        self.edited_packs.iter().map(|name| {
            let mut change = Change::new(Action::Conflict, pack_copy::folder_of(name));
            let message = format!(
                "the project's copy of the pack `{name}` differs from what the config pins"
            );
            let help = format!(
                "Restore `{}` from git, or with `taskflow pack update {name}`. If only clones \
                 differ, git ignores one of its files: commit them with `git add --force`. \
                 To change what a pack says, use `extend` or `taskflow eject`.",
                change.path
            );
            let pin = self.config_origin.locate(&format!("packs/{name}/hash"));
            change.conflict = Some(Diagnostic::error(Code::PackEdited, message).at(pin).help(help));
            change
        })
    }
}

/// The names that two definitions want, among the items that a faulty registry still has.
pub(crate) fn collisions(faulty: &Registry, config: &Config) -> Vec<Diagnostic> {
    let mut config = config.clone();
    config.install.retain(|item| faulty.select(std::slice::from_ref(item)).is_ok());
    let problems = Wanted::new(faulty, &config, &IncludedFiles::new()).err().into_iter().flatten();
    problems.filter(|problem| problem.code == Code::Collision).collect()
}
