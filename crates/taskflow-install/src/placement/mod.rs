//! Where the wanted files go in a personal or global install.
//!
//! Adapters always write the team's paths in a project. A table then moves each file and entry. In
//! a global install, a path that the table lacks gives a warning and is not written.

mod personal;
mod user_folders;
mod user_level;

use std::sync::Arc;

use taskflow_schema::{DefinitionId, HarnessSet, ProjectPath};

pub(crate) use self::personal::is_always_personal;
pub use self::personal::{GitView, Personal};
pub use self::user_folders::UserFolders;
pub use self::user_level::UserLevel;
/// Whose files are wanted.
#[derive(Debug, Clone, Default)]
pub enum Placement {
    /// The team's, in the project.
    #[default]
    Team,
    /// One person's, in the project, beside the team's.
    Personal(Arc<Personal>),
    /// One person's, in the harnesses' user-level folders.
    Global(Arc<UserLevel>),
}

impl Placement {
    /// The harnesses of `reach` that do not have the definition from the team already.
    pub(crate) fn reach(&self, id: &DefinitionId, reach: HarnessSet) -> HarnessSet {
        match self {
            Self::Personal(personal) => personal.not_served_by_team(id, reach),
            Self::Team | Self::Global(_) => reach,
        }
    }

    /// Whether Cursor finds the files that are written for Claude Code.
    pub(crate) fn cursor_reads_claudes_files(&self) -> bool {
        self.user_level().is_none_or(UserLevel::claude_is_at_home)
    }

    /// Whether the files go into a project, where harnesses read some of each other's.
    pub(crate) fn is_in_project(&self) -> bool {
        self.user_level().is_none()
    }

    pub(crate) fn user_level(&self) -> Option<&UserLevel> {
        match self {
            Self::Global(user) => Some(user),
            Self::Team | Self::Personal(_) => None,
        }
    }

    /// The folder that shows which harness `path` is for, or the name of a file at the top.
    pub(crate) fn top_folder<'a>(&self, path: &'a ProjectPath) -> &'a str {
        let of_harness = self.user_level().and_then(|user| user.folder_of(path));
        of_harness.or(path.folders().last()).unwrap_or(path.as_str())
    }
}
