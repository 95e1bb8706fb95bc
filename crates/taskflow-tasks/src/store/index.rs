//! Remembers a fact about task folders, for as long as their events stay the same.
//!
//! Its file has a checksum, the number of folders, their marks, and then the facts as JSON. One that
//! is lost, damaged or made under other premises counts as empty, and the folders are read.

use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;

use serde::Serialize;
use serde::de::DeserializeOwned;
use taskflow_git::Folder;
use taskflow_schema::{ProjectPath, TaskId};

use super::marks::{Mark, Marks, hash};
use super::paths::{INDEX, LOCAL_INDEX, local_folder};
use super::places::Store;

/// Worktrees may differ in their flows, so each index has a few files.
const FILES_PER_INDEX: u64 = 8;

const MAX_BYTES: u64 = 256 << 20;

/// A fact for each folder of which it is known. With `()`, being listed is the whole fact.
pub(crate) struct Index<Fact = ()> {
    file: (Folder, ProjectPath),
    seed: u64,
    known: (Vec<Mark>, Vec<Fact>),
    /// How many of those the file has.
    stored: usize,
    unknown: BTreeMap<TaskId, Option<Mark>>,
}

impl Store<'_> {
    /// The index `name`, whose facts also depend on `premises`.
    pub(super) fn index<Fact: DeserializeOwned>(
        &self,
        marks: &Marks,
        name: &str,
        premises: impl Hash,
    ) -> Option<Index<Fact>> {
        let seed = hash((env!("CARGO_PKG_VERSION"), name, premises));
        let folder = self.index_folder()?;
        let path = format!("{name}-{}", seed % FILES_PER_INDEX).parse().ok()?;
        let bytes = folder.read(&path, MAX_BYTES).ok().flatten();
        let mut stored = bytes.and_then(|bytes| decode(seed, &bytes)).unwrap_or_default();
        let (mut known, mut unknown) = ((Vec::new(), Vec::new()), BTreeMap::new());
        for (folder, mark) in marks.iter() {
            match mark.and_then(|mark| stored.remove_entry(&mark)) {
                Some(entry) => known.extend([entry]),
                None => _ = unknown.insert(folder.parse().ok()?, mark),
            }
        }
        Some(Index { file: (folder, path), seed, stored: known.0.len(), known, unknown })
    }

    /// Forgets each index whose name starts with `name`.
    pub(super) fn forget_indexes(&self, name: &str) {
        let Some(folder) = self.index_folder() else { return };
        for path in
            folder.names("").iter().filter(|it| it.starts_with(name)).flat_map(|it| it.parse())
        {
            let _ = folder.remove(&path);
        }
    }

    fn index_folder(&self) -> Option<Folder> {
        let shared = self.shared.as_ref().map(|shared| Folder::new(shared.path().join(INDEX)));
        shared.or_else(|| local_folder(self.root, LOCAL_INDEX))
    }
}

impl<Fact: Serialize> Index<Fact> {
    /// The folders of which the fact is not known, in order.
    pub(super) fn unknown(&self) -> Vec<TaskId> {
        self.unknown.keys().cloned().collect()
    }

    /// Notes the `fact` of `task`, which was read after the marks were taken. It comes back if the
    /// folder has no mark.
    pub(super) fn confirm(&mut self, task: &TaskId, fact: Fact) -> Option<Fact> {
        let Some(Some(mark)) = self.unknown.remove(task) else { return Some(fact) };
        self.known.extend([(mark, fact)]);
        None
    }

    /// Writes it if it has gained anything, and gives its facts.
    pub(super) fn save(self) -> Vec<Fact> {
        let (marks, facts) = self.known;
        if marks.len() > self.stored {
            let numbers = [marks.len() as u64].into_iter().chain(marks);
            let mut body: Vec<_> = numbers.flat_map(u64::to_le_bytes).collect();
            body.extend(serde_json::to_vec(&facts).unwrap_or_default());
            let checksum = hash((self.seed, &body)).to_le_bytes();
            // Where this fails, the folders are read again.
            let _ = self.file.0.write(&self.file.1, &[&checksum[..], &body].concat());
        }
        facts
    }
}

fn decode<Fact: DeserializeOwned>(seed: u64, bytes: &[u8]) -> Option<HashMap<Mark, Fact>> {
    let (checksum, body) = bytes.split_first_chunk()?;
    let body = Some(body).filter(|body| hash((seed, body)).to_le_bytes() == *checksum)?;
    let (count, rest) = body.split_first_chunk()?;
    let length = usize::try_from(u64::from_le_bytes(*count)).ok()?.checked_mul(size_of::<Mark>())?;
    let (marks, facts) = rest.split_at_checked(length)?;
    let marks = marks.as_chunks().0.iter().copied().map(Mark::from_le_bytes);
    Some(marks.zip(serde_json::from_slice::<Vec<Fact>>(facts).ok()?).collect())
}
