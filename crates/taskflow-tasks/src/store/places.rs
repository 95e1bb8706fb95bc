//! Where events lie: in this working tree, the clone's shared folder, and its other worktrees.
//!
//! A reader takes the union of all three. A writer writes in this working tree and the shared
//! folder alone, so that it never leaves an untracked file where it could block a merge.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::sync::OnceLock;

use camino::{Utf8Path, Utf8PathBuf};
use taskflow_fs::{FsError, Lock, Reader, Root};
use taskflow_git::{Folder, Repository};
use taskflow_resolve::Registry;
use taskflow_schema::{
    CONFIG_PATH, Code, Diagnostic, ProjectPath, Source, Subcommand, TaskId, hint,
};

use super::contents::{Contents, KnownFile};
use crate::event::legacy::{self, Legacy};
use crate::event::{Damage, EventFile, Hash, MAX_FILE_BYTES, Recorded};
use crate::renames::{self, Renames};
use crate::state::histories;

pub(super) const TASKS: &str = ".taskflow/tasks";
/// In a shared folder, the file that lists the other places that its project has had.
pub(super) const MOVED: &str = ".moved";

/// Where events from git's objects are kept if the shared folder is read-only.
const KEPT: &str = ".taskflow/local/events";

/// A folder with an empty file for each hash that this worktree's path has had. It moves with the
/// worktree, which so keeps its claims.
const CHECKOUTS: &str = ".taskflow/local/checkouts";

const EVENTS: &str = "events";
const FOLDERS_AT_ONCE: usize = 256;

/// The size of the largest file that stays in memory once its event has been read.
const MAX_KEPT_BYTES: usize = 32 << 10;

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
    /// What knows the present ids of flows and agents. Without it, events are read as they stand.
    registry: Option<&'a Registry>,
    renames: OnceLock<Renames>,
}

/// A folder that holds task folders.
#[derive(Clone, Copy)]
enum Place<'a> {
    Here,
    Shared(&'a Folder),
    Other(&'a Folder),
}

impl<'a> Store<'a> {
    pub(crate) fn open(root: &'a Root, registry: &'a Registry) -> Self {
        Self { registry: Some(registry), ..Self::of_clone(root) }
    }

    fn of_clone(root: &'a Root) -> Self {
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
            registry: None,
            renames: OnceLock::new(),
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

    /// The name of each task folder anywhere, and an error for each one here that is no task id.
    pub(crate) fn folders(&self) -> Result<(BTreeSet<TaskId>, Vec<Diagnostic>), FsError> {
        let (mut ids, mut misnamed) = (BTreeSet::new(), Vec::new());
        for path in self.reader.list(&ProjectPath::literal(TASKS))?.into_iter().flatten() {
            let is_file = || self.reader.resolve(&path).is_ok_and(|found| !found.is_folder());
            match path.file_name().parse() {
                Ok(id) => _ = ids.insert(id),
                Err(_) if path.file_name().starts_with('.') || is_file() => {}
                Err(_) => misnamed.push(
                    Diagnostic::error(
                        Code::InvalidValue,
                        format!("the name of `{path}` is not a task id"),
                    )
                    .help("Rename it with lower-case letters, digits and hyphens."),
                ),
            }
        }
        let shared = self.shared.iter().chain(&self.kept).flat_map(|folder| folder.names(""));
        let others = self.others.iter().flat_map(|(_, project)| project.names(TASKS));
        ids.extend(shared.chain(others).flat_map(|name| name.parse()));
        misnamed.extend_from_slice(&self.warnings);
        Ok((ids, misnamed))
    }

    /// What `keep` takes from the contents of each of `folders`, in their order. They are read a
    /// few at a time, so that a long backlog is never in memory whole.
    pub(crate) fn read_each<T: Send>(
        &self,
        folders: &[TaskId],
        keep: fn(Contents) -> T,
    ) -> impl Iterator<Item = T> {
        let read = move |folder| keep(self.read(folder));
        folders.chunks(FOLDERS_AT_ONCE).flat_map(move |some| self.root.threads().map(some, read))
    }

    /// Reads the folder `task` in every place. A file that several places have is read once.
    pub(crate) fn read(&self, task: &TaskId) -> Contents {
        let mut contents = Contents::default();
        let (mut events, mut copies, mut ids) = (Vec::new(), Vec::new(), BTreeMap::new());
        for place in self.places() {
            let is_shared = matches!((place, &self.shared), (Place::Shared(it), Some(own)) if it.path() == own.path());
            let folder = place.folder(task);
            let inner = folder.join(EVENTS).expect("the name is a path segment");
            let (has_legacy, names) = self.survey(place, &folder, &inner, &mut contents);

            let path = folder.join(legacy::FILE).expect("the name is a path segment");
            match has_legacy.then(|| self.legacy(place, &path)).transpose() {
                Ok(None | Some(None)) => {}
                Ok(Some(Some((legacy, copy)))) => {
                    copies.push(legacy);
                    let (id, EventFile { name, bytes }) = (Hash::of(&copy.bytes), copy);
                    let (length, bytes) = (bytes.len(), Some(bytes));
                    contents.files.entry(id).or_insert(KnownFile {
                        name,
                        length,
                        bytes,
                        is_shared,
                    });
                }
                Err(problems) => contents.damage.extend(problems),
            }
            for name in names.iter().filter(|name| !name.starts_with('.')) {
                // Most places have the same names, and comparing one is quicker than parsing it.
                let id = ids.get(name).map_or_else(|| EventFile::id_in(name), |id| Ok(*id));
                if let Some(known) = id.as_ref().ok().and_then(|id| contents.files.get_mut(id)) {
                    known.is_shared |= is_shared;
                    continue;
                }
                let Ok(path) = inner.join(name) else { continue };
                let read = id.and_then(|id| {
                    // Git may have taken the file away since it was listed.
                    let Some(bytes) = self.bytes(place, &path)? else { return Ok(()) };
                    let file = EventFile::verified(name, bytes)?;
                    if Legacy::is_copy(&file) {
                        copies.push(Legacy::read_copy(&file)?);
                    } else {
                        events.push(file.event(task)?);
                    }
                    let (length, EventFile { name, bytes }) = (file.bytes.len(), file);
                    let bytes = (length <= MAX_KEPT_BYTES).then_some(bytes);
                    ids.insert(name.clone(), id);
                    contents.files.insert(id, KnownFile { name, length, bytes, is_shared });
                    Ok(())
                });
                contents
                    .damage
                    .extend(read.err().map(|damage| damaged(&place.show(&path), &damage)));
            }
        }
        events.extend(Legacy::events(copies, task));
        for Recorded { record, .. } in &mut events {
            if let Some(registry) = self.registry {
                renames::update(record, registry, || self.renames());
            }
        }
        contents.histories = histories(events);
        contents
    }

    /// The bytes of a `file` of `task`, from memory or from the first place that still has them.
    pub(super) fn load(&self, task: &TaskId, file: &KnownFile) -> io::Result<EventFile> {
        let KnownFile { name, bytes, .. } = file;
        let kept = bytes.clone().map(|bytes| EventFile { name: name.clone(), bytes });
        let read = |place: Place<'_>| {
            let bytes =
                self.bytes(place, &event_path(place.folder(task).as_str(), name)).ok()??;
            EventFile::verified(name, bytes).ok()
        };
        kept.or_else(|| self.places().find_map(read))
            .ok_or_else(|| io::Error::other(format!("`{name}` was deleted while it was in use")))
    }

    /// The text of the document that `event` stored.
    pub(crate) fn text(&self, contents: &Contents, event: &Recorded) -> Result<String, FsError> {
        let Some(file) = contents.files.get(&event.id) else { return Ok(String::new()) };
        Ok(self.load(&event.record.task, file)?.parts().unwrap_or_default().1.to_owned())
    }

    fn places(&self) -> impl Iterator<Item = Place<'_>> {
        let others = self.others.iter().map(|(_, project)| Place::Other(project));
        [Place::Here]
            .into_iter()
            .chain(self.shared.iter().chain(&self.kept).map(Place::Shared))
            .chain(others)
    }

    /// Whether `folder` may have a `task.json`, and the names in its folder `events`.
    fn survey(
        &self,
        place: Place<'_>,
        folder: &ProjectPath,
        events: &ProjectPath,
        contents: &mut Contents,
    ) -> (bool, Vec<String>) {
        match place {
            Place::Shared(outside) => (false, outside.names(events.as_str())),
            Place::Other(outside) => (true, outside.names(events.as_str())),
            Place::Here => {
                let mut list = |folder: &ProjectPath| match self.reader.list(folder) {
                    Ok(paths) => paths.into_iter().flatten().collect(),
                    Err(FsError::NotAFolder { .. }) => Vec::new(),
                    Err(error) => {
                        contents.damage.push(error.diagnostic());
                        Vec::new()
                    }
                };
                let mut beside: Vec<ProjectPath> = list(folder);
                let names = if beside.contains(events) { list(events) } else { Vec::new() };
                let has_legacy = beside.iter().any(|path| path.file_name() == legacy::FILE);
                beside.retain(is_markdown);
                contents.loose = beside;
                (has_legacy, names.iter().map(|path| path.file_name().to_owned()).collect())
            }
        }
    }

    fn bytes(&self, place: Place<'_>, path: &ProjectPath) -> Result<Option<Vec<u8>>, Damage> {
        match place {
            Place::Here => {
                let found = self.reader.resolve(path);
                let file =
                    found.and_then(|found| self.reader.read_resolved(&found, MAX_FILE_BYTES));
                let file = file.map_err(|error| Damage::Unreadable(error.to_string()))?;
                Ok(file.map(|file| file.bytes().to_vec()))
            }
            Place::Shared(outside) | Place::Other(outside) => outside
                .read(path, MAX_FILE_BYTES)
                .map_err(|error| Damage::Unreadable(error.to_string())),
        }
    }

    fn legacy(
        &self,
        place: Place<'_>,
        path: &ProjectPath,
    ) -> Result<Option<(Legacy, EventFile)>, Vec<Diagnostic>> {
        let shown = || place.show(path);
        let bytes = self.bytes(place, path).map_err(|damage| vec![damaged(&shown(), &damage)])?;
        let Some(bytes) = bytes else { return Ok(None) };
        let source = Source::decode(shown(), &bytes).map_err(|error| vec![error])?;
        let legacy = Legacy::read(&source).map_err(|problems| problems.to_vec())?;
        Ok(Some((legacy, Legacy::copy(&source))))
    }
}

impl Place<'_> {
    fn folder(self, task: &TaskId) -> ProjectPath {
        match self {
            Self::Here | Self::Other(_) => folder_of(task),
            Self::Shared(_) => task.as_str().parse().expect("a task id is a path segment"),
        }
    }

    /// A file's path for a message: from the project's root here, and in full elsewhere.
    fn show(self, path: &ProjectPath) -> String {
        match self {
            Self::Here => path.to_string(),
            Self::Shared(outside) | Self::Other(outside) => {
                outside.path().join(path.as_str()).into()
            }
        }
    }
}

/// The folders in which the events of the project in `root` may appear, now or later.
pub fn event_folders(root: &Root) -> Vec<Utf8PathBuf> {
    let store = Store::of_clone(root);
    let others = store.others.iter().map(|(_, project)| project.path());
    let trees = [root.path()].into_iter().chain(others).map(|project| project.join(TASKS));
    trees
        .chain(store.shared.iter().chain(&store.kept).map(|folder| folder.path().to_owned()))
        .collect()
}

pub(super) fn folder_of(task: &TaskId) -> ProjectPath {
    ProjectPath::literal(TASKS).join(task).expect("a task id is a path segment")
}

/// Where the event's file `name` lies, below the task's `folder`.
pub(super) fn event_path(folder: &str, name: &str) -> ProjectPath {
    format!("{folder}/{EVENTS}/{name}").parse().expect("an event's name is a path segment")
}

/// The task and the file's name in `path`, if it is a task's folder and then an event's place.
pub(super) fn split_event_path(path: &str) -> Option<(TaskId, &str)> {
    let (task, rest) = path.split_once('/')?;
    Some((task.parse().ok()?, rest.strip_prefix(EVENTS)?.strip_prefix('/')?))
}

/// What keeps apart the tasks of two projects in one repository, here and on a remote.
pub(super) fn project_key(prefix: &Utf8Path) -> String {
    match prefix.iter().collect::<Vec<_>>().join("/") {
        prefix if prefix.is_empty() => "top".to_owned(),
        prefix => format!("{:.40}-{}", taskflow_schema::slug(&prefix), Hash::of(prefix.as_bytes())),
    }
}

/// The other places in the repository that the project of a shared `folder` has had.
pub(super) fn other_prefixes(folder: &Folder) -> BTreeSet<Utf8PathBuf> {
    let bytes = folder.read(&ProjectPath::literal(MOVED), MAX_FILE_BYTES).ok().flatten();
    bytes.and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
}

/// A folder of `project` for this checkout alone, unless a link leads out of the project on the way.
pub(super) fn local_folder(project: &Root, path: &'static str) -> Option<Folder> {
    let found = project.reader().resolve(&ProjectPath::literal(path)).ok()?;
    Some(Folder::new(project.path().join(found.path().as_str())))
}

fn checkout_of(top: &Utf8Path) -> Hash {
    Hash::of(top.as_str().as_bytes())
}

pub(super) fn is_markdown(path: &ProjectPath) -> bool {
    path.as_path().extension().is_some_and(|end| end.eq_ignore_ascii_case("md"))
}

fn damaged(path: &str, damage: &Damage) -> Diagnostic {
    let (code, help) = match damage {
        Damage::Newer(_) => (Code::NewerFormat, hint!["Upgrade taskflow."]),
        Damage::Name => (Code::DamagedEvent, hint!["Move it out of this folder."]),
        Damage::Foreign(task) => {
            (Code::DamagedEvent, hint![format!("Move it to `{}/{EVENTS}/`.", folder_of(task))])
        }
        Damage::Conflict | Damage::Content | Damage::Format | Damage::Unreadable(_) => (
            Code::DamagedEvent,
            hint![
                "Restore it from git, or delete it. Events are never edited: ",
                Subcommand::Task.with("doc --set"),
                " stores a new version of a document."
            ],
        ),
    };
    Diagnostic::error(code, format!("`{path}` is skipped, because {damage}"))
        .at(Source::new(path, "").position(0))
        .help(help)
}
