//! Which files a task's change has, and how large it is. No file's text is read for this.

use serde::{Deserialize, Serialize};
use taskflow_git::{Change, CommitId, FileChange, FileVersion, Repository, Span};

use super::text::{decode, spelled_out};
use crate::error::TaskError;
use crate::event::{Hash, Recorded};
use crate::state::History;
use crate::store::Store;
use crate::tasks::Tasks;

/// The commits that a review compares. With it, a file is read as it was when it was listed.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
pub struct Compared {
    #[cfg_attr(feature = "wire-types", schemars(with = "serde_json::Value"))]
    pub(super) change: Change,
    #[cfg_attr(feature = "wire-types", schemars(with = "serde_json::Value"))]
    pub(super) since: Option<Change>,
}

/// A file of a change.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ChangedFile {
    /// Names it in a [`FileQuery`](crate::review::FileQuery), whatever its path holds.
    pub key: String,
    /// Its path, or its last one.
    pub path: String,
    /// What it was, unless it is added.
    pub old: Option<FileSide>,
    /// What it is, unless it is deleted.
    pub new: Option<FileSide>,
    /// How many lines are added and removed, unless git takes it for binary or huge.
    pub lines: Option<[u32; 2]>,
}

/// A file before or after a change.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct FileSide {
    /// From the top of the repository.
    pub path: String,
    /// `file`, `executable`, `link` or `submodule`.
    pub mode: &'static str,
    /// The first digits of its content's hash.
    pub version: String,
}

/// How large a change is.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ChangeSize {
    /// The files that differ.
    pub files: usize,
    /// The lines that are added.
    pub added: u64,
    /// The lines that are removed.
    pub removed: u64,
}

/// How large a task's change is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ChangeSizes {
    /// All of it.
    pub whole: ChangeSize,
    /// What came after the last decision, if there was one.
    pub since: Option<ChangeSize>,
}

impl Tasks<'_> {
    /// The size of a task's committed change, if it has one. No worktree is looked at.
    pub fn change_size(&self, id: &str) -> Result<Option<ChangeSizes>, TaskError> {
        let store = self.store();
        let history = &store.find(id)?.history;
        let Some((git, branch)) = store.git()?.zip(history.branching()) else { return Ok(None) };
        let Some(change) = git.shown_change(history, branch)? else { return Ok(None) };
        let size = |since: Option<&Change>| {
            let compared = Compared { change: change.clone(), since: since.cloned() };
            Ok::<_, TaskError>(ChangeSize::of(&compared.span(git.repository)?.files()?))
        };
        let decided = last_decision(&store, git.repository, history)?;
        let since = decided.map(|(_, decided)| size(Some(decided))).transpose()?;
        Ok(Some(ChangeSizes { whole: size(None)?, since }))
    }
}

/// This user's last decision on the code, or else anyone's, if the clone has its commit.
pub(super) fn last_decision<'h>(
    store: &Store<'_>,
    repository: &Repository,
    history: &'h History,
) -> Result<Option<(&'h Recorded, &'h Change)>, TaskError> {
    let decisions = history.changes().filter(|(event, _)| event.payload().is_decision());
    match decisions.max_by_key(|(event, _)| event.record.user.as_deref() == store.user()) {
        Some((event, change)) if repository.has(&change.commit)? => Ok(Some((event, change))),
        _ => Ok(None),
    }
}

impl Compared {
    pub(super) fn span<'r>(&self, repository: &'r Repository) -> Result<Span<'r>, TaskError> {
        let Self { change, since } = self;
        Ok(match since {
            Some(decided) => repository.span_since(decided, change)?,
            None => repository.span(&change.fork, &change.commit),
        })
    }

    /// The commit that has the removed lines under their numbers, where a comment can be on them.
    pub(super) fn fork(&self) -> Option<&CommitId> {
        self.since.is_none().then_some(&self.change.fork)
    }
}

impl ChangeSize {
    pub(super) fn of(files: &[FileChange]) -> Self {
        let sum =
            |side: usize| files.iter().filter_map(|it| Some(u64::from(it.lines?[side]))).sum();
        Self { files: files.len(), added: sum(0), removed: sum(1) }
    }
}

impl ChangedFile {
    pub(super) fn of(FileChange { old, new, lines }: &FileChange) -> Self {
        let key = [old, new].map(|side| side.as_ref().map(key_of).unwrap_or_default()).join("-");
        let [old, new] = [old, new].map(|side| side.as_ref().map(FileSide::of));
        let path = new.as_ref().or(old.as_ref()).map(|side| side.path.clone());
        Self { key, path: path.unwrap_or_default(), old, new, lines: *lines }
    }
}

impl FileSide {
    fn of(file: &FileVersion) -> Self {
        let mode = match file.mode.as_str() {
            "100755" => "executable",
            _ if file.is_link() => "link",
            _ if file.is_submodule() => "submodule",
            _ => "file",
        };
        Self { path: spelled_out(&decode(&file.path)), mode, version: format!("{:.10}", file.id) }
    }
}

/// The half of a file's key that stands for this side.
pub(super) fn key_of(file: &FileVersion) -> String {
    format!("{:.16}", Hash::of(&file.path))
}
