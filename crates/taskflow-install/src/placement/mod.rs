//! Where the wanted files go in a personal or global install.
//!
//! Adapters always write the team's paths in a project. A table then moves each file and entry. In
//! a global install, a path that the table lacks gives a warning and is not written.

mod personal;
mod user_folders;
mod user_level;

use std::borrow::Cow;
use std::sync::Arc;

use taskflow_schema::{
    Code, Command, CommandForm, DefinitionId, Diagnostic, Harness, HarnessSet, Hook, ProjectPath,
    quoted_list,
};

pub(crate) use self::personal::is_always_personal;
pub use self::personal::{GitView, Personal};
pub use self::user_folders::UserFolders;
pub use self::user_level::UserLevel;
use crate::content::Content;
use crate::harness::{AGENTS_FILE, Home, adapter};
use crate::shared::{Shape, Slot};
use crate::wanted::{Want, Wanted};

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

    /// Where `harness` wants a prompt. Harnesses share `AGENTS.md` only where it can be written.
    pub(crate) fn home(&self, harness: Harness, command: &Command, reach: HarnessSet) -> Home {
        let has_own_rules = matches!(harness, Harness::Cursor | Harness::Copilot);
        let usual = adapter(harness).home(command, reach);
        match self {
            _ if command.form != CommandForm::Rule || !has_own_rules => usual,
            Self::Global(_) => Home::Own(harness),
            Self::Personal(personal)
                if usual == Home::Block(AGENTS_FILE) && !personal.may_write_agents_file() =>
            {
                let reads_claudes = harness == Harness::Copilot && reach.contains(Harness::Claude);
                Home::Own(if reads_claudes { Harness::Claude } else { harness })
            }
            Self::Team | Self::Personal(_) => usual,
        }
    }

    /// Returns `hook`, with a command that finds its script wherever the harness was started.
    pub(crate) fn hook<'a>(&self, hook: &'a Hook) -> Cow<'a, Hook> {
        match self {
            Self::Global(user) => Cow::Owned(user.anchored(hook)),
            Self::Team | Self::Personal(_) => Cow::Borrowed(hook),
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

    /// Moves what the adapters have written to where it belongs.
    pub(crate) fn settle(&self, wanted: &mut Wanted) {
        match self {
            Self::Team => {}
            Self::Personal(personal) => personal.settle(wanted),
            Self::Global(user) => user.settle(wanted),
        }
    }
}

/// Says that `want` is not installed for `harnesses`, and why.
fn left_out(want: &Want, harnesses: HarnessSet, cause: &str) -> Diagnostic {
    let titles: Vec<_> = harnesses.iter().map(Harness::title).collect();
    let whom = titles.join(", ");
    let problem = match (&want.slot, &want.content) {
        (Some(Slot { shape: Shape::Patterns, .. }), Content::Entry(lines)) => {
            let paths = quoted_list(lines.as_str().unwrap_or_default().lines(), "and");
            format!("does not hide {paths} through {whom}'s ignore file")
        }
        _ if whom.is_empty() => "is not installed".to_owned(),
        _ => format!("is not installed for {whom}"),
    };
    want.warning(Code::NotPlaced, "id", &format!("{problem}: {cause}"))
}
