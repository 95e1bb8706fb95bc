//! The paths on which a project's definitions, tasks and drift depend.

use std::collections::{BTreeMap, BTreeSet};

use camino::{Utf8Path, Utf8PathBuf};
use taskflow_fs::Root;
use taskflow_git::{Folder, Repository};
use taskflow_schema::{DefinitionKind, Level};
use taskflow_tasks::EventFolders;

use crate::Workspace;

/// What may be different after a change at a path.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Concern {
    /// The config or a definition, and with those everything else.
    Definitions,
    /// The tasks, or the branches on which they are worked.
    Tasks,
    /// What the agents do. A caller adds the folder for this.
    Sessions,
    /// The installed files, and what `check` says.
    Installed,
    /// The clone's worktrees, and so the paths that are to be watched.
    Worktrees,
}

/// The paths to watch, which need not exist.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Watched {
    /// Folders in which any change counts. None lies in another.
    pub folders: BTreeMap<Utf8PathBuf, Concern>,
    /// Those of the folders whose subfolders need no watching.
    pub shallow: BTreeSet<Utf8PathBuf>,
    /// Single files.
    pub files: BTreeMap<Utf8PathBuf, Concern>,
}

impl Watched {
    /// Those of the project in `root`. Only its `workspace` knows which files it includes.
    pub fn of(root: &Root, workspace: Option<&Workspace>) -> Self {
        let top = root.path();
        let Self { mut folders, mut files, .. } = Self::sources_at(&[Level::Team], root, workspace);
        folders.insert(top.join(Level::Personal.folder()), Concern::Installed);
        let renamed = top.join(Level::Team.folder()).join("renamed");
        let EventFolders { deep, shallow, files: signs } = EventFolders::of(root);
        files.extend(signs.into_iter().map(|file| (file, Concern::Tasks)));
        let events = deep.into_iter().chain(shallow.iter().cloned()).chain([renamed]);
        folders.extend(events.map(|folder| (folder, Concern::Tasks)));
        if let Some(git) = Repository::around(top) {
            folders.insert(git.worktree_records(), Concern::Worktrees);
            folders.extend(git.branch_records().map(|folder| (folder, Concern::Tasks)));
            files.insert(git.head_record(), Concern::Tasks);
        }
        let installed = taskflow_install::managed_files(&root.reader());
        for path in installed.iter().map(|path| path.as_str()).chain([Level::Team.manifest()]) {
            files.entry(top.join(path)).or_insert(Concern::Installed);
        }
        Self { folders, shallow: shallow.into_iter().collect(), files }
    }

    /// Only what an install is made from, so that an install's own writes are no news.
    pub fn sources(root: &Root, workspace: Option<&Workspace>) -> Self {
        Self::sources_at(&[Level::Team, Level::Personal], root, workspace)
    }

    fn sources_at(levels: &[Level], root: &Root, workspace: Option<&Workspace>) -> Self {
        let source = |path: &str| (root.path().join(path), Concern::Definitions);
        let names = DefinitionKind::ALL.map(DefinitionKind::folder).into_iter().chain(["packs"]);
        let folders = names.flat_map(|name| {
            levels.iter().map(move |level| source(&format!("{}/{name}", level.folder())))
        });
        let entries = workspace.into_iter().flat_map(|workspace| workspace.registry().entries());
        let included = entries.filter_map(|entry| Some(entry.referenced_file()?.as_str()));
        let files = included.chain(levels.iter().map(|level| level.config()));
        Self { folders: folders.collect(), files: files.map(source).collect(), ..Self::default() }
    }
}

impl Concern {
    /// Whether `path` is one that a mere look at the tasks may write: a note of taskflow's beside the
    /// events, or a lock or an index of git's.
    pub fn overlooks(self, path: &Utf8Path) -> bool {
        let is_hidden = |name: &str| {
            name.starts_with('.') && ![".taskflow", ".git", Folder::STAGED].contains(&name)
        };
        matches!(self, Self::Tasks | Self::Worktrees)
            && (path.iter().rev().take(2).any(is_hidden)
                || path.extension() == Some("lock")
                || self == Self::Worktrees && path.file_name() == Some("index"))
    }
}
