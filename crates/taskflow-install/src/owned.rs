//! Queries of the manifest, for callers that must tell managed files and entries from the user's.

use std::collections::BTreeSet;

use indexmap::IndexSet;
use taskflow_fs::{Reader, Root};
use taskflow_schema::{Diagnostics, Harness, Level, ProjectPath, Source, Value};
use taskflow_syntax::toml_tables::read_toml;

use crate::harness::adapter;
use crate::manifest::{Holder, MANIFEST_PATH, Manifest, Record, Stored};
use crate::placement::is_always_personal;
use crate::shared::{Document, Edit, Format, KeyPath, Slot};

/// Returns the content of the shared JSON or TOML file at `path`, without the team's and the
/// personal managed entries. An absent file gives `null`.
pub fn unmanaged_json(root: &Root, path: &ProjectPath) -> Result<Value, Diagnostics> {
    let team = Stored::read(&root.reader(), MANIFEST_PATH)?.manifest.owns;
    json_without(root, path, &[team, records(root, Level::Personal)?].concat())
}

/// Names what makes `harness` ignore the whole JSON file at `path`, such as "a comment".
pub fn rejected_syntax(
    reader: &Reader<'_>,
    path: &ProjectPath,
    harness: Harness,
) -> Option<&'static str> {
    let document = Document::parse(path, reader.read(path).ok()??.bytes(), Format::Json).ok()?;
    Some(document.refused_among(adapter(harness).rejected_syntax())?.0)
}

/// Like [`unmanaged_json`], but removes only the entries of `owns`.
pub(crate) fn json_without(
    root: &Root,
    path: &ProjectPath,
    owns: &[Record],
) -> Result<Value, Diagnostics> {
    let Some(file) = root.reader().read(path).map_err(|error| error.diagnostic())? else {
        return Ok(Value::Null);
    };
    let is_toml = path.as_str().ends_with(".toml");
    let text =
        Document::parse(path, file.bytes(), if is_toml { Format::Toml } else { Format::Json })?
            .edited(&removals(owns, path), &mut BTreeSet::new())?;
    let source = Source::decode(path.as_str(), text.as_bytes())?;
    if is_toml {
        return Ok(read_toml(&source)?.0.into());
    }
    Ok(if source.text().trim().is_empty() { Value::Null } else { source.json()? })
}

/// The edits that take the entries of `owns` out of the file at `path`.
fn removals(owns: &[Record], path: &ProjectPath) -> Vec<(Slot, Edit)> {
    let here = owns.iter().filter(|record| record.path == *path);
    let slots: IndexSet<_> = here.filter_map(|record| record.entry.as_deref()).collect();
    slots.into_iter().map(|slot| (slot.clone(), Edit::Remove)).collect()
}

/// What the personal manifest records about the files that are kept out of git as personal.
#[derive(Debug)]
pub struct PersonalFiles<'a> {
    root: &'a Root,
    manifest: Manifest,
}

impl<'a> PersonalFiles<'a> {
    /// Reads the personal manifest. An unreadable one counts as empty; the plan reports it.
    pub fn read(root: &'a Root) -> Self {
        let stored = Stored::read(&root.reader(), Level::Personal.manifest());
        Self { root, manifest: stored.unwrap_or_default().manifest }
    }

    /// Whether the file at `path` was made to hold personal entries.
    pub fn made(&self, path: &ProjectPath) -> bool {
        self.made_in(path, Holder::File).next().is_some()
    }

    /// Whether the file at `path` has something that no personal definition put there, and that
    /// someone may mean to commit.
    pub fn has_more(&self, path: &ProjectPath) -> bool {
        let is_whole = |record: &Record| record.path == *path && record.entry.is_none();
        if is_always_personal(path) || self.manifest.owns.iter().any(is_whole) {
            return false;
        }
        let Ok(Some(file)) = self.root.reader().read(path) else { return false };
        let removals = removals(&self.manifest.owns, path);
        let Some((slot, _)) = removals.first() else { return true };
        let mut containers = BTreeSet::new();
        containers.extend(self.made_in(path, Holder::Container).cloned());
        let rest = Document::parse(path, file.bytes(), slot.shape.format())
            .and_then(|document| document.edited(&removals, &mut containers));
        let is_filler = |c: char| c.is_whitespace() || "\u{feff}{}".contains(c);
        rest.is_ok_and(|rest| !rest.chars().all(is_filler))
    }

    fn made_in(&self, path: &ProjectPath, kind: Holder) -> impl Iterator<Item = &KeyPath> {
        let made = self.manifest.made.iter();
        made.filter(move |made| made.path == *path && made.kind == kind).map(|made| &made.at)
    }
}

/// Returns the path of each file and entry that the team's or the personal manifest lists.
pub fn managed_paths(root: &Root) -> Result<Vec<ProjectPath>, Diagnostics> {
    let records = Stored::read(&root.reader(), MANIFEST_PATH)?.manifest.owns;
    let personal = recorded_paths(root, Level::Personal)?;
    Ok(records.into_iter().map(|record| record.path).chain(personal).collect())
}

/// Returns the path of each file and entry that `level` manages, or that an unfinished run may have
/// written for it.
pub fn recorded_paths(root: &Root, level: Level) -> Result<Vec<ProjectPath>, Diagnostics> {
    Ok(records(root, level)?.into_iter().map(|record| record.path).collect())
}

fn records(root: &Root, level: Level) -> Result<Vec<Record>, Diagnostics> {
    let read = |path| Stored::read(&root.reader(), path).map(|stored| stored.manifest.owns);
    Ok([read(level.manifest())?, read(level.journal())?].concat())
}
