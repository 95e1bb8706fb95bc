//! The manifest: what taskflow wrote, and whose it was before.
//!
//! Each fact is one line, and lines are spread between blank ones so that two branches seldom add
//! theirs at the same place. Where they do, git keeps the lines of both, and the reader accepts
//! what that leaves: a missing comma, and two records for one file or entry.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use taskflow_fs::{File, LOCAL_FOLDER, Reader};
use taskflow_schema::{
    Code, DefinitionId, Diagnostic, Diagnostics, Level, ProjectPath, Source, Subcommand, hint,
};

use crate::digest::Digest;
use crate::shared::{KeyPath, Slot};

/// Where the manifest is kept. It is meant to be committed.
pub const MANIFEST_PATH: &str = Level::Team.manifest();

/// The version of this release.
pub(crate) const RELEASE: &str = env!("CARGO_PKG_VERSION");

/// The version of the manifest's format.
const VERSION: u32 = 1;

/// How many groups each list is spread over. Git merges two insertions only if a line that neither
/// branch touched lies between them, and the blank line after each group is such a line.
const GROUPS: u8 = 64;

const MAX_BYTES: u64 = 256 << 20;

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Manifest {
    /// Sorted, without repeats.
    pub(crate) owns: Vec<Record>,
    pub(crate) made: BTreeSet<Made>,
}

/// One file or entry that taskflow keeps current.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Record {
    pub(crate) path: ProjectPath,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) entry: Option<Box<Slot>>,
    /// `None` for what a setting in the config asks for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) owner: Option<DefinitionId>,
    pub(crate) origin: Ownership,
    pub(crate) sha256: Digest,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) executable: bool,
    /// The saved copy of the file from which this displaced something.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) backup: Option<Digest>,
    /// How many hooks of the user's stood alone under the same matcher when this one was written.
    /// One more than that, while this one is gone, is this one edited by hand.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub(crate) peers: usize,
    /// How many of those stood after it.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub(crate) behind: usize,
    /// The text of an original that was removed only for as long as its definition is installed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) set_aside: Option<Box<str>>,
}

impl Record {
    /// The first record of the file at `path`, or of its `entry`.
    pub(crate) fn new(
        path: &ProjectPath,
        entry: Option<Slot>,
        owner: Option<DefinitionId>,
        origin: Ownership,
        sha256: Digest,
    ) -> Self {
        let (path, entry, executable) = (path.clone(), entry.map(Box::new), false);
        Self {
            path,
            entry,
            owner,
            origin,
            sha256,
            executable,
            backup: None,
            peers: 0,
            behind: 0,
            set_aside: None,
        }
    }
}

/// How something came to be taskflow's.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Ownership {
    // The most careful come first, since the first of two merged records wins.
    Displaced,
    Imported,
    Adopted,
    Created,
}

impl Ownership {
    /// Whether the file or entry was the user's, and taskflow took it over as it stood.
    pub(crate) fn was_users(self) -> bool {
        matches!(self, Self::Imported | Self::Adopted)
    }
}

/// Something that taskflow made only to hold what it owns, and removes once it is empty.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Made {
    pub(crate) path: ProjectPath,
    pub(crate) kind: Holder,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) at: KeyPath,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Holder {
    Folder,
    /// A shared file.
    File,
    /// An object or list in a shared file.
    Container,
}

/// A manifest as it was found.
#[derive(Default)]
pub(crate) struct Stored {
    pub(crate) file: Option<File>,
    pub(crate) written_by: Option<String>,
    pub(crate) manifest: Manifest,
}

/// The keys of the manifest's file.
#[derive(Deserialize)]
struct Format {
    #[serde(rename = "version")]
    _version: u32,
    taskflow: String,
    owns: Vec<Record>,
    made: BTreeSet<Made>,
}

impl Format {
    fn into_parts(self) -> (String, Manifest) {
        let Self { taskflow, mut owns, made, .. } = self;
        owns.sort();
        owns.dedup();
        (taskflow, Manifest { owns, made })
    }
}

/// The files that taskflow has written or shares, as far as the team's manifest can be read.
pub fn managed_files(reader: &Reader<'_>) -> BTreeSet<ProjectPath> {
    let (mut files, stored) = (BTreeSet::new(), Stored::read(reader, MANIFEST_PATH));
    files.extend(stored.unwrap_or_default().manifest.owns.into_iter().map(|record| record.path));
    files
}

impl Stored {
    pub(crate) fn read(reader: &Reader<'_>, path: &'static str) -> Result<Self, Diagnostics> {
        let Some((file, source)) = reader.read_text(&ProjectPath::literal(path), MAX_BYTES)? else {
            return Ok(Self::default());
        };
        // The parser that fixes merges and places errors is slow, and our own bytes need neither.
        let quickly = serde_json::from_str(source.text()).ok().map(Format::into_parts);
        let untouched = quickly.filter(|(_, manifest)| manifest.to_file().bytes() == file.bytes());
        let (release, manifest) = match untouched {
            Some(parts) => parts,
            None => read_with_care(&source).map_err(|error| recovery(path, error))?.into_parts(),
        };
        Ok(Self { file: Some(file), written_by: Some(release), manifest })
    }
}

fn read_with_care(source: &Source) -> Result<Format, Diagnostic> {
    let read = source.origin().read_versioned(&source.merged_json()?, VERSION);
    read.map_err(|errors| errors.into_iter().next().expect("there is at least one error"))
}

fn recovery(path: &str, error: Diagnostic) -> Diagnostic {
    let (before, after) = match error.code {
        Code::NewerFormat => return error,
        _ if path.starts_with(LOCAL_FOLDER) => ("Delete this file, and run ", "."),
        Code::MergeConflict => (
            "Keep both sides: delete only the `<<<<<<<`, `=======` and `>>>>>>>` lines. Then run ",
            ", which tidies the manifest and needs no `--force`.",
        ),
        _ => (
            "Restore the manifest from git. Or delete it and run ",
            ", which adopts every file that is current.",
        ),
    };
    error.help(hint![before, Subcommand::Install, after])
}

impl Manifest {
    pub(crate) fn to_file(&self) -> File {
        let mut text =
            format!("{{\n  \"version\": {VERSION},\n  \"taskflow\": \"{RELEASE}\",\n  \"owns\": [")
                .into_bytes();
        // A definition's records stay together, so that a new one touches a single place.
        write_lines(&mut text, &self.owns, |record| {
            record.owner.as_ref().map_or("", DefinitionId::as_str)
        });
        text.extend(b"\n  ],\n  \"made\": [");
        write_lines(&mut text, &self.made, |made| made.path.file_name());
        text.extend(b"\n  ]\n}\n");
        File::new(text)
    }
}

/// Writes one line for each of `items`, in the group that the hash of its `key` chooses.
fn write_lines<'a, T: Serialize + 'a>(
    text: &mut Vec<u8>,
    items: impl IntoIterator<Item = &'a T>,
    key: impl Fn(&T) -> &str,
) {
    let items = Vec::from_iter(items);
    let group_of = |key: &str| Digest::exact(key.as_bytes()).first_byte() % GROUPS;
    // Only keys and positions are sorted, so that both kinds of item share one sorting function.
    let keys = items.iter().map(|item| key(item)).enumerate();
    let mut lines: Vec<_> = keys.map(|(at, key)| (group_of(key), key, at)).collect();
    lines.sort_unstable();
    let mut lines = lines.into_iter().peekable();
    for group in 0..GROUPS {
        while let Some((.., at)) = lines.next_if(|(of, ..)| *of == group) {
            text.extend(b"\n    ");
            serde_json::to_writer(&mut *text, items[at])
                .expect("records are plain data, and a Vec takes any write");
            text.extend(lines.peek().map(|_| b','));
        }
        text.push(b'\n');
    }
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}
