//! Personal definitions: their install plan beside the team's, and the rules that keep their files
//! out of git.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use taskflow_fs::{FsError, Root};
use taskflow_git::{Exclude, GitError, Repository, Worktree};
use taskflow_install::{
    Action, Change, GitView, Personal, PersonalFiles, Placement, Plan, Policy, Wanted,
    recorded_paths,
};
use taskflow_resolve::Layer;
use taskflow_schema::{Agent, AgentId, Code, DefinitionId, Diagnostic, Level, ProjectPath};

use crate::config_file::{self, ConfigFile, IGNORE_ALL};
use crate::tree::start_of;
use crate::{Error, Project};

/// What a run would do for the personal definitions.
#[derive(Debug, Clone)]
pub(crate) struct PersonalPlan {
    pub(crate) plan: Plan,
    /// The plan's changes, and those that keep its files from git.
    pub(crate) changes: Vec<Change>,
    pub(crate) warnings: Vec<Diagnostic>,
    /// The files that the personal plan gives up, because the team now installs them.
    pub(crate) vacated: HashSet<ProjectPath>,
}

impl Project {
    /// The personal definitions beside this project, if it is a team's and has any.
    pub(crate) fn personal(&self) -> Result<Option<Self>, Error> {
        if self.root.level() != Level::Team {
            return Ok(None);
        }
        let root = self.root.clone().personal();
        let file = ConfigFile::read(&root)?;
        file.map(|file| Self::load(&root, &file)).transpose()
    }

    /// The team's project beneath these personal definitions. A folder without one has an empty one.
    pub(crate) fn team(&self) -> Result<Self, Error> {
        let root = self.root.clone().team();
        Self::load(&root, &ConfigFile::read_or_start(&root)?)
    }

    /// What the personal files must not overwrite: the team's installed files, and the files that
    /// git tracks or shows.
    pub(crate) fn beside(&self, team: Wanted) -> Result<Arc<Personal>, Error> {
        let view = |worktree: Worktree| {
            let (tracked, untracked) = (worktree.tracked()?, worktree.untracked()?);
            Ok(GitView { tracked, untracked })
        };
        let is_in_git = Repository::around(self.root()).is_some();
        let git = Worktree::around(self.root()).filter(|_| is_in_git).map(view).transpose();
        Ok(Arc::new(Personal::read(&self.root, team, git.map_err(git_failure)?)))
    }

    /// The plan of these personal definitions, beside `teams`, which is what `team` wants.
    pub(crate) fn personal_plan(
        &self,
        team: &Self,
        teams: Wanted,
        policy: Policy,
    ) -> Result<PersonalPlan, Error> {
        let beside = self.beside(teams)?;
        let wanted = self.wanted_at(Placement::Personal(beside.clone()))?;
        let plan = Plan::new(&self.root, &wanted, policy)?;

        let reader = self.root.reader();
        let is_teams = |change: &&Change| {
            let is_left = matches!(change.action, Action::Remove | Action::PutBack);
            is_left && reader.resolve(&change.path).is_ok_and(|real| beside.is_teams(real.path()))
        };
        let vacated = plan.changes().iter().filter(is_teams).map(|change| change.path.clone());
        let mut changes = plan.changes().to_vec();
        let mut warnings =
            self.warnings_with(&plan, &BTreeSet::new(), &self.ineffective_overrides(team));
        warnings.retain(|warning| !team.registry.warnings().contains(warning));

        let held = plan.held().iter().cloned().collect();
        let is_listed = exclude(&self.root).map_or(Ok(true), |exclude| exclude.lists(&held));
        let is_listed = is_listed.map_err(FsError::from)?;
        let ignores_itself = config_file::ignores_itself(&self.root)?;
        if changes.is_empty() && !(is_listed && ignores_itself) {
            let mut change = Change::new(Action::Update, ProjectPath::literal(IGNORE_ALL));
            change.entry = Some("what git must ignore".to_owned());
            changes.push(change);
        }
        if is_listed {
            let visible = held.iter().filter(|path| beside.is_untracked(path));
            warnings.extend(visible.map(visible_to_git_warning));
        }
        Ok(PersonalPlan { vacated: vacated.collect(), plan, changes, warnings })
    }

    /// Warns of each personal override or `extend` that has no effect, because the team installs
    /// its target.
    fn ineffective_overrides(&self, team: &Self) -> Vec<Diagnostic> {
        let teams = team.registry.installed(&team.selection(), team.config.harnesses);
        let warning = |what: String| {
            let message = format!("{what} has no effect on what the team installs");
            Diagnostic::warning(Code::NotPlaced, message)
                .help("Give a definition of your own another id, and install that.")
        };
        let own = self.registry.entries().filter(|entry| entry.layer == Layer::Project);
        let overrides = own.filter(|entry| teams.contains(&entry.definition.id())).map(|entry| {
            let id = entry.definition.id();
            warning(format!("your own `{id}`")).at(entry.origin.locate("id")).about(id)
        });
        let is_extended_by = |key: &AgentId, id: &DefinitionId| match id {
            DefinitionId::Agent(agent) if key.as_str() == "*" => {
                team.registry.agent(agent).is_some_and(Agent::inherits_baseline)
            }
            DefinitionId::Agent(agent) => agent == key,
            // A key of `extend` names a subagent only if no agent has that id.
            DefinitionId::Module(module) => {
                module.as_str() == key.as_str() && self.registry.agent(key).is_none()
            }
            DefinitionId::Flow(_) => false,
        };
        let extended = self.config.extend.iter().filter(|(key, modules)| {
            team.config.extend.get(*key) != Some(*modules)
                && teams.iter().any(|id| is_extended_by(key, id))
        });
        let extended = extended.map(|(key, _)| {
            let place = self.config_origin.locate_key(&format!("extend/{key}"));
            warning(format!("your `extend` of `{key}`")).at(place)
        });
        overrides.chain(extended).collect()
    }

    /// The team's files of `plan` at whose paths another worktree has a personal file.
    pub(crate) fn personal_elsewhere<'p>(&self, plan: &'p Plan) -> Vec<&'p ProjectPath> {
        let exclude = exclude(&self.root).filter(|_| self.root.level() == Level::Team);
        let hidden = exclude.and_then(|exclude| exclude.hidden_by_others(plan.held().iter()).ok());
        hidden.into_iter().flatten().collect()
    }

    /// Warns of the team's new files that git ignores because another worktree has a personal file
    /// at the same path.
    pub(crate) fn hidden_from_git(&self, plan: &Plan) -> Vec<Diagnostic> {
        let hidden = self.personal_elsewhere(plan);
        if hidden.is_empty() {
            return Vec::new();
        }
        let tracked = Worktree::around(self.root()).and_then(|tree| tree.tracked().ok());
        let tracked = tracked.unwrap_or_default();
        let warnings = hidden.into_iter().filter(|path| !tracked.contains(*path)).map(|path| {
            let message =
                format!("git ignores `{path}`, since another worktree has a personal file there");
            Diagnostic::warning(Code::GitIgnored, message)
                .help(format!("In this worktree it is one of the team's files. Commit it with `git add --force {path}`."))
        });
        warnings.collect()
    }

    /// Warns of each file that git ignores because of a personal definition, and that also has
    /// content which is not taskflow's.
    pub(crate) fn hidden_with_personal(&self, plan: &Plan) -> Vec<Diagnostic> {
        let (level, personal) = (self.root.level(), PersonalFiles::read(&self.root));
        let elsewhere = exclude(&self.root).and_then(|file| file.listed_by_other_worktrees().ok());
        let mut elsewhere = elsewhere.unwrap_or_default();
        elsewhere.retain(|path| !personal.made(path));
        let mut paths = match level {
            Level::Global => return Vec::new(),
            // The team's own files are left out, because `hidden_from_git` warns of them.
            Level::Team => &elsewhere - &plan.held().iter().cloned().collect(),
            Level::Personal => {
                let made = plan.held().iter().filter(|path| personal.made(path)).cloned();
                let has_team = self.root.has(Level::Team.config());
                made.chain(elsewhere.iter().filter(|_| !has_team).cloned()).collect()
            }
        };
        paths.retain(|path| personal.has_more(path));
        let Some(tree) = Worktree::around(self.root()).filter(|_| !paths.is_empty()) else {
            return Vec::new();
        };
        let shown = tree.untracked().unwrap_or_default();
        let meant = tree.untracked_by_gitignore_alone().unwrap_or_default();
        paths.retain(|path| meant.contains(path) && !shown.contains(path));
        paths.iter().map(|path| hidden_content_warning(path, elsewhere.contains(path))).collect()
    }
}

/// Makes git ignore each file that holds something personal now, and each of `coming`.
pub(crate) fn keep_from_git(root: &Root, coming: &[ProjectPath]) -> Result<(), Error> {
    let Some(exclude) = exclude(root) else { return Ok(()) };
    let mut paths = personal_paths(root)?;
    paths.extend(coming.iter().cloned());
    Ok(exclude.set(&paths).map_err(FsError::from)?)
}

/// Warns of the personal files that `git status` shows although they are excluded.
pub(crate) fn exposed_files(root: &Root) -> Result<Vec<Diagnostic>, Error> {
    let seen = Worktree::around(root.path()).and_then(|tree| tree.untracked().ok());
    let seen = seen.unwrap_or_default();
    let paths = personal_paths(root)?;
    Ok(paths.iter().filter(|path| seen.contains(*path)).map(visible_to_git_warning).collect())
}

/// The files that the personal manifest lists, with links resolved.
fn personal_paths(root: &Root) -> Result<BTreeSet<ProjectPath>, Error> {
    let (reader, recorded) = (root.reader(), recorded_paths(root, Level::Personal)?);
    Ok(recorded.iter().filter_map(|path| reader.real(path).ok()).collect())
}

fn exclude(root: &Root) -> Option<Exclude> {
    Some(Repository::around(root.path())?.exclude())
}

fn visible_to_git_warning(path: &ProjectPath) -> Diagnostic {
    let message =
        format!("`{path}` is personal, but a `!` rule in a `.gitignore` makes git show it");
    Diagnostic::warning(Code::GitVisible, message)
        .at(start_of(path))
        .help("Take care not to commit it, or narrow that rule.")
}

fn hidden_content_warning(path: &ProjectPath, is_for_other_worktree: bool) -> Diagnostic {
    let (cause, remedy) = if is_for_other_worktree {
        let remedy = format!("commit it with `git add --force {path}`");
        ("another worktree has a personal file there", remedy)
    } else {
        ("it has personal entries", "uninstall those, and commit the file".to_owned())
    };
    let message = format!(
        "`{path}` has content that is not taskflow's, and git ignores the file, since {cause}"
    );
    let danger = "A `git pull` that brings such a file overwrites yours without asking.";
    let help = format!("{danger} Move that content elsewhere, or {remedy}.");
    Diagnostic::warning(Code::GitIgnored, message).at(start_of(path)).help(help)
}

fn git_failure(error: GitError) -> Diagnostic {
    Diagnostic::error(Code::Git, format!("git could not say which files it tracks: {error}"))
        .help("Fix that git error, and try again. taskflow must know the tracked files, so that no personal file replaces one.")
}
