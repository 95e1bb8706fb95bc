//! The manifest: what taskflow wrote, and whose it was before.
//!
//! Each fact is one sorted line, so git merges two branches' manifests by keeping the lines of both.
//! The reader accepts what that leaves: a missing comma, and two records for one thing.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use taskflow_fs::{File, Reader};
use taskflow_schema::{DefinitionId, Diagnostic, Diagnostics, ProjectPath};

use crate::digest::Digest;
use crate::shared::{KeyPath, Slot};

/// Where the manifest is kept. It is meant to be committed.
pub const MANIFEST_PATH: &str = ".taskflow/managed.json";

/// A manifest of all that a run is about to own, which is there only while the run is unfinished.
pub(crate) const JOURNAL_PATH: &str = ".taskflow/local/journal.json";

/// The version of this release.
pub(crate) const RELEASE: &str = env!("CARGO_PKG_VERSION");

/// The version of the manifest's format.
const VERSION: u32 = 1;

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

impl Stored {
    pub(crate) fn read(reader: &Reader<'_>, path: &'static str) -> Result<Self, Diagnostics> {
        #[derive(Deserialize)]
        struct Format {
            #[serde(rename = "version")]
            _version: u32,
            taskflow: String,
            owns: Vec<Record>,
            made: BTreeSet<Made>,
        }

        let Some((file, source)) = reader.read_text(&ProjectPath::literal(path), MAX_BYTES)? else {
            return Ok(Self::default());
        };
        let value = source.merged_json().map_err(|error| recovery(path, error))?;
        let Format { taskflow, mut owns, made, .. } =
            source.origin().read_versioned(&value, VERSION).map_err(|errors| {
                let first = errors.into_iter().next().expect("there is at least one error");
                recovery(path, first)
            })?;
        owns.sort();
        owns.dedup();
        Ok(Self { file: Some(file), written_by: Some(taskflow), manifest: Manifest { owns, made } })
    }
}

fn recovery(path: &str, error: Diagnostic) -> Diagnostic {
    match error.code {
        "newer-format" => error,
        _ if path == JOURNAL_PATH => error.help("Delete this file, and run `taskflow install`."),
        "merge-conflict" => error.help(
            "Keep both sides: delete only the `<<<<<<<`, `=======` and `>>>>>>>` lines. Then run \
             `taskflow install`, which tidies the manifest and needs no `--force`.",
        ),
        _ => error.help(
            "Restore the manifest from git. Or delete it and run `taskflow install`, which adopts \
             every file that is current.",
        ),
    }
}

impl Manifest {
    pub(crate) fn to_file(&self) -> File {
        let mut text =
            format!("{{\n  \"version\": {VERSION},\n  \"taskflow\": \"{RELEASE}\",\n  \"owns\": [")
                .into_bytes();
        write_lines(&mut text, &self.owns);
        text.extend(b"\n  ],\n  \"made\": [");
        write_lines(&mut text, &self.made);
        text.extend(b"\n  ]\n}\n");
        File::new(text)
    }
}

fn write_lines<T: Serialize>(text: &mut Vec<u8>, items: impl IntoIterator<Item = T>) {
    for (index, item) in items.into_iter().enumerate() {
        text.extend(if index == 0 { &b"\n    "[..] } else { b",\n    " });
        serde_json::to_writer(&mut *text, &item)
            .expect("records are plain data, and a Vec takes any write");
    }
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}
