//! The place that an install is rendered for.

use taskflow_fs::Root;
use taskflow_resolve::Registry;
use taskflow_schema::HarnessSet;

use crate::render::RuleFolders;
use crate::{DiskFacts, Placement};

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
            Some(user) => (user.disk(), RuleFolders::default()),
            None => (DiskFacts::read(root, harnesses), RuleFolders::read(root, registry)),
        };
        Self { placement, disk, folders }
    }
}
