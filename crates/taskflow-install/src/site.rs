//! The place that an install is rendered for.

use std::collections::BTreeMap;

use taskflow_fs::Root;
use taskflow_resolve::Registry;
use taskflow_schema::portable_names::folded;
use taskflow_schema::{HarnessSet, Level, ProjectPath};

use crate::disk_facts::DiskFacts;
use crate::owned::recorded_paths;
use crate::render::RuleFolders;
use crate::wanted::Wanted;
use crate::{GitView, Personal, Placement};

/// Whose files are wanted, and what lies there already. The default is a team's empty project.
#[derive(Debug, Clone, Default)]
pub struct Site {
    pub(crate) placement: Placement,
    pub(crate) disk: DiskFacts,
    pub(crate) folders: RuleFolders,
}

impl Site {
    /// Reads the few files at `root` that decide where the definitions of `registry` go.
    pub fn read(
        root: &Root,
        registry: &Registry,
        harnesses: HarnessSet,
        placement: Placement,
    ) -> Self {
        let (disk, folders) = match placement.user_level() {
            Some(user) => (user.disk, RuleFolders::default()),
            None => (DiskFacts::read(root, harnesses), RuleFolders::read(root, registry)),
        };
        Self { placement, disk, folders }
    }
}

impl Personal {
    /// Reads what is taken in the project at `root`, in which the team wants `team`.
    pub fn read(root: &Root, team: Wanted, git: Option<GitView>) -> Self {
        let reader = root.reader();
        let real = |path: &ProjectPath| reader.real(path).ok();
        let recorded = recorded_paths(root, Level::Team).unwrap_or_default();
        let teams = team.all().map(|want| &want.path).chain(&recorded).filter_map(real);
        let tracked = git.iter().flat_map(|git| &git.tracked);
        let own = recorded_paths(root, Level::Personal).unwrap_or_default();
        let mut contents = BTreeMap::new();
        contents.extend(
            team.all().map(|want| ((want.path.clone(), want.slot.clone()), want.content.clone())),
        );
        Self {
            served: team.all().filter_map(|want| want.owner.clone()).collect(),
            teams: teams.map(|path| folded(path.as_str())).collect(),
            tracked: tracked.map(|path| folded(path.as_str())).collect(),
            untracked: git.map(|git| git.untracked),
            own: own.iter().filter_map(real).collect(),
            root: root.clone(),
            team_harnesses: team.harnesses,
            team: contents,
        }
    }
}
