//! Remembers of which task folders something was true, for as long as their events stay the same.
//!
//! Git and taskflow only add, replace and remove event files, and each of those changes the stamp of
//! the folder that holds them. The index is a list of hashes of such stamps, so one that is lost,
//! damaged or half written matches less, and the folders are read.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use taskflow_git::Folder;
use taskflow_schema::{ProjectPath, TaskId};

use super::paths::{EVENTS, INDEX, LOCAL_INDEX, TASKS, local_folder};
use super::places::Store;

/// Fewer folders are read sooner than they are looked up.
const MIN_FOLDERS: usize = 50;

/// Worktrees may differ in their flows, so each fact has a few files.
const FILES_PER_FACT: u64 = 8;

const MAX_BYTES: u64 = 64 << 20;

/// A fact, and the state of one task's events in every place.
type Mark = u64;

pub(crate) struct Index {
    file: (Folder, ProjectPath),
    /// The marks that hold, and how many of them the file has.
    holding: Vec<Mark>,
    stored: usize,
    /// The other folders. One that may change again without a new stamp has no mark.
    unknown: BTreeMap<TaskId, Option<Mark>>,
}

impl Store<'_> {
    /// The index of `fact`, which also depends on `premises`. `None` if all folders are to be read.
    pub(crate) fn index(&self, fact: &str, premises: impl Hash) -> Option<Index> {
        let others = self.others.iter().map(|(_, it)| Folder::new(it.path().join(TASKS)));
        let places = [local_folder(self.root, TASKS)?].into_iter().chain(others);
        let places: Vec<_> = places.chain(self.shared.iter().chain(&self.kept).cloned()).collect();
        let list = |some: &[Folder]| Vec::from_iter(some.iter().map(|place| place.names("")));
        let (first, rest) = places.split_at(places.len().div_ceil(2));
        let (mut names, more) = self.root.threads().join(|| list(first), || list(rest));
        names.extend(more);
        if names.iter().all(|names| names.len() < MIN_FOLDERS) {
            return None;
        }
        let seed = hash((env!("CARGO_PKG_VERSION"), fact, premises));
        let marks = self.marks(&places, &names, seed);

        let folder = self.index_folder()?;
        let path = format!("{fact}-{}", seed % FILES_PER_FACT).parse().ok()?;
        let bytes = folder.read(&path, MAX_BYTES).ok().flatten().unwrap_or_default();
        let known: HashSet<_> =
            bytes.as_chunks().0.iter().copied().map(Mark::from_le_bytes).collect();
        let (mut holding, mut unknown) = (Vec::new(), BTreeMap::new());
        #[expect(clippy::iter_over_hash_type, reason = "both collections are sets")]
        for (name, mark) in marks {
            match mark.filter(|mark| known.contains(mark)) {
                Some(mark) => holding.push(mark),
                None => match name.parse() {
                    Ok(task) => _ = unknown.insert(task, mark),
                    // Reading all folders gives the warning about its name.
                    Err(_) if Folder::new(places[0].path().join(name)).exists() => return None,
                    Err(_) => {}
                },
            }
        }
        Some(Index { file: (folder, path), stored: holding.len(), holding, unknown })
    }

    /// Forgets each fact whose name starts with `fact`.
    pub(super) fn forget_indexes(&self, fact: &str) {
        let Some(folder) = self.index_folder() else { return };
        for path in
            folder.names("").iter().filter(|it| it.starts_with(fact)).flat_map(|name| name.parse())
        {
            let _ = folder.remove(&path);
        }
    }

    fn index_folder(&self) -> Option<Folder> {
        let shared = self.shared.as_ref().map(|shared| Folder::new(shared.path().join(INDEX)));
        shared.or_else(|| local_folder(self.root, LOCAL_INDEX))
    }

    /// The mark of each of the `names` that `places` have.
    fn marks<'n>(
        &self,
        places: &[Folder],
        names: &'n [Vec<String>],
        seed: u64,
    ) -> HashMap<&'n str, Option<Mark>> {
        let mut marks = HashMap::with_capacity(names.iter().map(Vec::len).max().unwrap_or(0));
        for (place, names) in places.iter().zip(names) {
            let stamps = place.stamps();
            let parts = self.root.threads().map(names, |name| {
                Some(hash((seed, name, stamps.of(&format!("{name}/{EVENTS}"))?)))
            });
            for (name, part) in names.iter().zip(parts).filter(|(name, _)| !name.starts_with('.')) {
                // A sum is the same from every worktree, in whatever order it lists the places.
                let sum = marks.entry(name.as_str()).or_insert(Some(0));
                *sum = sum.zip(part).map(|(sum, part)| Mark::wrapping_add(sum, part));
            }
        }
        marks
    }
}

impl Index {
    /// The folders of which the fact is not known, in order.
    pub(crate) fn unknown(&self) -> impl Iterator<Item = &TaskId> {
        self.unknown.keys()
    }

    /// Notes that the fact is true of `task`, which was read after this index was made.
    pub(crate) fn confirm(&mut self, task: &TaskId) {
        self.holding.extend(self.unknown.remove(task).flatten());
    }

    /// Writes it if it has gained anything. Where that fails, the folders are read again.
    pub(crate) fn save(self) {
        if self.holding.len() > self.stored {
            let bytes: Vec<_> = self.holding.iter().flat_map(|mark| mark.to_le_bytes()).collect();
            let _ = self.file.0.write(&self.file.1, &bytes);
        }
    }
}

fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}
