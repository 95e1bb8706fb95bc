//! What a project wants on the disk.

use std::sync::Arc;

use taskflow_git::Worktree;
use taskflow_install::{Action, Change, ModuleRules, Placement, Site, UserLevel, Wanted};
use taskflow_resolve::Entry;
use taskflow_schema::{Code, Diagnostic, Level, ModuleId, Subcommand, hint};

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

    /// The permissions that its config installs, and those of the personal definitions beside it.
    pub fn permissions(&self) -> Result<Vec<(ModuleId, ModuleRules)>, Error> {
        let team = (self.root.level() == Level::Personal).then(|| self.team()).transpose()?;
        let (personal, mut all) = (self.personal()?, Vec::new());
        for project in team.iter().chain([self]).chain(&personal) {
            all.extend(project.wanted()?.rules().clone());
        }
        Ok(all)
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
            let is_left_out = !self.root.has(folder.as_str())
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

    pub(crate) fn edited_packs(&self) -> impl Iterator<Item = Change> {
        self.edited_packs.iter().map(|name| {
            let mut change = Change::new(Action::Conflict, pack_copy::folder_of(name));
            let message = format!(
                "the project's copy of the pack `{name}` differs from what the config pins"
            );
            let help = hint![
                format!("Restore `{}` from git, or with ", change.path),
                Subcommand::Pack.with(format!("update {name}")),
                ". If only clones differ, git ignores one of its files: commit them with \
                 `git add --force`. To change what a pack says, use `extend` or ",
                Subcommand::Eject,
                "."
            ];
            let pin = self.config_origin.locate(&format!("packs/{name}/hash"));
            change.conflict = Some(Diagnostic::error(Code::PackEdited, message).at(pin).help(help));
            change
        })
    }
}
