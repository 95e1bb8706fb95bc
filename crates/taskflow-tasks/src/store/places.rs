//! Where events lie: in this working tree, the clone's shared folder, and its other worktrees.
//!
//! A reader takes the union of all three. A writer writes in this working tree and the shared
//! folder alone, so that it never leaves an untracked file where it could block a merge.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, OnceLock};

use camino::{Utf8Path, Utf8PathBuf};
use serde::Serialize;
use serde::de::DeserializeOwned;
use taskflow_fs::{Lock, Reader, Root};
use taskflow_git::{Author, Branches, Folder, Repository, Uncommitted};
use taskflow_schema::{CONFIG_PATH, Diagnostic, ProjectPath};
use taskflow_sessions::Session;

use super::paths::{checkout_of, local_folder, other_prefixes, project_key};
use crate::error::TaskError;
use crate::event::{Hash, MAX_FILE_BYTES};
use crate::git_view::GitView;
use crate::renames::Renames;
use crate::state::Rules;

/// Where events from git's objects are kept if the shared folder is read-only.
const KEPT: &str = ".taskflow/local/events";

/// A folder with an empty file for each hash that this worktree's path has had. It moves with the
/// worktree, which so keeps its claims.
const CHECKOUTS: &str = ".taskflow/local/checkouts";

/// One look at a project's tasks. It remembers folders, so make a new one after a write.
pub(crate) struct Store<'a> {
    pub(crate) root: &'a Root,
    pub(crate) reader: Reader<'a>,
    pub(crate) repository: Option<Repository>,
    pub(crate) shared: Option<Folder>,
    /// Further folders like the shared one, which are only read.
    pub(super) kept: Vec<Folder>,
    /// Where else in the repository the project lies on other branches, since it was moved.
    pub(super) other_prefixes: BTreeSet<Utf8PathBuf>,
    /// Why tasks may be missing.
    pub(super) warnings: Vec<Diagnostic>,
    /// The top of each worktree, by the hashes of its earlier paths.
    moved_worktrees: OnceLock<BTreeMap<Hash, Utf8PathBuf>>,
    /// The other worktrees: each one's top, and the project's folder in it.
    pub(crate) others: Vec<(Utf8PathBuf, Folder)>,
    user: OnceLock<Option<String>>,
    author: OnceLock<Author>,
    /// What knows the base, and the present ids of flows and agents. Without it,
    /// events are read as they stand.
    pub(crate) rules: Option<Rules<'a>>,
    branches: OnceLock<Branches>,
    /// What has been read of each working tree, by its top.
    pub(super) trees: Mutex<BTreeMap<Utf8PathBuf, (Option<Hash>, Uncommitted)>>,
    renames: OnceLock<Renames>,
    pub(super) sessions: OnceLock<Vec<Session>>,
    /// The runner that asks for its next task, and so has left those that it holds.
    pub(crate) returning: Option<&'a str>,
    /// Marks that need not be taken again.
    pub(super) assumed: Option<super::marks::Marks>,
}

impl<'a> Store<'a> {
    pub(crate) fn open(root: &'a Root, rules: Rules<'a>) -> Self {
        Self { rules: Some(rules), ..Self::of_clone(root) }
    }

    /// A new look at the same project.
    pub(crate) fn afresh(&self) -> Self {
        Self { rules: self.rules, returning: self.returning, ..Self::of_clone(self.root) }
    }

    pub(super) fn of_clone(root: &'a Root) -> Self {
        let mut store = Self::of_this_tree(root);
        if let Some(repository) = Repository::around(root.path()) {
            let shared = repository.shared_folder(&project_key(repository.prefix()));
            store.kept.extend(store.kept_here().filter(Folder::exists));
            let noted = [&shared].into_iter().chain(&store.kept).flat_map(other_prefixes);
            // A place that holds a project again is another project's.
            let config = ProjectPath::literal(CONFIG_PATH);
            let is_vacant = |prefix: &Utf8PathBuf| {
                Folder::new(repository.top().join(prefix)).modified(&config).is_none()
            };
            store.other_prefixes = noted.filter(is_vacant).collect();
            let folders =
                store.other_prefixes.iter().map(|it| repository.shared_folder(&project_key(it)));
            store.kept.extend(folders);
            store.shared = Some(shared);
            let with_project =
                |top: Utf8PathBuf| (top.clone(), Folder::new(top.join(repository.prefix())));
            store.others = repository.other_worktrees().into_iter().map(with_project).collect();
            store.repository = Some(repository);
        }
        store
    }

    /// Only what a commit of this working tree would give a clone.
    pub(crate) fn of_this_tree(root: &'a Root) -> Self {
        let (reader, user) = (root.reader(), OnceLock::new());
        Self {
            root,
            reader,
            repository: None,
            shared: None,
            kept: Vec::new(),
            other_prefixes: BTreeSet::new(),
            warnings: Vec::new(),
            moved_worktrees: OnceLock::new(),
            others: Vec::new(),
            user,
            author: OnceLock::new(),
            rules: None,
            branches: OnceLock::new(),
            trees: Mutex::default(),
            renames: OnceLock::new(),
            sessions: OnceLock::new(),
            returning: None,
            assumed: None,
        }
    }

    pub(crate) fn renames(&self) -> &Renames {
        self.renames.get_or_init(|| Renames::read(&self.reader))
    }

    /// Waits until no other worktree is writing tasks, and keeps them out while the result lives.
    pub(crate) fn lock_clone(&self) -> Option<std::fs::File> {
        // Some network file systems have no locks. Events written at once then merely diverge.
        Lock::of(self.root).also_hold(self.repository.as_ref()?.lock_handle().ok()?).ok()
    }

    /// The top of this working tree.
    pub(crate) fn top(&self) -> &Utf8Path {
        self.repository.as_ref().map_or(self.root.path(), Repository::top)
    }

    /// What events say of this working tree, in the place of its path.
    pub(crate) fn checkout(&self) -> Hash {
        checkout_of(self.top())
    }

    /// Git's user name in this working tree.
    pub(crate) fn user(&self) -> Option<&str> {
        self.user.get_or_init(|| self.repository.as_ref()?.user()).as_deref()
    }

    /// The user, the branch and the commit of this working tree.
    pub(crate) fn author(&self) -> &Author {
        self.author
            .get_or_init(|| self.repository.as_ref().map(Repository::author).unwrap_or_default())
    }

    /// The top of the worktree of this clone that `checkout` stands for.
    pub(crate) fn worktree(&self, checkout: Hash) -> Option<&Utf8Path> {
        let others = self.others.iter().map(|(top, _)| top.as_path());
        [self.top()].into_iter().chain(others).find(|top| checkout_of(top) == checkout).or_else(
            || {
                let moved = self.moved_worktrees.get_or_init(|| {
                    let here = (self.top().to_owned(), Folder::new(self.root.path().to_owned()));
                    let worktrees = self.others.iter().chain([&here]);
                    let hashes = worktrees.flat_map(|(top, project)| {
                        let names = project.names(CHECKOUTS).into_iter();
                        names.filter_map(|name| Some((name.parse().ok()?, top.clone())))
                    });
                    hashes.collect()
                });
                moved.get(&checkout).map(Utf8PathBuf::as_path)
            },
        )
    }

    /// Notes this worktree's path, so that its events are still its own after it has been moved.
    pub(crate) fn note_checkout(&self) {
        let name = self.checkout().to_string().parse().expect("a hash is a path segment");
        let folder = local_folder(self.root, CHECKOUTS);
        if let Some(folder) = folder.filter(|folder| folder.modified(&name).is_none()) {
            // Without the note, only a moved worktree needs `--force` to give a claim back.
            let _ = folder.write(&name, b"");
        }
    }

    pub(super) fn kept_here(&self) -> Option<Folder> {
        local_folder(self.root, KEPT)
    }

    /// The clone's branches, which are read once. `None` outside git.
    pub(crate) fn git(&self) -> Result<Option<GitView<'_>>, TaskError> {
        let Some((repository, Rules { config, .. })) = self.repository.as_ref().zip(self.rules)
        else {
            return Ok(None);
        };
        let branches = match self.branches.get() {
            Some(branches) => branches,
            None => {
                let read = repository.branches(config.base.as_ref())?;
                self.branches.get_or_init(|| read)
            }
        };
        Ok(Some(GitView { repository, branches, config }))
    }

    /// Waits until no other process of this clone is at the job `name`, and keeps them from it
    /// while the result lives.
    pub(crate) fn lock_job(&self, name: &str) -> Option<std::fs::File> {
        let handle = self.repository.as_ref()?.job_lock_handle(&format!("{name}.lock"));
        Lock::of(self.root).also_hold(handle.ok()?).ok()
    }

    /// The note `name` in the shared folder. Any note may be lost or damaged without harm.
    pub(crate) fn note<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        serde_json::from_slice(
            &self.shared.as_ref()?.read(&name.parse().ok()?, MAX_FILE_BYTES).ok()??,
        )
        .ok()
    }

    pub(crate) fn set_note(&self, name: &str, value: &impl Serialize) {
        if let (Some(shared), Ok(path), Ok(bytes)) =
            (&self.shared, name.parse(), serde_json::to_vec(value))
        {
            let _ = shared.write(&path, &bytes);
        }
    }

    pub(crate) fn forget_note(&self, name: &str) {
        if let (Some(shared), Ok(path)) = (&self.shared, name.parse()) {
            let _ = shared.remove(&path);
        }
    }
}
